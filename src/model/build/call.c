/* The accesses that a call makes, from the callee's summary. None of them is certain to happen. */
#include "effects/effects.h"
#include "il/build.h"
#include "model/build/builder.h"

static void add_counter(Builder *builder, const Symbol *counter)
{
    access_add_target(builder, build_variable(builder->unit->arena, counter));
}

void call_find_targets(Builder *builder, const Expr *call)
{
    const TouchList touches = call_effects(builder->unit, call).does.touches;
    if (touches.count)
        add_counter(builder, &summary_any_index);
    for (int i = 0; i < touches.count; i++) {
        const Touch *touch = &touches.items[i];
        if (touch->is_write && touch->lvalue)
            access_add_target(builder, touch->lvalue);
        for (int k = 0; k < touch->loops.count; k++)
            add_counter(builder, touch->loops.items[k]->as.loop.counter);
    }
}

static void add_touch(Builder *builder, const Touch *touch)
{
    const Expr *call = touch->call;
    const char *name = expr_describe(builder->unit->arena, call->operands.items[0]);
    const Position place = builder->place;
    builder->place.is_certain = false;
    for (int i = 0; i < touch->loops.count; i++)
        access_enter_range(builder, touch->loops.items[i]);
    if (!touch->lvalue || touch->type->kind == TYPE_UNKNOWN || !access_add_touch(builder, touch))
        builder_refuse(builder, call->span, "call",
                       "the call to '%s' %s memory through a pointer that whet cannot follow", name,
                       touch->is_write ? "writes" : "reads");
    builder->place = place;
}

void call_add_accesses(Builder *builder, const Expr *call)
{
    const CallEffects effects = call_effects(builder->unit, call);
    const TouchList *touches = &effects.does.touches;
    const char *name = expr_describe(builder->unit->arena, call->operands.items[0]);
    if (effects.does.reads_anything || effects.does.barrier)
        builder_refuse(builder, call->span, "call",
                       "the call to '%s' writes nothing, but may read memory that the nest writes",
                       name);
    else if (touches->count && (!builder->takes_calls || !builder->place.statement))
        builder_refuse(builder, call->span, "call",
                       "the call to '%s' makes accesses that this pass cannot rewrite; inline it",
                       name);
    for (int i = 0; i < call->operands.count; i++) {
        const Expr *operand = call->operands.items[i];
        const bool is_place = !call_takes_value(&effects, i) && expr_root(operand);
        (is_place ? access_read_path : access_add_reads)(builder, operand);
    }
    /* A call may read what it then writes, and nothing tells in which order. */
    for (int writes = 0; writes < 2; writes++)
        for (int i = 0; i < touches->count && !builder->model->refusal; i++)
            if (touches->items[i].is_write == writes)
                add_touch(builder, &touches->items[i]);
}
