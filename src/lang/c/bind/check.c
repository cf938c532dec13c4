/* Prints a unit with marks, parses the text, and holds what clang finds against the marks. */
#include "lang/c/bind/check.h"

#include "lang/c/bind/checker.h"
#include "lang/c/clang/uses.h"
#include "lang/c/print/print.h"

#include <string.h>

enum { LONGEST_QUOTE = 60 };

static bool holds(const Mark *mark, int ink)
{
    return mark->begin <= ink && ink < mark->end;
}

static const Mark *mark_around(const Checker *checker, MarkKind kind, int ink)
{
    for (int i = 0; i < checker->marks.count; i++)
        if (checker->marks.items[i].kind == kind && holds(&checker->marks.items[i], ink))
            return &checker->marks.items[i];
    return NULL;
}

const Routine *checker_routine_at(const Checker *checker, int ink)
{
    const Mark *mark = ink < 0 ? NULL : checker->mark_at[ink];
    if (!mark || !mark->owner)
        mark = mark_around(checker, MARK_ROUTINE, ink);
    return mark ? mark->owner : NULL;
}

bool checker_is_for(const Mark *mark, const char *instance)
{
    const RoutineDetails *details = mark->owner ? mark->owner->details : NULL;
    if (details && details->instance)
        return g_strcmp0(details->link_name, instance) == 0;
    return !instance || mark->kind == MARK_COPY;
}

const char *checker_text(const Checker *checker, const Mark *mark)
{
    const int begin = checker->offset_at[mark->begin], end = checker->offset_at[mark->end - 1] + 1;
    const char *text = checker->output->text + begin;
    const int length = MIN(MIN(end - begin, LONGEST_QUOTE), (int)strcspn(text, "\r\n"));
    return arena_printf(checker->arena, "%.*s%s", length, text, length < end - begin ? "..." : "");
}

void checker_fail(Checker *checker, int ink, const char *code, const char *format, ...)
{
    Arena *arena = checker->unit->arena;
    const Routine *routine = checker_routine_at(checker, ink);
    for (int i = 0; i < checker->found.count; i++)
        if (checker->found.items[i].routine == routine)
            return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(checker->arena, format, arguments);
    va_end(arguments);
    const Mismatch mismatch = {routine, refusal_new(arena, NOWHERE, code, "%s", message)};
    VECTOR_PUSH(checker->arena, &checker->found, mismatch);
}

static void trace_copy(const Checker *checker, const Mark *mark)
{
    const char *text = mark->key;
    for (int ink = mark->begin; ink < mark->end; ink++) {
        while (g_ascii_isspace(*text))
            text++;
        checker->origin_at[ink] = (int)(text++ - checker->unit->source->text);
    }
}

static void print_marked(Checker *checker)
{
    Arena *arena = checker->arena;
    GString *out = arena_string(arena);
    Marks marks = {arena, checker->unit->source, .out = out};
    c_print_marked(checker->unit, out, &marks);
    const int size = (int)out->len;
    checker->output = source_new(arena, checker->unit->source->path, out->str, size);
    checker->marks = marks.list;
    checker->ink_at = ARENA_ARRAY(arena, int, size + 1);
    checker->offset_at = ARENA_ARRAY(arena, int, size + 1);
    checker->origin_at = ARENA_ARRAY(arena, int, size + 1);
    checker->mark_at = ARENA_ARRAY(arena, const Mark *, size + 1);
    for (int offset = 0, ink = 0; offset <= size; offset++) {
        checker->ink_at[offset] = ink;
        checker->offset_at[ink] = offset;
        checker->origin_at[offset] = -1;
        ink += offset < size && !g_ascii_isspace(out->str[offset]);
    }
    for (int i = 0; i < marks.list.count; i++) {
        const Mark *mark = &marks.list.items[i];
        for (int ink = mark->begin; ink < mark->end && mark->kind <= MARK_DECLARATION; ink++)
            checker->mark_at[ink] = mark;
        if (mark->kind == MARK_COPY)
            trace_copy(checker, mark);
    }
}

static int ink_of(const Checker *checker, const ClangError *error)
{
    return error->offset < 0 ? -1 : checker->ink_at[error->offset];
}

/* The user's own text may hold what gcc accepts and clang does not. */
static ClangErrors parse(const Checker *checker, Clang *clang, bool obeys_openmp)
{
    ClangErrors all = c_parse_again(clang, checker->output, &checker->before->call, obeys_openmp);
    ClangErrors errors = {0};
    for (int i = 0; i < all.count; i++) {
        const int ink = ink_of(checker, &all.items[i]);
        if (!all.items[i].is_optional || (ink >= 0 && checker->origin_at[ink] < 0))
            VECTOR_PUSH(checker->arena, &errors, all.items[i]);
    }
    return errors;
}

/* A header that a recipe adds may lie where only the recipe's own flags lead. */
static bool lacks_new_header(const Checker *checker, const ClangErrors *errors)
{
    const int ink = errors->count ? ink_of(checker, &errors->items[0]) : -1;
    return ink >= 0 && errors->items[0].is_fatal && !checker->mark_at[ink] &&
           !checker_routine_at(checker, ink);
}

/* Clang hides the loop under a directive that it obeys, so that takes a parse of its own. The
 * user's directives are between them and their compiler. */
static void check_openmp(Checker *checker)
{
    bool has_directive = false;
    for (int i = 0; i < checker->marks.count; i++)
        has_directive |= checker->marks.items[i].kind == MARK_OPENMP;
    if (!has_directive || checker->has_repaired)
        return;
    Clang *clang = libclang_load(checker->arena, &(Diag){0});
    const ClangErrors errors = parse(checker, clang, true);
    for (int i = 0; i < errors.count; i++)
        if (mark_around(checker, MARK_OPENMP, ink_of(checker, &errors.items[i])))
            checker_fail(checker, ink_of(checker, &errors.items[i]), MISMATCH_INVALID,
                         "the new OpenMP loop would not compile: %s", errors.items[i].message);
}

/* Where the printer cannot say what the tree does, it prints a name that nothing declares. */
static void report(Checker *checker, const ClangError *error)
{
    const int ink = ink_of(checker, error);
    if (strstr(error->message, "whet_cannot_"))
        checker_fail(checker, ink, MISMATCH_INVALID,
                     "the new code needs a change inside a macro, a directive or other text that "
                     "whet cannot edit, or a member that it cannot name");
    else if (!check_repair_name(checker, ink))
        checker_fail(checker, ink, MISMATCH_INVALID, "the new code would not compile: %s",
                     error->message);
}

/* Clang does not see such a name in text that only another build compiles. */
static void check_other_builds(Checker *checker)
{
    const char *text = checker->output->text;
    for (const char *at = text; (at = strstr(at, "whet_cannot_")); at++)
        if (checker->origin_at[checker->ink_at[at - text]] < 0)
            report(checker, &(ClangError){.offset = (int)(at - text), .message = "whet_cannot_"});
}

static void check_once(Checker *checker)
{
    print_marked(checker);
    Clang *clang = checker->clang = libclang_load(checker->arena, &(Diag){0});
    ASSERT(clang); /* it has read the unit */
    const ClangErrors errors = parse(checker, clang, false);
    if (lacks_new_header(checker, &errors))
        return;
    if (clang->unit) {
        const CursorList top =
            libclang_children(clang, clang->getTranslationUnitCursor(clang->unit));
        const UnitDetails *details = checker->unit->details;
        const Uses uses = uses_scan(clang, &top, details->is_cpp);
        checker->after =
            bindings_scan(checker->arena, clang, &top, uses.instances, &checker->nodes);
        check_names(checker);
    }
    for (int i = 0; i < errors.count; i++)
        report(checker, &errors.items[i]);
    check_other_builds(checker);
    if (clang->unit) {
        check_types(checker);
        check_openmp(checker);
    }
}

/* Repairs that have not helped would only clutter the routine's other rewrites. */
static void withdraw(const Repairs *repairs, const Routine *routine)
{
    for (int i = 0; routine && i < repairs->count; i++)
        if (repairs->items[i].routine == routine)
            g_hash_table_remove(((const RoutineDetails *)routine->details)->respelt,
                                repairs->items[i].key);
}

/* A name is repaired only once, so this ends. */
void c_check(const Unit *unit, Mismatches *found)
{
    const UnitDetails *details = unit->details;
    Repairs repairs = {0};
    for (bool is_due = details && details->bindings; is_due;) {
        Checker checker = {arena_new(), unit, details->bindings, .repairs = &repairs};
        check_once(&checker);
        is_due = checker.has_repaired;
        for (int i = 0; i < checker.found.count && !is_due; i++) {
            VECTOR_PUSH(unit->arena, found, checker.found.items[i]);
            withdraw(&repairs, checker.found.items[i].routine);
        }
        arena_free(checker.arena);
    }
}
