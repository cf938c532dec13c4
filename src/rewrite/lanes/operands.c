/* Moves out of a statement what would keep the compiler from vectorizing it:
 *
 * - A call gets a scalar loop of its own, between the vector loops that make its arguments and use
 *   its result.
 * - C's square root, which sets errno, gets a loop that the printer knows to vectorize. So does the
 *   rest of the library under --fast-math.
 * - A value that all lanes share is computed once, if it needs a call or a load under a mask. */
#include "effects/reduction.h"
#include "rewrite/lanes/state.h"

enum { DIVISION_WORK = 4 };

static bool sets_errno(const Lanes *lanes, const Expr *call)
{
    return call->kind == EXPR_CALL && call_effects(lanes->unit, call).does.sets_errno;
}

static bool is_real_power(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->as.op == OP_POWER &&
           expr->operands.items[1]->type->kind != TYPE_INTEGER;
}

/* Whether compilers make vector instructions of a node. Under --fast-math, that includes the
 * functions that they have vector versions of, unless they must set errno. */
static bool has_vector_form(const Lanes *lanes, const Expr *expr)
{
    static const LibraryFamily instructions[] = {LIBRARY_PLAIN,     LIBRARY_TO_REAL, LIBRARY_ROOT,
                                                 LIBRARY_REMAINDER, LIBRARY_SHIFT,   LIBRARY_BIT};
    if (expr->kind != EXPR_CALL)
        return !is_real_power(expr) || lanes->context->has_fast_math;
    if (sets_errno(lanes, expr))
        return reduction_is_magnitude(expr);
    for (size_t i = 0; i < G_N_ELEMENTS(instructions); i++)
        if (effects_calls_library(lanes->unit, expr, instructions[i]))
            return true;
    return lanes->context->has_fast_math &&
           effects_calls_library(lanes->unit, expr, LIBRARY_VECTOR);
}

/* A compiler cannot tell that such a load is safe where no lane makes it. */
static bool is_load(const Lanes *lanes, const Expr *expr)
{
    const Symbol *symbol = expr->kind == EXPR_VARIABLE ? expr->as.symbol : NULL;
    const bool is_passed =
        symbol && symbol->kind == SYMBOL_PARAMETER && lanes->unit->rules.arguments_by_reference;
    return rewrite_can_hold(expr->type) &&
           (rewrite_is_access(expr) || is_passed || (symbol && symbol->is_indirect));
}

/* An operand that may be taken as a place cannot give way to a copy of its value. */
static bool takes_only_values(const Lanes *lanes, const Expr *expr)
{
    return expr->kind == EXPR_CALL ? call_is_pure(lanes->unit, expr)
                                   : expr->kind != EXPR_UNARY || expr->as.op != OP_ADDRESS;
}

typedef struct {
    const Lanes *lanes;
    bool takes_loads;
    const Expr *found;
} Search;

/* The last that it finds has no other inside, unless it is uniform. */
static bool find_obstacle(const Expr *expr, void *context)
{
    Search *search = context;
    const bool is_obstacle = !has_vector_form(search->lanes, expr);
    if ((is_obstacle || (search->takes_loads && is_load(search->lanes, expr))) &&
        privates_is_uniform(search->lanes, expr)) {
        search->found = expr;
        return false;
    }
    if (is_obstacle)
        search->found = expr;
    return takes_only_values(search->lanes, expr);
}

bool operands_need_moving(const Lanes *lanes, const Stmt *stmt, bool is_masked)
{
    Search search = {lanes, .takes_loads = is_masked};
    stmt_walk_exprs(stmt, find_obstacle, &search);
    return search.found;
}

static bool count_work(const Expr *expr, void *work)
{
    const bool is_real = expr->type->kind == TYPE_REAL || expr->type->kind == TYPE_COMPLEX;
    if (expr->kind == EXPR_CALL || (expr->kind == EXPR_BINARY && is_real))
        *(int *)work += expr->kind == EXPR_CALL || expr->as.op >= OP_DIVIDE ? DIVISION_WORK : 1;
    return true;
}

int operands_work(const Stmt *stmt)
{
    int work = stmt->kind == STMT_ASSIGN && stmt->as.assign.op != OP_NONE;
    stmt_walk_exprs(stmt, count_work, &work);
    return work;
}

static const char *name_of(const Expr *expr)
{
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    if (callee && library_is_named(expr, LIBRARY_ROOT))
        return "root";
    return expr->kind == EXPR_BINARY || (callee && library_is_named(expr, LIBRARY_POWER))
               ? "power"
               : "result";
}

static const Expr *share(Sequence *sequence, const Expr *expr)
{
    Arena *arena = sequence->lanes->arena;
    const Symbol *root = expr_root(expr);
    const char *name = expr->kind == EXPR_MEMBER ? expr->as.member.name
                       : root                    ? root->name
                                                 : name_of(expr);
    const Symbol *value = symbol_fresh(arena, arena_printf(arena, "shared_%s", name),
                                       type_mutable(arena, expr->type));
    VECTOR_PUSH(arena, &sequence->done, build_declare(arena, value, expr));
    return build_variable(arena, value);
}

static bool is_vector_call(const Lanes *lanes, const Expr *call)
{
    if (!sets_errno(lanes, call) || call->type->kind != TYPE_REAL ||
        call->type->size > type_double.size)
        return false;
    for (int i = 1; i < call->operands.count; i++)
        if (call->operands.items[i]->type->kind != TYPE_REAL ||
            (call->operands.count > 2 && !type_equal(call->operands.items[i]->type, call->type)))
            return false;
    /* A compiler multiplies for some literal exponents. */
    const bool is_square = call->operands.count == 3 &&
                           expr_strip(call->operands.items[2])->kind == EXPR_LITERAL &&
                           g_ascii_strtod(expr_strip(call->operands.items[2])->as.text, NULL) == 2;
    return effects_calls_library(lanes->unit, call, LIBRARY_ROOT) ||
           (lanes->context->has_fast_math && !is_square &&
            effects_calls_library(lanes->unit, call, LIBRARY_VECTOR));
}

/* The vector instruction leaves errno alone. So each lane keeps its lowest argument, and passes a
 * negative one to the library at the end of the strip. */
static void keep_errno(Sequence *sequence, const Expr *call)
{
    Lanes *lanes = sequence->lanes;
    Arena *arena = lanes->arena;
    const Expr *argument = call->operands.items[1], *zero = build_zero(arena, call->type);
    const Symbol *symbol = body_new_scalar(&lanes->body, "lowest", call->type);
    const Expr *lowest = build_variable(arena, symbol);
    VECTOR_PUSH(
        arena, &sequence->pending.tail,
        build_assign(arena, lowest,
                     build_conditional(arena, build_binary(arena, OP_LESS, argument, lowest),
                                       argument, lowest)));
    Stmt *report =
        build_if(arena, build_binary(arena, OP_LESS, lowest, zero),
                 build_assign(arena, lowest,
                              expr_with_operands(
                                  arena, call, (const Expr *[]){call->operands.items[0], lowest})),
                 NULL);
    report->note = "sets errno";
    VECTOR_PUSH(arena, &lanes->closing, report);
}

static const Expr *call_on_vectors(Sequence *sequence, const Expr *call)
{
    Lanes *lanes = sequence->lanes;
    Arena *arena = lanes->arena;
    const Expr **operands = arena_copy(arena, (const void *)call->operands.items,
                                       sizeof(const Expr *) * (size_t)call->operands.count);
    for (int i = 1; i < call->operands.count; i++) {
        const Symbol *argument =
            body_new_scalar(&lanes->body, i == 1 ? name_of(call) : "exponent", call->type);
        operands_add(sequence, rewrite_set(arena, argument, operands[i]));
        /* Idle lanes get an argument that is valid for every function. */
        groups_idle_value(sequence, argument, 1);
        operands[i] = build_variable(arena, argument);
    }
    call = expr_with_operands(arena, call, operands);
    if (!lanes->context->has_fast_math)
        keep_errno(sequence, call);
    groups_add(sequence, GROUP_MATH, build_assign(arena, operands[1], call));
    return operands[1];
}

static const Expr *call_on_scalars(Sequence *sequence, const Expr *call)
{
    Lanes *lanes = sequence->lanes;
    Arena *arena = lanes->arena;
    const Expr **operands = arena_copy(arena, (const void *)call->operands.items,
                                       sizeof(const Expr *) * (size_t)call->operands.count);
    for (int i = call->kind == EXPR_CALL; i < call->operands.count; i++) {
        const Expr *operand = operands[i];
        if (!rewrite_can_hold(operand->type) || privates_is_uniform(lanes, operand) ||
            rewrite_is_access(expr_strip(operand)) ||
            !operands_work(&(Stmt){.kind = STMT_EVALUATE, .as.evaluate = operand}))
            continue;
        const Symbol *argument = body_new_scalar(&lanes->body, "argument", operand->type);
        operands_add(sequence, rewrite_set(arena, argument, operand));
        operands[i] = build_variable(arena, argument);
    }
    const Symbol *result = body_new_scalar(&lanes->body, name_of(call), call->type);
    Stmt *stmt = rewrite_set(arena, result, expr_with_operands(arena, call, operands));
    stmt->span = call->span;
    groups_add(sequence, GROUP_SCALAR, stmt);
    return build_variable(arena, result);
}

typedef struct {
    const Lanes *lanes;
    const Expr *part, *value;
} Moved;

static const Expr *put_value(const Expr *expr, void *context)
{
    const Moved *moved = context;
    if (expr_equal(expr, moved->part))
        return moved->value;
    return takes_only_values(moved->lanes, expr) ? NULL : expr;
}

void operands_add(Sequence *sequence, const Stmt *stmt)
{
    Lanes *lanes = sequence->lanes;
    while (stmt->kind == STMT_ASSIGN && rewrite_is_simple(lanes->unit, stmt)) {
        Search search = {lanes, .takes_loads = sequence->mask};
        rewrite_walk_certain(stmt, find_obstacle, &search);
        const Expr *part = search.found;
        if (!part || !rewrite_can_hold(part->type))
            break;
        const Expr *value = privates_is_uniform(lanes, part) ? share(sequence, part)
                            : is_vector_call(lanes, part)    ? call_on_vectors(sequence, part)
                                                             : call_on_scalars(sequence, part);
        stmt = stmt_map_exprs(lanes->arena, stmt, put_value, &(Moved){lanes, part, value});
    }
    Search rest = {.lanes = lanes};
    stmt_walk_exprs(stmt, find_obstacle, &rest);
    const bool is_array = stmt->kind == STMT_ASSIGN && stmt->as.assign.target->type->rank;
    groups_add(sequence, rest.found || is_array ? GROUP_SCALAR : GROUP_VECTOR, stmt);
}
