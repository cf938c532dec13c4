/* A compiler rejects 1.0 / 0 and log(0.0) even where they never run, and it rounds cbrt(0.3)
 * correctly where the library does not. */
#include "pass/folding.h"

#include "analysis/effects.h"
#include "lang/language.h"

#include <math.h>

typedef struct {
    const Unit *unit;
    ExprList found;
} Folding;

static double combine(Operator op, double left, double right)
{
    if (op == OP_MULTIPLY)
        return left == 0 || right == 0 ? 0 : left * right;
    if (op == OP_DIVIDE)
        return left == 0 ? 0 : left / right;
    return op == OP_ADD ? left + right : op == OP_SUBTRACT ? left - right : NAN;
}

/* Whether the expression is constant. Its value is NAN where whet cannot work it out. */
static bool fold(const Expr *expr, double *value)
{
    int64_t whole = 0;
    expr = expr_strip(expr);
    *value = NAN;
    if (expr_current_value(expr, &whole)) {
        *value = (double)whole;
        return true;
    }
    if (expr->kind == EXPR_LITERAL && expr->type->kind == TYPE_REAL) {
        g_autofree char *text = g_strdelimit(g_strdup(expr->as.text), "dDqQ", 'e');
        *value = g_ascii_strtod(text, NULL);
    }
    if (expr->kind == EXPR_VARIABLE)
        return expr->as.symbol->kind == SYMBOL_CONSTANT;
    const bool is_call = expr->kind == EXPR_CALL;
    if (!is_call && expr->kind != EXPR_BINARY && expr->kind != EXPR_UNARY &&
        expr->kind != EXPR_CONVERT)
        return expr->kind == EXPR_LITERAL;
    double parts[2] = {NAN, NAN}, part = 0;
    for (int i = is_call; i < expr->operands.count; i++)
        if (!fold(expr->operands.items[i], i - is_call < 2 ? &parts[i - is_call] : &part))
            return false;
    const Symbol *callee = is_call ? expr_variable(expr->operands.items[0]) : NULL;
    if (expr->kind == EXPR_BINARY)
        *value = combine(expr->as.op, parts[0], parts[1]);
    else if (expr->kind == EXPR_UNARY)
        *value = expr->as.op == OP_NEGATE ? -parts[0] : NAN;
    else if (!is_call || (callee && g_regex_match_simple("^(real|dble|d?float|sngl)$", callee->name,
                                                         G_REGEX_CASELESS, 0)))
        *value = parts[0];
    return !is_call || (callee && callee->purity == PURITY_PURE && expr->operands.count > 1);
}

static bool is_risky_call(const Unit *unit, const Expr *call)
{
    double value = 0;
    if (!fold(call, &value) || effects_callee(unit, call) || effects_call_is_plain(unit, call))
        return false;
    const char *name = expr_variable(call->operands.items[0])->name;
    if (g_regex_match_simple("sqrt", name, G_REGEX_CASELESS, 0))
        return fold(call->operands.items[1], &value) && value < 0;
    if (g_regex_match_simple("mod", name, G_REGEX_CASELESS, 0))
        return fold(call->operands.items[call->operands.count - 1], &value) && value == 0;
    return call->type->kind == TYPE_REAL || call->type->kind == TYPE_COMPLEX;
}

static bool find_folded(const Expr *expr, void *context)
{
    Folding *folding = context;
    double divisor = 0;
    const bool divides =
        expr->kind == EXPR_BINARY && (expr->as.op == OP_DIVIDE || expr->as.op == OP_REMAINDER);
    if (divides ? fold(expr->operands.items[1], &divisor) && divisor == 0
                : expr->kind == EXPR_CALL && is_risky_call(folding->unit, expr))
        VECTOR_PUSH(folding->unit->arena, &folding->found, expr);
    return true;
}

const Refusal *folding_check(const Site *site, const Stmt *replacement)
{
    Folding after = {.unit = site->unit}, before = after;
    if (site->unit->rules.arrays_grow)
        return NULL;
    stmt_walk_exprs(replacement, find_folded, &after);
    for (int i = 0; after.found.count > 0 && i < site->unit->routines.count; i++)
        stmt_walk_exprs(site->unit->routines.items[i].body, find_folded, &before);
    for (int i = 0; i < after.found.count; i++) {
        bool is_old = false;
        for (int j = 0; j < before.found.count && !is_old; j++)
            is_old = expr_equal(after.found.items[i], before.found.items[j]);
        if (!is_old)
            return refusal_new(site->unit->arena, site->stmt->span, "not-applicable",
                               "would write '%s', which a compiler may reject or round otherwise",
                               expr_describe(site->unit->arena, after.found.items[i]));
    }
    return NULL;
}
