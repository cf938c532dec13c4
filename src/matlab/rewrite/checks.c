/* Turning what a rewrite relies on into a guard. */
#include "matlab/rewrite/checks.h"

#include "matlab/rewrite/names.h"

/* From this many values on, one call of cellfun tests them all. */
enum { FEWEST_GROUPED = 3 };

typedef enum {
    TEST_NO_OBJECT,
    TEST_ARRAY,
    TEST_REAL,
    TEST_FULL,
    TEST_DOUBLE,
    TEST_SCALAR,
    TEST_COUNT
} Test;

static const ValueTraits tested_traits[TEST_COUNT] = {VALUE_ARRAY | VALUE_REAL | VALUE_DOUBLE,
                                                      VALUE_ARRAY,
                                                      VALUE_REAL,
                                                      VALUE_REAL,
                                                      VALUE_DOUBLE,
                                                      VALUE_SCALAR};

Checks checks_new(const Site *site)
{
    return (Checks){.site = site, .arena = site->unit->arena, .known = known_at(site)};
}

static bool has(const ExprList *list, const Expr *expr)
{
    for (int i = 0; i < list->count; i++)
        if (form_equal(list->items[i], expr))
            return true;
    return false;
}

static void add_once(Checks *checks, ExprList *list, const Expr *condition)
{
    if (!has(list, condition) && !has(&checks->guard.conditions, condition))
        VECTOR_PUSH(checks->arena, list, condition);
}

void checks_add(Checks *checks, const Expr *condition)
{
    add_once(checks, &checks->late, condition);
}

void checks_require(Checks *checks, const Expr *value, ValueTraits traits)
{
    for (int i = 0; i < checks->requirements.count; i++)
        if (form_equal(checks->requirements.items[i].value, value)) {
            checks->requirements.items[i].wanted |= traits;
            return;
        }
    VECTOR_PUSH(checks->arena, &checks->requirements,
                (Requirement){value, traits, known_traits(&checks->known, value)});
}

const Expr *checks_exists(const Checks *checks, const Symbol *symbol)
{
    Arena *arena = checks->arena;
    return code_call(arena, "exist",
                     EXPRS(code_quote(arena, symbol->name), code_quote(arena, "var")));
}

void checks_require_defined(Checks *checks, const Expr *place, bool is_surely_read)
{
    Arena *arena = checks->arena;
    if (place->kind == EXPR_MEMBER) {
        const Expr *record = place->operands.items[0];
        checks_require_defined(checks, record, is_surely_read);
        add_once(
            checks, &checks->early,
            code_call(arena, "isfield", EXPRS(record, code_quote(arena, place->as.member.name))));
        add_once(checks, &checks->early, code_call(arena, "isscalar", EXPRS(record)));
        return;
    }
    const Symbol *symbol = place->as.symbol;
    if (!known_has(&checks->known, place, VALUE_DEFINED) && !symbol->is_generated &&
        !(symbol->kind == SYMBOL_PARAMETER && is_surely_read))
        add_once(checks, &checks->early, checks_exists(checks, symbol));
}

bool checks_is_place(const Expr *expr)
{
    if (expr->kind == EXPR_MEMBER)
        return checks_is_place(expr->operands.items[0]);
    return expr->kind == EXPR_VARIABLE && expr->as.symbol->kind != SYMBOL_ROUTINE;
}

static bool require_array(const Expr *expr, void *checks)
{
    if (!checks_is_place(expr))
        return true;
    checks_require_defined(checks, expr, true);
    checks_require(checks, expr, VALUE_ARRAY);
    return false;
}

void checks_require_arrays(Checks *checks, const Expr *expr)
{
    expr_walk(expr, require_array, checks);
}

void checks_require_whole(Checks *checks, const Expr *value)
{
    if (!known_has(&checks->known, value, VALUE_WHOLE))
        checks_add(checks, build_binary(checks->arena, OP_EQUAL, value,
                                        code_call(checks->arena, "fix", EXPRS(value))));
}

static const Expr *test_one(Arena *arena, Test test, const Expr *value)
{
    if (test == TEST_NO_OBJECT)
        return build_unary(arena, OP_NOT, code_call(arena, "isobject", EXPRS(value)));
    if (test == TEST_ARRAY)
        return build_binary(arena, OP_OR, code_call(arena, "isnumeric", EXPRS(value)),
                            code_call(arena, "isreal", EXPRS(value)));
    if (test == TEST_FULL)
        return build_unary(arena, OP_NOT, code_call(arena, "issparse", EXPRS(value)));
    if (test == TEST_DOUBLE)
        return code_call(arena, "isa", EXPRS(value, code_quote(arena, "double")));
    return code_call(arena, test == TEST_REAL ? "isreal" : "isscalar", EXPRS(value));
}

static const Expr *test_all(Arena *arena, Test test, ExprList values)
{
    const Expr *cell = code_row(arena, FORM_CELL, values);
    if (test == TEST_FULL)
        return build_unary(
            arena, OP_NOT,
            code_call(
                arena, "any",
                EXPRS(code_call(arena, "cellfun", EXPRS(code_literal(arena, "@issparse"), cell)))));
    const char *name = test == TEST_DOUBLE ? "isclass"
                       : test == TEST_REAL ? "isreal"
                                           : "prodofsize";
    ExprList arguments = EXPRS(code_quote(arena, name), cell, code_quote(arena, "double"));
    arguments.count -= test != TEST_DOUBLE;
    const Expr *each = code_call(arena, "cellfun", arguments);
    if (test == TEST_SCALAR)
        each = build_binary(arena, OP_EQUAL, each, build_integer(arena, 1));
    return code_call(arena, "all", EXPRS(each));
}

/* Values that are computed are tested after the variables that they are computed from. */
static void settle_test(Checks *checks, Test test, bool takes_places)
{
    ExprList values = {0};
    ValueTraits trait = tested_traits[test];
    if (test == TEST_NO_OBJECT && !matlab_may_have_objects(checks->site->unit))
        return;
    for (int i = 0; i < checks->requirements.count; i++) {
        const Requirement *own = &checks->requirements.items[i];
        bool is_implied = test == TEST_ARRAY && (own->wanted & (VALUE_REAL | VALUE_DOUBLE));
        if (own->wanted & trait & ~own->tested && !is_implied &&
            checks_is_place(own->value) == takes_places)
            VECTOR_PUSH(checks->arena, &values, own->value);
    }
    ExprList *conditions = &checks->guard.conditions;
    if (values.count >= FEWEST_GROUPED && test > TEST_ARRAY)
        VECTOR_PUSH(checks->arena, conditions, test_all(checks->arena, test, values));
    else
        for (int i = 0; i < values.count; i++)
            VECTOR_PUSH(checks->arena, conditions, test_one(checks->arena, test, values.items[i]));
}

static void settle_list(Checks *checks, ExprList *list)
{
    for (int i = 0; i < list->count; i++)
        VECTOR_PUSH(checks->arena, &checks->guard.conditions, list->items[i]);
    list->count = 0;
}

void checks_settle(Checks *checks)
{
    settle_list(checks, &checks->early);
    for (int i = 0; i < 2 * TEST_COUNT; i++)
        settle_test(checks, (Test)(i % TEST_COUNT), i < TEST_COUNT);
    for (int i = 0; i < checks->requirements.count; i++)
        checks->requirements.items[i].tested |= checks->requirements.items[i].wanted;
    settle_list(checks, &checks->late);
}

void checks_require_ordinary(Checks *checks, const Expr *matrix)
{
    if (known_has(&checks->known, matrix, VALUE_ORDINARY))
        return;
    Arena *arena = checks->arena;
    const Expr *is_octave = code_call(
        arena, "exist", EXPRS(code_quote(arena, "OCTAVE_VERSION"), code_quote(arena, "builtin")));
    const Expr *special = code_call(arena, "regexp",
                                    EXPRS(code_call(arena, "typeinfo", EXPRS(matrix)),
                                          code_quote(arena, "diagonal|permutation")));
    const Expr *is_redundant = build_unary(arena, OP_NOT, is_octave);
    if (matrix->kind == EXPR_VARIABLE && !known_has(&checks->known, matrix, VALUE_DEFINED))
        is_redundant =
            build_binary(arena, OP_OR, is_redundant,
                         build_unary(arena, OP_NOT, checks_exists(checks, matrix->as.symbol)));
    checks_add(checks, build_binary(arena, OP_OR, is_redundant,
                                    code_call(arena, "isempty", EXPRS(special))));
}

const char *checks_name(const Checks *checks, const char *hint)
{
    const Workspace *workspace = checks->site->routine->details;
    hint =
        g_strcanon(arena_strdup(checks->arena, hint), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return workspace->is_script && !g_str_has_prefix(hint, "whet_")
               ? arena_printf(checks->arena, "whet_%s", hint)
               : hint;
}

const Expr *checks_fresh(Checks *checks, const char *name)
{
    const Symbol *symbol = symbol_fresh(checks->arena, checks_name(checks, name), &type_unknown);
    VECTOR_PUSH(checks->arena, &checks->guard.buffers, symbol);
    return build_variable(checks->arena, symbol);
}

const Stmt *checks_guarded(const Checks *checks, const Stmt *fast)
{
    Arena *arena = checks->arena;
    if (checks->guard.conditions.count > 0 || checks->guard.probe) {
        Stmt *stmt = build_stmt(arena, STMT_GUARD);
        stmt->as.guard = checks->guard;
        stmt->as.guard.fast = fast;
        stmt->as.guard.fallback = checks->site->stmt;
        return stmt;
    }
    if (checks->guard.buffers.count == 0)
        return fast;
    StmtList items = {0};
    for (int i = 0; i < checks->guard.buffers.count; i++)
        VECTOR_PUSH(arena, &items, build_declare(arena, checks->guard.buffers.items[i], NULL));
    VECTOR_PUSH(arena, &items, fast);
    return build_scope(arena, items.items, items.count);
}

Verdict checks_accept(Checks *checks, const Stmt *fast, const char *summary)
{
    checks_settle(checks);
    const Refusal *refusal = names_check(checks, fast);
    if (refusal)
        return (Verdict){.refusal = refusal};
    return pass_accept(checks->site, checks_guarded(checks, fast), "%s", summary);
}

const Refusal *checks_catcher(const Site *site)
{
    for (int i = 0; i < site->path.count; i++) {
        const Stmt *stmt = site->path.items[i];
        if (stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_PROTECTED))
            return refusal_new(site->unit->arena, site->stmt->span, "catches-errors",
                               "the block on line %d goes on after an error, and would see this "
                               "loop's partial results; move the loop into a function",
                               span_line(stmt->span));
    }
    return NULL;
}

const Refusal *checks_plain_loop(const Site *site)
{
    if (stmt_is_loop(site->stmt))
        return checks_catcher(site);
    return refusal_new(site->unit->arena, site->stmt->span, "not-counted",
                       "this is neither a `while` nor a loop that counts, as "
                       "`for k = 1:numel(values)` does");
}
