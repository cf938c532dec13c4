/* Reductions. */
#include "effects/reduction.h"

#include "effects/effects.h"
#include "il/build.h"

static bool calls_one_of(const Expr *expr, const char *const *names)
{
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    if (!callee || callee->purity != PURITY_PURE)
        return false;
    g_autofree char *name = g_ascii_strdown(callee->name, -1);
    return g_strv_contains(names, name);
}

bool reduction_is_magnitude(const Expr *expr)
{
    static const char *const names[] = {"abs", "fabs", "fabsf", "fabsl", "dabs", NULL};
    return calls_one_of(expr_strip(expr), names);
}

static bool is_accumulating(Operator op)
{
    return op == OP_ADD || op == OP_MULTIPLY || op == OP_BIT_AND || op == OP_BIT_OR ||
           op == OP_BIT_XOR;
}

static Operator family(Operator op)
{
    return op == OP_SUBTRACT ? OP_ADD : op;
}

/* Takes apart a chain such as s + a - b, in which the variable stands once and is not subtracted.
 */
static bool match_chain(Arena *arena, const Expr *expr, Update *update)
{
    const Symbol *symbol = update->reduction.symbol;
    expr = expr_strip(expr);
    if (expr_variable(expr) == symbol)
        return update->terms.count > 0;
    if (expr->kind != EXPR_BINARY || family(expr->as.op) != update->reduction.op)
        return false;
    int side = expr->as.op != OP_SUBTRACT && expr_mentions(expr->operands.items[1], symbol);
    VECTOR_PUSH(arena, &update->terms, expr->operands.items[!side]);
    return match_chain(arena, expr->operands.items[side], update);
}

/* `taken` replaces the variable if the comparison is `when`. */
static bool match_choice(Arena *arena, const Expr *condition, const Expr *taken, bool when,
                         Update *update)
{
    condition = expr_strip(condition);
    if (condition->kind == EXPR_UNARY && condition->as.op == OP_NOT)
        return match_choice(arena, condition->operands.items[0], taken, !when, update);
    Operator op = condition->as.op;
    if (condition->kind != EXPR_BINARY || op < OP_LESS || op > OP_GREATER_EQUAL)
        return false;
    int side = expr_variable(condition->operands.items[1]) == update->reduction.symbol;
    if (expr_variable(condition->operands.items[side]) != update->reduction.symbol ||
        !expr_equal(condition->operands.items[!side], taken))
        return false;
    bool left_is_greater = op == OP_GREATER || op == OP_GREATER_EQUAL;
    update->reduction.op = (left_is_greater == (side == 1)) == when ? OP_GREATER : OP_LESS;
    update->is_strict = when && (op == OP_LESS || op == OP_GREATER);
    VECTOR_PUSH(arena, &update->terms, taken);
    return true;
}

static bool match_call(Arena *arena, const Expr *call, Update *update)
{
    static const char *const maxima[] = {"max", "fmax", "fmaxf", "max0", "amax1", "dmax1", NULL};
    static const char *const minima[] = {"min", "fmin", "fminf", "min0", "amin1", "dmin1", NULL};
    bool is_maximum = calls_one_of(call, maxima);
    if (!is_maximum && !calls_one_of(call, minima))
        return false;
    update->reduction.op = is_maximum ? OP_GREATER : OP_LESS;
    update->is_call = true;
    for (int i = 1; i < call->operands.count; i++)
        if (expr_variable(call->operands.items[i]) != update->reduction.symbol)
            VECTOR_PUSH(arena, &update->terms, call->operands.items[i]);
    return update->terms.count == call->operands.count - 2 &&
           type_equal(call->type, update->reduction.symbol->type);
}

static bool match_value(Arena *arena, const Expr *value, Update *update)
{
    const Expr *const *operands = value->operands.items;
    if (value->kind == EXPR_CALL)
        return match_call(arena, value, update);
    if (value->kind == EXPR_INTRINSIC && value->as.intrinsic <= INTRINSIC_MAX) {
        int side = expr_variable(operands[1]) == update->reduction.symbol;
        update->reduction.op = value->as.intrinsic == INTRINSIC_MAX ? OP_GREATER : OP_LESS;
        VECTOR_PUSH(arena, &update->terms, operands[!side]);
        return expr_variable(operands[side]) == update->reduction.symbol;
    }
    if (value->kind == EXPR_CONDITIONAL) {
        bool when = expr_variable(operands[2]) == update->reduction.symbol;
        return (when || expr_variable(operands[1]) == update->reduction.symbol) &&
               match_choice(arena, operands[0], operands[when ? 1 : 2], when, update);
    }
    if (value->kind != EXPR_BINARY || !is_accumulating(family(value->as.op)))
        return false;
    update->reduction.op = family(value->as.op);
    return match_chain(arena, value, update);
}

static bool term_fits(const Update *update, const Expr *term)
{
    const Type *type = update->reduction.symbol->type;
    if (!is_accumulating(update->reduction.op))
        return type_equal(type, term->type) ||
               (term->type->kind == type->kind && term->type->size < type->size &&
                !type->is_unsigned);
    if (type->kind == TYPE_INTEGER)
        return term->type->kind == TYPE_INTEGER || term->type->kind == TYPE_BOOLEAN;
    return type_is_arithmetic(term->type) && term->type->kind != TYPE_COMPLEX;
}

bool reduction_match(const Unit *unit, const Stmt *stmt, Update *update)
{
    Arena *arena = unit->arena;
    bool is_branch = stmt->kind == STMT_IF && !stmt->as.branch.otherwise;
    const Stmt *assign = is_branch ? stmt_unwrap(stmt->as.branch.then) : stmt;
    const Symbol *symbol =
        assign->kind == STMT_ASSIGN ? expr_variable(assign->as.assign.target) : NULL;
    if (!symbol || (symbol->type->kind != TYPE_INTEGER && symbol->type->kind != TYPE_REAL) ||
        symbol->type->flavour == FLAVOUR_ENUMERATION)
        return false;
    *update = (Update){.reduction.symbol = symbol, .stmt = stmt};
    const Expr *value = assign->as.assign.value;
    if (assign->as.assign.op != OP_NONE)
        value = build_binary(arena, assign->as.assign.op, assign->as.assign.target, value);
    if (is_branch ? !match_choice(arena, stmt->as.branch.condition, value, true, update)
                  : !match_value(arena, expr_strip(value), update))
        return false;
    for (int i = 0; i < update->terms.count; i++) {
        const Expr *term = update->terms.items[i];
        if (expr_mentions(term, symbol) || !term_fits(update, term) ||
            !effects_expr_is_pure(unit, term))
            return false;
    }
    return true;
}

typedef struct {
    const Unit *unit;
    Accumulator accumulator;
    bool has_other_use;
} Gathering;

static bool gather(const Stmt *stmt, void *context)
{
    Gathering *gathering = context;
    Accumulator *accumulator = &gathering->accumulator;
    const Symbol *symbol = accumulator->reduction.symbol;
    Update update;
    if (reduction_match(gathering->unit, stmt, &update) && update.reduction.symbol == symbol) {
        gathering->has_other_use |=
            accumulator->updates.count && accumulator->reduction.op != update.reduction.op;
        accumulator->reduction.op = update.reduction.op;
        VECTOR_PUSH(gathering->unit->arena, &accumulator->updates, update);
        return false;
    }
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        gathering->has_other_use |= expr_mentions(stmt_expr(stmt, i), symbol);
    gathering->has_other_use |= stmt->kind == STMT_LOOP && stmt->as.loop.counter == symbol;
    return !gathering->has_other_use;
}

AccumulatorList reduction_find_all(const Unit *unit, const Stmt *body)
{
    AccumulatorList found = {0};
    SymbolList written = effects_of_stmt(unit, body).writes;
    for (int i = 0; i < written.count; i++) {
        if (!type_is_arithmetic(written.items[i]->type) || stmt_declares(body, written.items[i]))
            continue;
        Gathering gathering = {.unit = unit, .accumulator.reduction.symbol = written.items[i]};
        stmt_walk(body, gather, &gathering);
        if (!gathering.has_other_use && gathering.accumulator.updates.count)
            VECTOR_PUSH(unit->arena, &found, gathering.accumulator);
    }
    return found;
}
