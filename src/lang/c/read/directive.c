/* Preprocessor lines and pragmas among the statements. */
#include "lang/c/read/reader.h"

#include "base/wordlist.h"
#include "il/build.h"
#include "il/conditional.h"

#include <stdlib.h>

static bool has_any(const Directive *directive, const char *const *words)
{
    for (; *words; words++)
        if (directive_has(directive, *words))
            return true;
    return false;
}

static bool is_pragma(const Directive *directive)
{
    return g_str_equal(directive_word(directive, 0), "pragma");
}

static bool is_parallel(const Directive *directive)
{
    return is_pragma(directive) && has_any(directive, (const char *[]){"omp", "acc", NULL});
}

/* Whether a pragma applies to the statement after it. One that a macro hides is taken to. */
static bool binds(const Directive *directive, bool is_loop)
{
    static const char *const alone[] = {
        "barrier", "flush", "taskwait",     "taskyield", "threadprivate", "declare", "cancel",
        "enter",   "exit",  "cancellation", "scan",      "wait",          "depobj",  NULL};
    static const char *const hints[] = {"unroll",     "nounroll", "ivdep",          "loop",
                                        "novector",   "vector",   "simd",           "nofusion",
                                        "loop_count", "_Pragma",  "unroll_and_jam", NULL};
    if (is_parallel(directive))
        return !g_strv_contains(alone, directive_word(directive, 2));
    return is_pragma(directive) && is_loop && has_any(directive, hints);
}

/* How many nested loops a directive takes in. A count that is not a plain number may be any. */
static int loops_taken(const Directive *directive)
{
    int loops = 1;
    for (int i = 0; i < directive->words.count; i++) {
        const char *word = directive_word(directive, i), *next = directive_word(directive, i + 1);
        bool counts = g_str_equal(word, "collapse") || g_str_equal(word, "ordered");
        if (counts && g_ascii_isdigit(*next))
            loops = MAX(loops, (int)MIN(strtol(next, NULL, 10), C_DEEPEST_NESTING));
        else if (g_str_equal(word, "collapse") || g_str_equal(word, "tile") ||
                 g_str_equal(word, "unroll_and_jam") || g_str_equal(word, "interchange"))
            loops = C_DEEPEST_NESTING;
    }
    return loops;
}

static void apply(Binding *binding, const Directive *directive, bool is_loop)
{
    static const char *const on_loops[] = {"for",        "simd", "loop",   "taskloop",
                                           "distribute", "tile", "unroll", NULL};
    /* New code could not name its variables, or would run where there is no heap. */
    static const char *const sealing[] = {"none", "atomic", "target", "acc", "inscan", NULL};
    binding->is_bound = true;
    binding->loops = MAX(binding->loops, loops_taken(directive));
    if (is_parallel(directive)) {
        binding->is_region |= !is_loop || !has_any(directive, on_loops);
        binding->is_sealed |= has_any(directive, sealing);
    }
}

/* The first line, if the directives are an #if, pragmas that it skips, and its #endif. */
static Span skipping_condition(const Text *text, Span span)
{
    int first = text_directive_at(text, span.begin), last = text_directive_at(text, span.end) - 1;
    const Directive *directives = text->directives.items;
    bool is_skipped = last - first >= 2 && directive_nesting(&directives[first]) > 0 &&
                      directive_nesting(&directives[last]) < 0;
    for (int i = first + 1; i < last; i++)
        is_skipped &= is_pragma(&directives[i]) && directives[i].is_skipped;
    return is_skipped ? directives[first].span : NOWHERE;
}

/* From an #else or #elif back to its #if. */
static int opening_of(const Text *text, int index, int first)
{
    for (int depth = 0; depth <= 0 && index > first;)
        depth += directive_nesting(&text->directives.items[--index]);
    return index;
}

Binding read_binding(const Reader *reader, Span statement, bool is_loop)
{
    const Text *text = reader->text;
    Binding binding = {0};
    int token = text_token_at(text, statement.begin);
    int first = text_directive_at(text, token ? text->tokens.items[token - 1].end : 0);
    int last = text_directive_at(text, statement.begin) - 1, depth = 0;
    bool is_wanted = false; /* a binding pragma has been seen, and no start for it yet */
    bool is_held = false;   /* by an #if, so that what stands before it cannot move along */
    for (int i = last; i >= first; i--) {
        const Directive *directive = &text->directives.items[i];
        if (binds(directive, is_loop)) {
            apply(&binding, directive, is_loop);
            is_wanted = true;
        }
        bool is_branch = depth == 0 && g_str_has_prefix(directive_word(directive, 0), "el");
        if (is_branch) /* pragmas in the earlier branches belong to the code in those */
            i = opening_of(text, i, first);
        depth += directive_nesting(directive);
        is_held |= is_branch || depth > 0;
        depth = MIN(depth, 0);
        if (is_wanted && depth == 0 && !is_held) {
            binding.span = span_join(directive->span, text->directives.items[last].span);
            is_wanted = false;
        }
    }
    if (!is_wanted && is_loop && binding.span.source)
        binding.condition = skipping_condition(text, binding.span);
    return binding;
}

static bool is_inert(const Directive *directive)
{
    static const char *const meaningful[] = {"STDC",       "fp",        "float_control",
                                             "push_macro", "pop_macro", NULL};
    return is_pragma(directive) && !is_parallel(directive) && !has_any(directive, meaningful) &&
           !binds(directive, true);
}

/* What a clause does with the variables in its list. Any other clause holds an expression. */
typedef enum { CLAUSE_EVALUATES, CLAUSE_LISTS, CLAUSE_REPLACES } ClauseKind;

static ClauseKind clause_kind(const char *word, ClauseKind before)
{
    if (wordlist_has("private lastprivate reduction linear", word))
        return CLAUSE_REPLACES;
    if (wordlist_has("shared firstprivate copyin aligned nontemporal", word))
        return CLAUSE_LISTS;
    return wordlist_has("if num_threads schedule dist_schedule grainsize num_tasks final priority "
                        "num_teams thread_limit",
                        word)
               ? CLAUSE_EVALUATES
               : before;
}

static void add_clause_uses(Reader *reader, const Directive *directive, const Stmt *loop,
                            Expr *uses)
{
    Arena *arena = reader->arena;
    ClauseKind kind = CLAUSE_EVALUATES;
    for (int i = 0; i < directive->words.count; i++) {
        kind = clause_kind(directive->words.items[i], kind);
        const SymbolList named =
            read_variables_named(reader, directive->words.items[i], directive->span);
        for (int k = 0; k < named.count; k++) {
            const Expr *use = build_variable(arena, named.items[k]);
            const bool is_mentioned = stmt_mentions(loop, named.items[k]);
            /* The loop's own text shows what becomes of a variable that it assigns. */
            if (kind != CLAUSE_EVALUATES && is_mentioned &&
                !invariant_value(reader->unit, use, loop) && !named.items[k]->is_exposed)
                continue;
            if (kind == CLAUSE_REPLACES && !is_mentioned && type_is_arithmetic(use->type))
                use = build_unary(arena, OP_PRE_INCREMENT, use);
            uses->as.opaque.is_pure &= kind != CLAUSE_EVALUATES || type_is_arithmetic(use->type);
            VECTOR_PUSH(arena, &uses->operands, use);
        }
    }
}

const Expr *read_clause_uses(Reader *reader, const Binding *binding, const Stmt *loop)
{
    const Text *text = reader->text;
    Expr *uses = build_expr(reader->arena, EXPR_OPAQUE, &type_boolean, NULL, 0);
    uses->span = binding->span;
    uses->as.opaque.form = "a directive's clause";
    uses->as.opaque.is_pure = true;
    for (int i = text_directive_at(text, binding->span.begin);
         i < text_directive_at(text, binding->span.end); i++)
        if (binds(&text->directives.items[i], true))
            add_clause_uses(reader, &text->directives.items[i], loop, uses);
    return uses->operands.count ? uses : NULL;
}

const Stmt *read_gap(Reader *reader, int begin, int end)
{
    const Text *text = reader->text;
    Span span = NOWHERE;
    const char *form = "a pragma";
    bool does_nothing = true;
    for (int i = text_directive_at(text, begin); i < text_directive_at(text, end); i++) {
        const Directive *directive = &text->directives.items[i];
        span = span_join(span, directive->span);
        does_nothing &= is_inert(directive);
        if (!is_pragma(directive))
            form = directive_has(directive, "macro") ? "a macro that depends on the compiler"
                                                     : "a preprocessor line";
    }
    for (int i = text_token_at(text, begin); i < text_token_at(text, end); i++) {
        span = span_join(span, text->tokens.items[i]);
        does_nothing = false;
        form = "a macro that is empty in this build";
    }
    if (!span.source)
        return NULL;
    const bool has_tokens = text_token_at(text, begin) < text_token_at(text, end);
    const Expr *condition =
        has_tokens || reader->loops == 0 ? NULL : read_build_condition(reader, span);
    Stmt *stmt = read_opaque_stmt(reader, span, condition ? FORM_CONDITIONAL : form);
    if (condition)
        VECTOR_PUSH(reader->arena, &stmt->as.opaque.parts, condition);
    stmt->as.opaque.is_inert = does_nothing;
    if (does_nothing)
        stmt->as.opaque.parts.count = 0;
    return stmt;
}

static int count_directives(const Text *text, Span span)
{
    return text_directive_at(text, span.end) - text_directive_at(text, span.begin);
}

/* The directives that the statements with text of their own below this one account for. */
static int count_below(const Reader *reader, const Stmt *stmt)
{
    int count = 0;
    for (int i = 0, children = stmt_child_count(stmt); i < children; i++) {
        const Stmt *child = stmt_child(stmt, i);
        const Span *pragmas =
            g_hash_table_lookup(reader->details->pragmas, GINT_TO_POINTER(child->span.begin));
        if (child->text == TEXT_GENERATED)
            count += count_below(reader, child);
        else
            count += count_directives(reader->text,
                                      span_join(child->span, pragmas ? *pragmas : NOWHERE));
    }
    return count;
}

bool read_has_inner_directive(const Reader *reader, const Stmt *stmt, Span span)
{
    const Text *text = reader->text;
    /* An #if may hold cases, which the switch itself jumps to. */
    for (int i = text_directive_at(text, span.begin);
         stmt->kind == STMT_SWITCH && i < text_directive_at(text, span.end); i++)
        if (directive_nesting(&text->directives.items[i]) > 0)
            return true;
    int count = count_directives(text, span);
    return count > 0 && count > count_below(reader, stmt);
}
