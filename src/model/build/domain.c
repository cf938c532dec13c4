/* The iterations of a loop as a set. */
#include "effects/effects.h"
#include "il/build.h"
#include "model/build/builder.h"

/* Every loop form, as: for (counter = first; condition; counter += step). */
typedef struct {
    const Symbol *counter;
    bool declares_counter;
    const Expr *first, *condition, *step;
    bool steps_down;    /* the counter is decreased by step */
    bool steps_in_test; /* i-- > limit: the body sees the counter one step on */
    const Stmt *body;
} Header;

static bool read_counted(Arena *arena, const Loop *loop, Header *header)
{
    int64_t step = 0;
    if (!expr_current_value(loop->step, &step))
        return false;
    Operator compare = loop->compare;
    if (compare == OP_NONE)
        compare = step > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL;
    *header = (Header){.counter = loop->counter,
                       .declares_counter = loop->declares_counter,
                       .first = loop->first,
                       .condition = build_binary(arena, compare,
                                                 build_variable(arena, loop->counter), loop->limit),
                       .step = loop->step,
                       .body = loop->body};
    return true;
}

static bool read_start(const Stmt *start, Header *header)
{
    if (start->kind == STMT_DECLARE) {
        header->counter = start->as.declare.symbol;
        header->first = start->as.declare.value;
        header->declares_counter = true;
    } else if (start->kind == STMT_ASSIGN && start->as.assign.op == OP_NONE) {
        header->counter = expr_variable(start->as.assign.target);
        header->first = start->as.assign.value;
    }
    return header->counter && header->first;
}

/* i-- and i-- > limit. */
static bool read_stepping_test(Arena *arena, const Expr *test, Header *header)
{
    bool compares = test->kind == EXPR_BINARY && operator_compares(test->as.op);
    const Expr *steps = compares ? expr_strip(test->operands.items[0]) : test;
    if (steps->kind != EXPR_UNARY || steps->as.op != OP_POST_DECREMENT ||
        expr_variable(steps->operands.items[0]) != header->counter)
        return false;
    header->condition =
        build_binary(arena, compares ? test->as.op : OP_NOT_EQUAL, steps->operands.items[0],
                     compares ? test->operands.items[1] : build_integer(arena, 0));
    header->step = build_integer(arena, 1);
    header->steps_down = header->steps_in_test = true;
    return true;
}

static bool read_general(Arena *arena, const While *loop, Header *header)
{
    *header = (Header){.condition = loop->condition, .body = loop->body};
    if (loop->tests_last || !loop->start || !loop->condition ||
        !read_start(stmt_unwrap(loop->start), header))
        return false;
    if (!loop->next)
        return read_stepping_test(arena, expr_strip(loop->condition), header);
    const Stmt *next = stmt_unwrap(loop->next);
    if (next->kind != STMT_ASSIGN || expr_variable(next->as.assign.target) != header->counter)
        return false;
    header->step = next->as.assign.value;
    header->steps_down = next->as.assign.op == OP_SUBTRACT;
    return header->steps_down || next->as.assign.op == OP_ADD;
}

static bool is_regular(const Builder *builder, const Header *header)
{
    int64_t step = 0;
    const Effects body = effects_of_stmt(builder->unit, header->body);
    const Type *type = header->counter->type;
    return type->kind == TYPE_INTEGER && type->size <= 8 && !type->is_volatile &&
           !header->counter->is_indirect && !header->counter->overlay && !body.jump &&
           !symbol_list_has(&body.writes, header->counter) &&
           !affine_loop_of(builder, header->counter) && expr_current_value(header->step, &step) &&
           step != 0 && ABS(step) <= INT32_MAX && affine_is_value(builder, header->step) &&
           affine_is_value(builder, header->first);
}

/* The points of a set with their last dimension moved. */
static isl_set *shift(isl_set *set, int depth, int64_t by)
{
    isl_multi_pw_aff *back = isl_multi_pw_aff_identity_on_domain_space(isl_set_get_space(set));
    back = isl_multi_pw_aff_set_at(back, depth, poly_offset(poly_dimension(set, depth), -by));
    return isl_set_preimage_multi_pw_aff(set, back);
}

/* The values that the counter would take if the loop never ended. */
static isl_set *progression(Builder *builder, ModelLoop *loop, const Expr *first)
{
    Arena *arena = builder->unit->arena;
    isl_set *space = builder->place.domain;
    loop->first = model_keep_value(builder->model, affine_value(builder, first));
    affine_settle(builder);
    const Expr *counter = build_variable(arena, loop->counter);
    isl_set *values = affine_condition(
        builder,
        build_binary(arena, loop->step > 0 ? OP_GREATER_EQUAL : OP_LESS_EQUAL, counter, first));
    isl_set_free(affine_take_wraps(builder));
    if (ABS(loop->step) > 1) {
        isl_pw_aff *gone =
            isl_pw_aff_sub(poly_dimension(space, loop->depth), isl_pw_aff_copy(loop->first));
        gone = isl_pw_aff_mod_val(gone, isl_val_int_from_si(builder->model->isl, ABS(loop->step)));
        values = isl_set_intersect(values, isl_pw_aff_zero_set(gone));
    }
    return isl_set_intersect(values, isl_set_copy(space));
}

/* The values that pass the test, up to the first that does not. */
static isl_set *until_failure(const ModelLoop *loop, isl_set *values, isl_set *passes)
{
    isl_set *failures = isl_set_subtract(isl_set_copy(values), isl_set_copy(passes));
    isl_map *onward = isl_map_universe(isl_space_map_from_set(isl_set_get_space(values)));
    for (int i = 0; i < loop->depth; i++)
        onward = isl_map_equate(onward, isl_dim_in, i, isl_dim_out, i);
    onward = (loop->step > 0 ? isl_map_order_le : isl_map_order_ge)(onward, isl_dim_in, loop->depth,
                                                                    isl_dim_out, loop->depth);
    return isl_set_subtract(isl_set_intersect(values, passes), isl_set_apply(failures, onward));
}

static bool is_monotonic(const ModelLoop *loop, const Expr *test)
{
    if (test->kind != EXPR_BINARY || expr_variable(test->operands.items[0]) != loop->counter ||
        expr_mentions(test->operands.items[1], loop->counter))
        return false;
    return loop->step > 0 ? test->as.op == OP_LESS || test->as.op == OP_LESS_EQUAL
                          : test->as.op == OP_GREATER || test->as.op == OP_GREATER_EQUAL;
}

/* Assumes that the loop ends, by dropping the iterations of those runs that would not. */
static isl_set *finite_part(Builder *builder, const ModelLoop *loop, isl_set *values,
                            isl_set *passes)
{
    isl_set *failures = isl_set_subtract(isl_set_copy(values), isl_set_copy(passes));
    isl_set *ends = isl_set_eliminate(failures, isl_dim_set, (unsigned)loop->depth, 1);
    builder_exclude(builder,
                    isl_set_subtract(isl_set_copy(builder->place.domain), isl_set_copy(ends)));
    return isl_set_intersect(until_failure(loop, values, passes), ends);
}

static isl_set *iterations(Builder *builder, ModelLoop *loop, const Header *header)
{
    isl_set *values = progression(builder, loop, header->first);
    isl_set *passes = affine_condition(builder, header->condition);
    if (affine_may_wrap(builder, loop->counter->type))
        isl_pw_aff_free(
            affine_fit(builder, poly_dimension(values, loop->depth), loop->counter->type));
    isl_set *wraps = affine_take_wraps(builder);
    isl_set *domain = is_monotonic(loop, header->condition)
                          ? isl_set_intersect(values, passes)
                          : finite_part(builder, loop, values, passes);
    domain = isl_set_coalesce(domain);
    isl_set *at_first =
        isl_pw_aff_eq_set(poly_dimension(domain, loop->depth), isl_pw_aff_copy(loop->first));
    isl_set *tested =
        isl_set_union(isl_set_intersect(at_first, isl_set_copy(builder->place.domain)),
                      shift(isl_set_copy(domain), loop->depth, loop->step));
    builder_exclude(builder, isl_set_intersect(wraps, tested));
    if (!header->steps_in_test)
        return domain;
    loop->first =
        model_keep_value(builder->model, poly_offset(isl_pw_aff_copy(loop->first), loop->step));
    domain = shift(domain, loop->depth, loop->step);
    isl_pw_aff_free(affine_fit(builder, poly_dimension(domain, loop->depth), loop->counter->type));
    builder_exclude(builder, isl_set_intersect(affine_take_wraps(builder), isl_set_copy(domain)));
    return domain;
}

ModelLoop *domain_of_loop(Builder *builder, const Stmt *stmt)
{
    NestModel *model = builder->model;
    Arena *arena = builder->unit->arena;
    const Position outside = builder->place;
    Header header = {0};
    bool has_header = stmt->kind == STMT_LOOP ? read_counted(arena, &stmt->as.loop, &header)
                                              : read_general(arena, &stmt->as.repeat, &header);
    int depth = outside.loop ? outside.loop->depth + 1 : 0;
    if (!has_header || depth >= MODEL_MAX_DEPTH)
        return NULL;
    header.first =
        build_convert(arena, header.counter->type, builder_resolve(builder, header.first));
    header.condition = builder_resolve(builder, header.condition);
    if (!is_regular(builder, &header))
        return NULL;
    ModelLoop *loop = ARENA_NEW(model->arena, ModelLoop);
    *loop = (ModelLoop){.stmt = stmt,
                        .body = header.body,
                        .counter = header.counter,
                        .declares_counter = header.declares_counter,
                        .outer = outside.loop,
                        .depth = depth,
                        .is_conditional = outside.is_conditional,
                        .entered = outside.domain};
    builder->place.loop = loop;
    builder->place.stmt = stmt;
    builder->place.domain =
        model_keep_set(model, isl_set_add_dims(isl_set_copy(outside.domain), isl_dim_set, 1));
    if (affine_is_condition(builder, header.condition)) {
        loop->step = affine_pin(builder, header.step) * (header.steps_down ? -1 : 1);
        loop->domain = model_keep_set(model, iterations(builder, loop, &header));
    }
    builder->place = outside;
    return loop->step ? loop : NULL;
}
