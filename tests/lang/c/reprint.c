/* reprint MODE FILE [FLAG...]: prints a file with its text taken away from the printer, so that the
 * result shows whether the tree says all that the text did.
 *
 *     tree    every routine from the tree, macros expanded
 *     edits   every simple statement replaced in its place, each variable by a new node
 *     shape   no code, but each statement's line and kind */
#include "il/build.h"
#include "il/verify.h"
#include "lang/language.h"

typedef struct {
    Arena *arena;
    bool expands;
} Rebuilding;

static const Expr *rebuild_expr(const Expr *expr, void *context)
{
    const Rebuilding *how = context;
    if (expr->kind == EXPR_VARIABLE)
        return expr->as.symbol->kind == SYMBOL_ROUTINE
                   ? expr
                   : build_variable(how->arena, expr->as.symbol);
    if (expr->kind == EXPR_OPAQUE)
        return expr->as.opaque.is_pure ? NULL : expr;
    if (expr->kind == EXPR_MACRO && how->expands && expr->as.macro.as_read)
        return expr_map(how->arena, expr->operands.items[0], rebuild_expr, context);
    if (expr->operands.count || !how->expands)
        return NULL;
    Expr *leaf = arena_copy(how->arena, expr, sizeof *expr);
    leaf->is_verbatim = false;
    return leaf;
}

static const Stmt *rebuild(const Rebuilding *how, const Stmt *stmt)
{
    if (stmt->kind == STMT_OPAQUE)
        return stmt;
    const Stmt *copy = stmt_copy(how->arena, stmt);
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        copy = stmt_with_expr(how->arena, copy, i,
                              expr_map(how->arena, stmt_expr(stmt, i), rebuild_expr, (void *)how));
    for (int i = 0; i < stmt_child_count(stmt); i++)
        copy = stmt_with_child(how->arena, copy, i, rebuild(how, stmt_child(stmt, i)));
    return copy;
}

static Site replace_leaves(const Rebuilding *how, Site site)
{
    int count = stmt_child_count(site.stmt);
    if (count == 0 && site.stmt->kind != STMT_BLOCK && !site.stmt->is_directed)
        return unit_replace(&site, rebuild(how, site.stmt));
    for (int i = 0; i < count; i++) {
        Site child = replace_leaves(how, site_child(&site, i));
        site = site_above(&child, 1);
    }
    return site;
}

static bool show(const Stmt *stmt, void *context)
{
    static const char *const kinds[] = {"assign", "evaluate", "declare", "block",
                                        "loop",   "while",    "if",      "switch",
                                        "label",  "jump",     "guard",   "opaque"};
    bool is_opaque = stmt->kind == STMT_OPAQUE;
    fprintf(context, "%d %s%s%s%s%s\n", span_line(stmt->span), kinds[stmt->kind],
            stmt->is_directed ? " directed" : "",
            is_opaque && stmt->as.opaque.is_inert ? " inert" : "", is_opaque ? ": " : "",
            is_opaque ? stmt->as.opaque.form : "");
    return true;
}

static bool reprint(Unit *unit, const char *mode)
{
    Rebuilding how = {unit->arena, g_str_equal(mode, "tree")};
    for (int i = 0; i < unit->routines.count; i++) {
        Site site = site_of_routine(unit, &unit->routines.items[i]);
        if (g_str_equal(mode, "shape"))
            stmt_walk(site.stmt, show, stdout);
        else if (how.expands)
            unit_replace(&site, rebuild(&how, site.stmt));
        else
            replace_leaves(&how, site);
    }
    const char *fault = verify_unit(unit);
    if (fault)
        fprintf(stderr, "%s\n", fault);
    else if (!g_str_equal(mode, "shape"))
        fputs(language_print(unit->arena, unit)->str, stdout);
    return !fault;
}

int main(int argc, const char **argv)
{
    if (argc < 3)
        return 2;
    Arena *arena = arena_new();
    Diag diag = diag_to_stderr();
    Unit *unit =
        language_read(arena, argv[2], &(ReadOptions){.flags = {argv + 3, argc - 3, 0}}, &diag);
    bool is_done = unit && reprint(unit, argv[1]);
    arena_free(arena);
    return !is_done;
}
