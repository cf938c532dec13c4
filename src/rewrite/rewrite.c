/* Building blocks for rewritten code. */
#include "rewrite/rewrite.h"

Stmt *rewrite_block(Arena *arena, const StmtList *items)
{
    Stmt *block = build_sequence(arena, items->items, items->count);
    StmtList opened = stmt_items(arena, block);
    for (int i = 0; i < opened.count; i++)
        block->as.block.is_scope |=
            opened.items[i]->kind == STMT_DECLARE || opened.items[i]->kind == STMT_OPAQUE;
    return block;
}

Stmt *rewrite_with_items(Arena *arena, const Stmt *block, const StmtList *items)
{
    Stmt *result = build_scope(arena, items->items, items->count);
    if (block->kind == STMT_BLOCK) {
        result->as.block.is_scope = block->as.block.is_scope;
        result->span = block->span;
    }
    return result;
}

Stmt *rewrite_with_body(Arena *arena, const Stmt *loop, const StmtList *items)
{
    Stmt *copy = stmt_copy(arena, loop);
    const Stmt **body = loop->kind == STMT_LOOP ? &copy->as.loop.body : &copy->as.repeat.body;
    Stmt *block = rewrite_with_items(arena, *body, items);
    block->as.block.is_scope = true;
    *body = block;
    return copy;
}

StmtList rewrite_slice(const StmtList *items, int first, int end)
{
    return (StmtList){.items = first < end ? items->items + first : NULL, .count = end - first};
}

void rewrite_append(Arena *arena, StmtList *items, const StmtList *more)
{
    for (int i = 0; i < more->count; i++)
        VECTOR_PUSH(arena, items, more->items[i]);
}

Stmt *rewrite_set(Arena *arena, const Symbol *symbol, const Expr *value)
{
    return build_assign(arena, build_variable(arena, symbol), value);
}

const Symbol *rewrite_defined(const Stmt *stmt)
{
    if (stmt->is_directed)
        return NULL;
    if (stmt->kind == STMT_ASSIGN)
        return expr_variable(stmt->as.assign.target);
    bool sets = stmt->kind == STMT_DECLARE && stmt->as.declare.value &&
                stmt->as.declare.symbol->kind == SYMBOL_LOCAL;
    return sets ? stmt->as.declare.symbol : NULL;
}

const Expr *rewrite_stored(Arena *arena, const Stmt *stmt)
{
    if (stmt->kind == STMT_DECLARE)
        return stmt->as.declare.value;
    if (stmt->as.assign.op == OP_NONE)
        return stmt->as.assign.value;
    return build_binary(arena, stmt->as.assign.op, stmt->as.assign.target, stmt->as.assign.value);
}

Operator rewrite_mirror(Operator op)
{
    return op == OP_LESS            ? OP_GREATER
           : op == OP_GREATER       ? OP_LESS
           : op == OP_LESS_EQUAL    ? OP_GREATER_EQUAL
           : op == OP_GREATER_EQUAL ? OP_LESS_EQUAL
                                    : op;
}

const Expr *rewrite_negate(Arena *arena, const Expr *condition)
{
    static const Operator opposites[] = {
        [OP_LESS] = OP_GREATER_EQUAL, [OP_LESS_EQUAL] = OP_GREATER, [OP_GREATER] = OP_LESS_EQUAL,
        [OP_GREATER_EQUAL] = OP_LESS, [OP_EQUAL] = OP_NOT_EQUAL,    [OP_NOT_EQUAL] = OP_EQUAL};
    const Expr *bare = condition;
    while (bare->kind == EXPR_PAREN)
        bare = bare->operands.items[0];
    const Expr *const *operands = bare->operands.items;
    if (bare->kind == EXPR_UNARY && bare->as.op == OP_NOT && type_is_scalar(operands[0]->type))
        return operands[0];
    if (bare->kind == EXPR_BINARY && operator_compares(bare->as.op) &&
        type_common(operands[0]->type, operands[1]->type)->kind == TYPE_INTEGER)
        return build_binary(arena, opposites[bare->as.op], operands[0], operands[1]);
    return build_unary(arena, OP_NOT, condition);
}

static bool is_plain_int(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER && type_equal(expr->type, &type_int);
}

/* Turns *(p + i) into p[i], and (p + i)[k] into p[i + k]. */
static const Expr *simplify_access(Arena *arena, const Expr *access)
{
    const Expr *sum = access->operands.items[0];
    while (sum->kind == EXPR_PAREN)
        sum = sum->operands.items[0];
    if (access->kind == EXPR_MEMBER || access->operands.count > 2 || sum->kind != EXPR_BINARY ||
        (sum->as.op != OP_ADD && sum->as.op != OP_SUBTRACT) ||
        sum->operands.items[0]->type->kind != TYPE_POINTER ||
        sum->operands.items[1]->type->kind != TYPE_INTEGER)
        return access;
    const Expr *index = sum->operands.items[1];
    if (sum->as.op == OP_SUBTRACT)
        index =
            build_difference(arena, build_integer(arena, 0),
                             is_plain_int(index) ? index : build_convert(arena, &type_long, index));
    if (access->kind == EXPR_ELEMENT) {
        const Expr *own = access->operands.items[1];
        bool fits = is_plain_int(own) && own->as.integer == 0;
        index = build_sum(arena, fits ? index : build_convert(arena, &type_long, index), own);
    }
    return simplify_access(arena, build_expr(arena, EXPR_ELEMENT, access->type,
                                             (const Expr *[]){sum->operands.items[0], index}, 2));
}

/* Simplifies a node whose operands have just changed. */
static const Expr *simplify(Arena *arena, const Expr *expr)
{
    int64_t value = 0;
    if (rewrite_is_access(expr))
        return simplify_access(arena, expr);
    if (expr->type->kind != TYPE_INTEGER || (expr->kind != EXPR_BINARY && expr->kind != EXPR_PAREN))
        return expr;
    const Expr *left = expr->operands.items[0];
    if (expr->kind == EXPR_PAREN)
        return left;
    const Expr *right = expr->operands.items[1];
    if (is_plain_int(left) && is_plain_int(right) && expr_constant(expr, &value) &&
        value > INT32_MIN)
        return build_integer(arena, value);
    const Expr *result = expr;
    if (expr->as.op == OP_ADD)
        result = build_sum(arena, left, right);
    else if (expr->as.op == OP_SUBTRACT)
        result = build_difference(arena, left, right);
    else if (expr->as.op == OP_MULTIPLY)
        result = build_product(arena, left, right);
    return type_equal(result->type, expr->type) ? result : expr;
}

static const Expr *substitute(Arena *arena, const Expr *expr, const Symbol *symbol,
                              const Expr *value)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->as.symbol == symbol ? value : expr;
    g_autofree const Expr **operands = g_new(const Expr *, (size_t)expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = substitute(arena, expr->operands.items[i], symbol, value);
    const Expr *result = expr_with_operands(arena, expr, operands);
    return result == expr ? expr : simplify(arena, result);
}

const Expr *rewrite_substitute_expr(Arena *arena, const Expr *expr, const Symbol *symbol,
                                    const Expr *value)
{
    value = build_convert(arena, symbol->type, value);
    /* Fortran may regroup real arithmetic unless it stands in parentheses. */
    bool is_real = value->type->kind == TYPE_REAL || value->type->kind == TYPE_COMPLEX;
    if (is_real && expr_strip(value)->kind == EXPR_BINARY && value->kind != EXPR_PAREN &&
        expr->kind != EXPR_VARIABLE)
        value = build_expr(arena, EXPR_PAREN, value->type, &value, 1);
    return substitute(arena, expr, symbol, value);
}

typedef struct {
    Arena *arena;
    const Symbol *symbol;
    const Expr *from, *to;
} Replacement;

static const Expr *substitute_whole(const Expr *expr, void *context)
{
    const Replacement *replacement = context;
    return rewrite_substitute_expr(replacement->arena, expr, replacement->symbol, replacement->to);
}

const Stmt *rewrite_substitute(Arena *arena, const Stmt *stmt, const Symbol *symbol,
                               const Expr *value)
{
    return stmt_map_exprs(arena, stmt, substitute_whole,
                          &(Replacement){.arena = arena, .symbol = symbol, .to = value});
}

static const Expr *replace_equal(const Expr *expr, void *context)
{
    const Replacement *replacement = context;
    return expr_equal(expr, replacement->from) ? replacement->to : NULL;
}

const Stmt *rewrite_replace_equal(Arena *arena, const Stmt *stmt, const Expr *from, const Expr *to)
{
    return stmt_map_exprs(arena, stmt, replace_equal, &(Replacement){.from = from, .to = to});
}

const Symbol *rewrite_temporary(Arena *arena, const Expr *expr, const char *suffix)
{
    const Symbol *root = expr_root(expr);
    const char *name = root && root->kind != SYMBOL_ROUTINE
                           ? arena_printf(arena, "%s_%s", root->name, suffix)
                           : suffix;
    return symbol_fresh(arena, name, expr->type);
}

bool rewrite_can_hold(const Type *type)
{
    return type_is_arithmetic(type) && !type->is_volatile;
}

bool rewrite_is_access(const Expr *expr)
{
    return expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER ||
           (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE);
}

Site rewrite_trial(const Site *site, const Stmt *replacement)
{
    Site trial = *site;
    trial.unit = unit_fork(site->unit->arena, site->unit);
    trial.routine = trial.unit->routines.items + (site->routine - site->unit->routines.items);
    return unit_replace(&trial, replacement);
}

const char *rewrite_list(Arena *arena, const char *list, const char *name)
{
    return list ? arena_printf(arena, "%s, %s", list, name) : name;
}

Verdict rewrite_nothing_to_do(const Site *site, const char *what)
{
    if (site->stmt->kind != STMT_LOOP)
        return pass_refuse(site, site->stmt->span, "nothing-to-do", "the loop %s", what);
    return pass_refuse(site, site->stmt->span, "nothing-to-do", "the loop over '%s' %s",
                       site->stmt->as.loop.counter->name, what);
}

Verdict rewrite_not_applicable(const Site *site)
{
    return pass_refuse(site, site->stmt->span, "not-applicable", "there is nothing to do here");
}

int rewrite_size(const Expr *expr)
{
    int size = 1;
    for (int i = 0; i < expr->operands.count; i++)
        size += rewrite_size(expr->operands.items[i]);
    return size;
}

typedef struct {
    const Expr *wanted;
    int count;
} Tally;

static bool tally_equal(const Expr *expr, void *context)
{
    Tally *tally = context;
    bool is_equal = expr_equal(expr, tally->wanted);
    tally->count += is_equal;
    return !is_equal;
}

int rewrite_count(const Stmt *stmt, const Expr *expr)
{
    Tally tally = {.wanted = expr};
    stmt_walk_exprs(stmt, tally_equal, &tally);
    return tally.count;
}

bool rewrite_holds(const Stmt *stmt, const Stmt *inner)
{
    for (int i = 0, count = stmt_child_count(stmt); stmt != inner && i < count; i++)
        if (rewrite_holds(stmt_child(stmt, i), inner))
            return true;
    return stmt == inner;
}
