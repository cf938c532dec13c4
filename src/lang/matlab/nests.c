/* The MATLAB statements that are worth optimizing: loops, some calls, and those that read slices.
 */
#include "lang/matlab/nests.h"

#include "base/files.h"
#include "lang/matlab/forms.h"

bool matlab_has_range(const Expr *expr)
{
    bool looks_inside = expr->kind != EXPR_ELEMENT && expr->kind != EXPR_CALL;
    for (int i = 0; looks_inside && i < expr->operands.count; i++)
        if (matlab_has_range(expr->operands.items[i]))
            return true;
    return expr->kind == EXPR_RANGE || form_of(expr) == FORM_COLON;
}

bool matlab_is_slice(const Expr *expr)
{
    for (int i = 1; expr->kind == EXPR_ELEMENT && i < expr->operands.count; i++)
        if (matlab_has_range(expr->operands.items[i]))
            return true;
    return false;
}

static bool find_slice(const Expr *expr, void *is_found)
{
    *(bool *)is_found |= matlab_is_slice(expr);
    return true;
}

bool matlab_is_nest(const Stmt *stmt)
{
    bool has_slice = false;
    if (stmt->kind == STMT_ASSIGN)
        expr_walk(stmt->as.assign.value, find_slice, &has_slice);
    return has_slice || stmt_is_loop(stmt) ||
           (stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_FOR_EACH));
}

typedef struct {
    Arena *arena;
    const Unit *unit;
    const Routine *routine;
    GHashTable *handles;  /* the routine's variables that have been given one */
    GHashTable *verdicts; /* by name: 1 if the function calls itself, else 0 */
} CallSearch;

static bool is_handle(const CallSearch *search, const Expr *expr)
{
    expr = expr_strip(expr);
    return form_of(expr) == FORM_LAMBDA || form_of(expr) == FORM_HANDLE ||
           g_hash_table_contains(search->handles, expr_variable(expr));
}

/* Its head is the first place where the name stands before a parenthesis. */
static bool is_recursive(const CallSearch *search, const char *name)
{
    void *verdict = NULL;
    if (g_hash_table_lookup_extended(search->verdicts, name, NULL, &verdict))
        return verdict;
    const Routine *own = unit_routine(search->unit, name);
    const char *path =
        g_hash_table_lookup(((const MatlabFile *)search->unit->details)->paths, name);
    const char *text = own ? span_text(search->arena, own->span) : NULL;
    text = text || !path ? text : file_read(search->arena, path, NULL);
    const char *call = arena_printf(search->arena, "^[^%%#\\n]*\\b%s\\s*\\(", name);
    bool recurses =
        text && g_regex_match_simple(arena_printf(search->arena, "%s(?s:.*)%s", call, call), text,
                                     G_REGEX_RAW | G_REGEX_MULTILINE, 0);
    g_hash_table_insert(search->verdicts, (void *)name, GINT_TO_POINTER(recurses));
    return recurses;
}

static bool find_call_nest(const Stmt *stmt, void *context)
{
    const CallSearch *search = context;
    const MatlabFile *file = search->unit->details;
    if (stmt->kind != STMT_ASSIGN)
        return true;
    const Expr *call = stmt->as.assign.value;
    const char *name = form_callee(call);
    if (expr_variable(stmt->as.assign.target) && is_handle(search, call))
        g_hash_table_add(search->handles, (void *)expr_variable(stmt->as.assign.target));
    if (!name || !g_hash_table_contains(file->functions, name) ||
        g_str_equal(name, search->routine->symbol->name))
        return true;
    bool is_nest = is_recursive(search, name);
    for (int i = 1; i < call->operands.count; i++)
        is_nest |= is_handle(search, call->operands.items[i]);
    if (is_nest)
        g_hash_table_add(file->call_nests, GINT_TO_POINTER(stmt->span.begin));
    return true;
}

void matlab_find_call_nests(const Unit *unit)
{
    Arena *arena = arena_new();
    CallSearch search = {arena, unit, NULL, arena_pointer_table(arena), arena_string_table(arena)};
    for (int i = 0; i < unit->routines.count; i++) {
        search.routine = &unit->routines.items[i];
        stmt_walk(search.routine->body, find_call_nest, &search);
    }
    arena_free(arena);
}

bool matlab_is_call_nest(const Unit *unit, const Stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN && stmt->text == TEXT_VERBATIM &&
           g_hash_table_contains(((const MatlabFile *)unit->details)->call_nests,
                                 GINT_TO_POINTER(stmt->span.begin));
}
