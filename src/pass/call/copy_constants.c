/* Gives a loop this file's own copy of the constant tables that another file defines.
 *
 *     extern const int step[3];            static const int step_copy[3] = {-1, 0, 1};
 *     ... a[i + step[k]]                   ... a[i + step_copy[k]]
 *
 * The compiler can then compute with their values. That is legal since a constant never changes,
 * and only its values are read, never its address. */
#include "lang/import.h"
#include "lang/language.h"
#include "rewrite/rewrite.h"

typedef struct {
    const Unit *unit;
    SymbolList copied;
} Copying;

static const Expr *read_copy(const Expr *expr, void *context)
{
    Copying *copying = context;
    const Unit *unit = copying->unit;
    if (expr->kind == EXPR_OPAQUE || (expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS))
        return expr;
    const Expr *name = expr->kind == EXPR_ELEMENT ? expr->operands.items[0] : expr;
    const Symbol *copy = name->kind == EXPR_VARIABLE && type_is_arithmetic(expr->type)
                             ? unit->language->importer->constant(unit, name->as.symbol)
                             : NULL;
    if (!copy)
        return NULL;
    symbol_list_add(unit->arena, &copying->copied, name->as.symbol);
    if (name == expr)
        return build_variable(unit->arena, copy);
    const Expr **operands = ARENA_ARRAY(unit->arena, const Expr *, expr->operands.count);
    operands[0] = build_variable(unit->arena, copy);
    for (int i = 1; i < expr->operands.count; i++)
        operands[i] = expr_map(unit->arena, expr->operands.items[i], read_copy, context);
    return expr_with_operands(unit->arena, expr, operands);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Arena *arena = site->unit->arena;
    const Importer *importer = site->unit->language->importer;
    Copying copying = {.unit = site->unit};
    const Stmt *stmt = importer && importer->constant
                           ? stmt_map_exprs(arena, site->stmt, read_copy, &copying)
                           : site->stmt;
    if (!copying.copied.count)
        return pass_refuse(site, site->stmt->span, "nothing-to-do",
                           "this loop reads no constant whose value another file gives");
    const char *names = NULL;
    for (int i = 0; i < copying.copied.count; i++)
        names = rewrite_list(arena, names, copying.copied.items[i]->name);
    return pass_accept(site, stmt, "copied the values of %s", names);
}

const Pass pass_copy_constants = {
    .name = "copy-constants",
    .summary = "let the compiler see the constant tables that another file defines",
    .reach = REACH_OUTERMOST,
    .takes_any_loop = true,
    .before = "extern const int step[3];\n\nfor (k = 0; k < 3; k++)\n    s += a[i + step[k]];",
    .after = "static const int step_copy[3] = {-1, 0, 1};\n\nfor (k = 0; k < 3; k++)\n"
             "    s += a[i + step_copy[k]];",
    .propose = propose,
};
