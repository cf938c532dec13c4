/* Loops from an order: isl's syntax tree as IL, under the user's own names where they fit. */
#include "schedule/generate.h"

#include "base/diag.h"
#include "il/build.h"
#include "il/tidy.h"
#include "model/needs.h"
#include "model/render.h"
#include "schedule/syntax.h"

#include <stdlib.h>
#include <string.h>

/* Beyond this a variant takes longer to compile than it could be worth. */
enum { MOST_STATEMENTS = 600 };

typedef struct {
    const Order *order;
    NestModel *model;
    Arena *arena;
    Renderer renderer;
    SymbolList active; /* the counters of the loops around the node being read */
    int statements;
} Generator;

typedef struct {
    Arena *arena;
    const ModelStatement *statement;
    const Expr *const *values;
} Instance;

static const Expr *place_counter(const Expr *expr, void *context)
{
    const Instance *instance = context;
    for (int i = 0; expr->kind == EXPR_VARIABLE && i < instance->statement->depth; i++) {
        if (instance->statement->loops[i]->counter != expr->as.symbol)
            continue;
        const Expr *value = instance->values[i];
        return expr_variable(value) == expr->as.symbol
                   ? expr
                   : build_convert(instance->arena, expr->type, value);
    }
    return NULL;
}

static const Expr *tidy_subscripts(const Expr *expr, void *context)
{
    Arena *arena = context;
    if (expr->is_verbatim || expr->kind == EXPR_MACRO)
        return expr;
    if (expr->kind != EXPR_ELEMENT)
        return NULL;
    const Expr **operands = ARENA_ARRAY(arena, const Expr *, expr->operands.count);
    operands[0] = expr_map(arena, expr->operands.items[0], tidy_subscripts, arena);
    for (int i = 1; i < expr->operands.count; i++) {
        const Expr *subscript = expr->operands.items[i];
        if (subscript->kind == EXPR_CONVERT && !subscript->span.source &&
            subscript->type->size == 8 && subscript->operands.items[0]->type->kind == TYPE_INTEGER)
            subscript = subscript->operands.items[0];
        operands[i] = tidy_sums(arena, subscript);
    }
    return expr_with_operands(arena, expr, operands);
}

const Stmt *generate_instance(const ModelStatement *statement, const Stmt *stmt,
                              const Expr *const *values, Arena *arena)
{
    Instance instance = {.arena = arena, .statement = statement, .values = values};
    return stmt_map_exprs(arena, stmt_map_exprs(arena, stmt, place_counter, &instance),
                          tidy_subscripts, arena);
}

static const Expr *value_of(Generator *generator, isl_ast_expr *expr)
{
    return tidy_sums(generator->arena, render_expr(&generator->renderer, expr).expr);
}

static const Stmt *read_node(Generator *generator, __isl_take isl_ast_node *node);

static const Stmt *read_user(Generator *generator, isl_ast_node *node)
{
    g_autoptr(isl_ast_expr) call = isl_ast_node_user_get_expr(node);
    const ModelStatement *statement = syntax_statement(call);
    if (!statement)
        return NULL;
    const Expr *values[MODEL_MAX_DEPTH];
    for (int i = 0; i < statement->depth; i++)
        values[i] = value_of(generator, isl_ast_expr_op_get_arg(call, i + 1));
    generator->statements++;
    return generate_instance(statement, statement->stmt, values, generator->arena);
}

/* What the statements below a loop say about its counter. */
typedef struct {
    Generator *generator;
    isl_id *iterator;
    const ModelStatement *deepest;
    const ModelLoop *twin; /* a loop of the source whose counter is the iterator, or its negation */
    bool is_negated;
} Likeness;

static bool is_iterator(isl_ast_expr *expr, const isl_id *iterator)
{
    g_autoptr(isl_id) id =
        isl_ast_expr_get_type(expr) == isl_ast_expr_id ? isl_ast_expr_get_id(expr) : NULL;
    return id == iterator;
}

static bool is_active(const Generator *generator, const char *name)
{
    for (int i = 0; i < generator->active.count; i++)
        if (!generator->active.items[i]->is_generated &&
            g_ascii_strcasecmp(generator->active.items[i]->name, name) == 0)
            return true;
    return false;
}

static isl_bool find_likeness(isl_ast_node *node, void *context)
{
    Likeness *likeness = context;
    if (isl_ast_node_get_type(node) != isl_ast_node_user)
        return isl_bool_true;
    g_autoptr(isl_ast_expr) call = isl_ast_node_user_get_expr(node);
    const ModelStatement *statement = syntax_statement(call);
    if (!statement || (likeness->twin && likeness->deepest->depth >= statement->depth))
        return isl_bool_false;
    if (!likeness->deepest || statement->depth > likeness->deepest->depth)
        likeness->deepest = statement;
    for (int i = 0; i < statement->depth; i++) {
        g_autoptr(isl_ast_expr) value = isl_ast_expr_op_get_arg(call, i + 1);
        bool is_minus = isl_ast_expr_get_type(value) == isl_ast_expr_op &&
                        isl_ast_expr_op_get_type(value) == isl_ast_expr_op_minus;
        g_autoptr(isl_ast_expr) operand =
            is_minus ? isl_ast_expr_op_get_arg(value, 0) : isl_ast_expr_copy(value);
        if (is_iterator(operand, likeness->iterator)) {
            likeness->twin = statement->loops[i];
            likeness->is_negated = is_minus;
            break;
        }
    }
    return isl_bool_false;
}

static const char *name_for(const Likeness *likeness)
{
    const Order *order = likeness->generator->order;
    const int level = (int)strtol(isl_id_get_name(likeness->iterator) + 1, NULL, 10);
    const char *name = NULL;
    for (int i = 0; i < order->placements.count; i++) {
        const Placement *placement = &order->placements.items[i];
        if (placement->statement != likeness->deepest || level >= placement->depth)
            continue;
        if (placement->rows[level].name)
            return placement->rows[level].name;
        int leading = order_leading_loop(placement->statement, &placement->rows[level]);
        name = leading >= 0 ? placement->statement->loops[leading]->counter->name : name;
    }
    return name ? name : "step";
}

/* Sets the loop's counter, which holds values of the given type. */
static void choose_counter(Generator *generator, const Likeness *likeness, const Type *type,
                           Loop *loop)
{
    const ModelLoop *twin = likeness->twin;
    loop->declares_counter = true;
    if (!twin) {
        loop->counter = symbol_fresh(generator->arena, name_for(likeness), type);
        return;
    }
    const Symbol *own = twin->counter;
    bool is_free = !is_active(generator, own->name) && !symbol_list_has(&generator->active, own) &&
                   generate_may_reuse(generator->model, twin);
    if (is_free && !own->type->is_unsigned && own->type->size >= type->size) {
        loop->counter = own;
        loop->declares_counter = twin->declares_counter;
        return;
    }
    Symbol *counter = (Symbol *)symbol_fresh(generator->arena, own->name, type);
    counter->is_generated = own->is_generated || !is_free || !twin->declares_counter;
    loop->counter = counter;
}

static const Expr *negated_if(Generator *generator, bool negates, const Expr *expr)
{
    return tidy_sums(generator->arena,
                     negates ? build_unary(generator->arena, OP_NEGATE, expr) : expr);
}

static void bind(Generator *generator, isl_id *iterator, Rendered value)
{
    g_hash_table_insert(generator->renderer.iterators, iterator,
                        arena_copy(generator->model->arena, &value, sizeof value));
}

/* The loop's limit; C reads better with an exclusive one. */
static Rendered read_limit(Generator *generator, isl_ast_node *node, bool is_negated,
                           Operator *compare)
{
    g_autoptr(isl_ast_expr) test = isl_ast_node_for_get_cond(node);
    isl_ast_expr *bound = isl_ast_expr_op_get_arg(test, 1);
    bool is_strict = isl_ast_expr_op_get_type(test) == isl_ast_expr_op_lt;
    bool is_plain = isl_ast_expr_get_type(bound) == isl_ast_expr_id;
    bool makes_strict = !is_strict && !is_negated && !is_plain &&
                        !generator->model->site.unit->rules.bounds_fixed_on_entry;
    generator->renderer.relies_on_limits |=
        !is_strict && is_plain && !generator->model->site.unit->rules.bounds_fixed_on_entry;
    is_strict |= makes_strict;
    *compare = is_negated ? (is_strict ? OP_GREATER : OP_GREATER_EQUAL)
                          : (is_strict ? OP_LESS : OP_LESS_EQUAL);
    return (makes_strict ? render_successor : render_expr)(&generator->renderer, bound);
}

static const Stmt *read_for(Generator *generator, isl_ast_node *node)
{
    Arena *arena = generator->arena;
    g_autoptr(isl_ast_expr) name = isl_ast_node_for_get_iterator(node);
    g_autoptr(isl_id) iterator = isl_ast_expr_get_id(name);
    Rendered first = render_expr(&generator->renderer, isl_ast_node_for_get_init(node));
    if (isl_ast_node_for_is_degenerate(node) != isl_bool_false) {
        bind(generator, iterator, first);
        return read_node(generator, isl_ast_node_for_get_body(node));
    }
    Likeness likeness = {.generator = generator, .iterator = iterator};
    isl_ast_node_foreach_descendant_top_down(node, find_likeness, &likeness);
    Stmt *stmt = build_stmt(arena, STMT_LOOP);
    Loop *loop = &stmt->as.loop;
    Rendered limit = read_limit(generator, node, likeness.is_negated, &loop->compare);
    Rendered step = render_expr(&generator->renderer, isl_ast_node_for_get_inc(node));
    generator->renderer.relies_on_limits |= step.magnitude > 1;
    const double magnitude = MAX(first.magnitude, limit.magnitude) + step.magnitude;
    choose_counter(generator, &likeness,
                   magnitude > INT32_MAX ? &type_long : generator->renderer.type, loop);
    loop->first = negated_if(generator, likeness.is_negated, first.expr);
    loop->limit = negated_if(generator, likeness.is_negated, limit.expr);
    loop->step = negated_if(generator, likeness.is_negated, step.expr);
    const Expr *counter = build_variable(arena, loop->counter);
    bind(generator, iterator,
         (Rendered){likeness.is_negated ? build_unary(arena, OP_NEGATE, counter) : counter,
                    magnitude});
    VECTOR_PUSH(generator->model->arena, &generator->active, loop->counter);
    const Stmt *body = read_node(generator, isl_ast_node_for_get_body(node));
    generator->active.count--;
    loop->body = body ? body : build_sequence(arena, NULL, 0);
    stmt->span = likeness.twin ? likeness.twin->stmt->span : NOWHERE;
    return stmt;
}

static const Stmt *read_if(Generator *generator, isl_ast_node *node)
{
    const Expr *condition = value_of(generator, isl_ast_node_if_get_cond(node));
    const Stmt *then = read_node(generator, isl_ast_node_if_get_then_node(node));
    const Stmt *otherwise = isl_ast_node_if_has_else_node(node) == isl_bool_true
                                ? read_node(generator, isl_ast_node_if_get_else_node(node))
                                : NULL;
    return then ? build_if(generator->arena, condition, then, otherwise) : NULL;
}

static const Stmt *read_block(Generator *generator, isl_ast_node *node)
{
    g_autoptr(isl_ast_node_list) children = isl_ast_node_block_get_children(node);
    Stmt *block = build_sequence(generator->arena, NULL, 0);
    for (int i = 0; i < isl_ast_node_list_size(children); i++) {
        const Stmt *child = read_node(generator, isl_ast_node_list_get_at(children, i));
        bool is_sequence = child && child->kind == STMT_BLOCK && !child->as.block.is_scope;
        for (int j = 0; child && j < (is_sequence ? stmt_child_count(child) : 1); j++)
            VECTOR_PUSH(generator->arena, &block->as.block.items,
                        is_sequence ? stmt_child(child, j) : child);
    }
    return block;
}

/* NULL only once the budget is spent. */
static const Stmt *read_node(Generator *generator, isl_ast_node *node)
{
    g_autoptr(isl_ast_node) owned = node;
    switch (isl_ast_node_get_type(owned)) {
    case isl_ast_node_for:
        return read_for(generator, owned);
    case isl_ast_node_if:
        return read_if(generator, owned);
    case isl_ast_node_block:
        return read_block(generator, owned);
    case isl_ast_node_user:
        return read_user(generator, owned);
    case isl_ast_node_mark:
    case isl_ast_node_error:
        break;
    }
    isl_ctx_set_error(generator->model->isl, isl_error_quota);
    return NULL;
}

/* Declares the nest's locals ahead of its loops. */
static const Stmt *declare_locals(Generator *generator, const Stmt *loops)
{
    Arena *arena = generator->arena;
    const SymbolList *locals = &generator->model->locals;
    StmtList items = {0};
    for (int i = 0; i < locals->count; i++) {
        const Symbol *local = locals->items[i];
        if (!stmt_mentions(loops, local) ||
            symbol_list_has(&(SymbolList){.items = locals->items, .count = i}, local))
            continue;
        Symbol *lifted = arena_copy(arena, local, sizeof *local);
        if (local->kind != SYMBOL_CONSTANT) {
            lifted->type = type_mutable(arena, local->type);
            lifted->value = NULL;
        }
        loops = stmt_rename(arena, loops, local, lifted);
        VECTOR_PUSH(arena, &items, build_declare(arena, lifted, NULL));
    }
    if (!items.count)
        return loops;
    VECTOR_PUSH(arena, &items, loops);
    return build_scope(arena, items.items, items.count);
}

static const Stmt *generate_once(Generator *generator)
{
    NestModel *model = generator->model;
    generator->renderer = render_begin(model);
    generator->renderer.iterators = arena_pointer_table(model->arena);
    generator->statements = 0;
    return read_node(generator, syntax_of_order(generator->order));
}

const Stmt *generate_loops(const Order *order)
{
    NestModel *model = order->model;
    Generator generator = {.order = order, .model = model, .arena = model->site.unit->arena};
    needs_evaluate_sizes(model);
    const Stmt *last_values = generate_last_values(model);
    const Stmt *loops = generate_once(&generator);
    if (generator.renderer.relies_on_limits && !model->is_limited) {
        needs_limit_sizes(model);
        loops = generate_once(&generator);
    }
    if (generator.statements > MOST_STATEMENTS && !model->refusal)
        model->refusal =
            refusal_new(generator.arena, model->site.stmt->span, "too-large",
                        "the new loops would hold more than %d statements", MOST_STATEMENTS);
    if (model_refusal(model) || !loops)
        return NULL;
    loops = declare_locals(&generator, loops);
    return last_values ? build_sequence(generator.arena, (const Stmt *[]){loops, last_values}, 2)
                       : loops;
}
