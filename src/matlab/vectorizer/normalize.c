/* Brings a loop's body into the few forms that the rest of this folder knows. */
#include "matlab/vectorizer/lanes.h"

typedef struct {
    Lanes *lanes;
    const Expr *element; /* that an `end` belongs to */
    int position;
} Place;

static const Expr *normalize_expr(const Expr *expr, void *context);

/* In the last of several subscripts `end` spans all further dimensions. */
static const Expr *measure(const Place *place)
{
    Arena *arena = place->lanes->arena;
    const Expr *array = place->element->operands.items[0];
    int rank = place->element->operands.count - 1;
    if (rank == 1)
        return code_call(arena, "numel", EXPRS(array));
    if (place->position == rank && lanes_is_place(place->lanes, array))
        checks_add(&place->lanes->checks,
                   build_binary(arena, OP_LESS_EQUAL, code_call(arena, "ndims", EXPRS(array)),
                                build_integer(arena, rank)));
    return code_call(arena, "size", EXPRS(array, build_integer(arena, place->position)));
}

/* Where code that whet cannot see makes variables, an unknown name may be one. */
static bool is_unseen_array(const Lanes *lanes, const Expr *call)
{
    const MatlabFile *file = lanes->unit->details;
    return call->kind == EXPR_CALL && lanes->checks.known.is_open &&
           !builtin_of(lanes->unit, call) &&
           !g_hash_table_contains(file->functions, form_callee(call));
}

static const Expr *normalize_expr(const Expr *expr, void *context)
{
    const Place *place = context;
    Lanes *lanes = place->lanes;
    if (form_of(expr) == FORM_END && place->element)
        return measure(place);
    if (expr->kind != EXPR_ELEMENT && !is_unseen_array(lanes, expr))
        return form_of(expr) == FORM_CONTENT ? expr : NULL;
    const Expr **parts = ARENA_ARRAY(lanes->arena, const Expr *, expr->operands.count);
    parts[0] = expr->operands.items[0];
    for (int i = 1; i < expr->operands.count; i++)
        parts[i] = expr_map(lanes->arena, expr->operands.items[i], normalize_expr,
                            &(Place){lanes, expr, i});
    Expr *element =
        arena_copy(lanes->arena, expr_with_operands(lanes->arena, expr, parts), sizeof *expr);
    element->kind = EXPR_ELEMENT;
    return element;
}

static const Stmt *normalize_items(Lanes *lanes, StmtList items, bool ends_iteration);

static const Stmt *normalize_block(Lanes *lanes, const Stmt *block, bool ends_iteration)
{
    return block ? normalize_items(lanes, stmt_items(lanes->arena, block), ends_iteration) : NULL;
}

static const Stmt *normalize_stmt(Lanes *lanes, const Stmt *stmt, bool ends_iteration)
{
    Arena *arena = lanes->arena;
    if (stmt->kind == STMT_OPAQUE || stmt->kind == STMT_GUARD)
        return stmt;
    Stmt *copy = stmt_copy(arena, stmt);
    if (stmt->kind == STMT_ASSIGN && stmt->as.assign.op != OP_NONE) {
        copy->as.assign.value =
            build_binary(arena, stmt->as.assign.op, stmt->as.assign.target, stmt->as.assign.value);
        copy->as.assign.op = OP_NONE;
    }
    const Stmt *result = copy;
    for (int i = 0; i < stmt_expr_count(copy); i++)
        result = stmt_with_expr(arena, result, i,
                                expr_map(arena, lanes_see_through(lanes, stmt_expr(copy, i)),
                                         normalize_expr, &(Place){.lanes = lanes}));
    for (int i = 0; stmt->kind != STMT_BLOCK && i < stmt_child_count(copy); i++)
        result = stmt_with_child(
            arena, result, i,
            normalize_block(lanes, stmt_child(copy, i), ends_iteration || stmt_is_loop(stmt)));
    return result->kind == STMT_LOOP ? windows_open(lanes, result) : result;
}

static bool is_continue(const Stmt *stmt)
{
    return stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_CONTINUE;
}

static bool is_skip(Arena *arena, const Stmt *stmt)
{
    if (stmt->kind != STMT_IF || stmt->as.branch.otherwise)
        return false;
    StmtList then = stmt_items(arena, stmt->as.branch.then);
    return then.count > 0 && is_continue(then.items[then.count - 1]);
}

/* What follows `if c, ...; continue; end` becomes its `else`. */
static const Stmt *normalize_items(Lanes *lanes, StmtList items, bool ends_iteration)
{
    Stmt *block = build_sequence(lanes->arena, NULL, 0);
    for (int i = 0; i < items.count && !(ends_iteration && is_continue(items.items[i])); i++) {
        const Stmt *stmt = items.items[i];
        const StmtList steps = lanes_spell_out(lanes, stmt);
        if (steps.count > 0) {
            const Stmt *all = normalize_items(lanes, steps, false);
            for (int k = 0; k < stmt_child_count(all); k++)
                VECTOR_PUSH(lanes->arena, &block->as.block.items, stmt_child(all, k));
            continue;
        }
        if (ends_iteration && is_skip(lanes->arena, stmt)) {
            Stmt *joined = stmt_copy(lanes->arena, stmt);
            joined->as.branch.otherwise =
                build_sequence(lanes->arena, items.items + i + 1, items.count - i - 1);
            stmt = joined;
            i = items.count - 1;
        }
        stmt = normalize_stmt(lanes, stmt, ends_iteration && i == items.count - 1);
        VECTOR_PUSH(lanes->arena, &block->as.block.items, stmt);
    }
    return block;
}

const Stmt *lanes_normalize(Lanes *lanes, const Stmt *body)
{
    return normalize_block(lanes, body, true);
}
