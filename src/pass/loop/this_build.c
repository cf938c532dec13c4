/* Makes a version of a loop for the builds that decide its #if lines as this one does.
 *
 * In those builds the lines, and the text that they skip, are no code. Every other build compiles
 * the loop as it was. */
#include "il/conditional.h"
#include "rewrite/rewrite.h"

typedef struct {
    Arena *arena;
    GHashTable *seen;
    GString *condition;
} Resolving;

static const Stmt *resolve(const Stmt *stmt, void *context)
{
    const Resolving *resolving = context;
    const Expr *condition = conditional_of(stmt);
    if (!condition)
        return stmt->is_directed || stmt->kind == STMT_OPAQUE ? stmt : NULL;
    const char *text = conditional_text(condition);
    if (*text && g_hash_table_add(resolving->seen, (void *)text))
        g_string_append_printf(resolving->condition, "%s%s",
                               resolving->condition->len ? " && " : "", text);
    return build_sequence(resolving->arena, NULL, 0);
}

/* What is left of a directive may be the other end of an #if. */
static bool find_directive(const Stmt *stmt, void *found)
{
    if (stmt->is_directed || stmt->kind == STMT_GUARD ||
        (stmt->kind == STMT_OPAQUE && !stmt->as.opaque.is_inert))
        *(const Stmt **)found = stmt;
    return true;
}

static bool is_under_guard(const Site *site)
{
    for (int i = 0; i < site->path.count; i++)
        if (site->path.items[i]->kind == STMT_GUARD)
            return true;
    return false;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Arena *arena = site->unit->arena;
    Resolving resolving = {arena, arena_string_table(arena), arena_string(arena)};
    const Stmt *resolved = stmt_map(arena, site->stmt, resolve, &resolving), *left = NULL;
    if (resolving.condition->len == 0)
        return rewrite_nothing_to_do(site, "holds no #if that can be resolved");
    stmt_walk(resolved, find_directive, (void *)&left);
    if (left || is_under_guard(site))
        return pass_refuse(site, (left ? left : site->stmt)->span, "opaque",
                           "a directive, a run-time check or code that is not understood is in "
                           "the way of resolving the #if lines");
    /* The preprocessor parses all of one test, also a call of a macro that is not defined. */
    if (g_regex_match_simple("&&.*\\b(?!defined\\b)\\w+\\s*\\(", resolving.condition->str,
                             G_REGEX_RAW, 0))
        return pass_refuse(site, site->stmt->span, "opaque",
                           "an #if calls a macro that another build may not define");
    Verdict verdict =
        pass_accept(site, resolved, "made a version for builds with %s", resolving.condition->str);
    VECTOR_PUSH(arena, &verdict.needs.conditions, conditional_new(arena, resolving.condition->str));
    return verdict;
}

const Pass pass_this_build = {
    .name = "this-build",
    .summary = "resolve the #if lines in a loop, for the builds that decide them as this one does",
    .reach = REACH_OUTERMOST,
    .takes_any_loop = true,
    .before = "for (i = 0; i < n; i++) {\n#ifdef DEBUG\n    show(i);\n#endif\n    a[i] = 0;\n}",
    .after = "#if !defined(DEBUG)\nfor (i = 0; i < n; i++)\n    a[i] = 0;\n#else\n"
             "/* the loop as it was */\n#endif",
    .propose = propose,
};
