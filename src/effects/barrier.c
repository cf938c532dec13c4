/* Follows a call down to the routine or the statement that whet cannot see through. */
#include "effects/barrier.h"

#include "effects/effects.h"

enum { DEEPEST = 6 };

const char *barrier_library_action(const Unit *unit, const Expr *call)
{
    static const struct {
        LibraryFamily family;
        const char *action;
    } actions[] = {
        {LIBRARY_STREAM, "does input or output, so its calls must stay in order"},
        {LIBRARY_EXIT, "may not return, so nothing may move across it"},
        {LIBRARY_ALLOCATOR, "allocates or frees memory"},
        {LIBRARY_RANDOM, "advances a random-number generator, so its calls must stay in order"},
        {LIBRARY_CLOCK, "reads a clock"},
        {LIBRARY_SORT, "rearranges an array and calls back into the program"},
    };
    const Symbol *callee = expr_variable(call->operands.items[0]);
    if (!callee || callee->kind != SYMBOL_ROUTINE || program_bodies(unit, callee).count > 0)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        if (library_is_named(call, actions[i].family))
            return actions[i].action;
    return NULL;
}

static const char *place(Arena *arena, Span span)
{
    return span.source ? arena_printf(arena, " at %s:%d", span.source->path, span_line(span)) : "";
}

static const char *describe_call(const Unit *unit, const Expr *call, int depth);

/* NULL if no one statement is to blame. */
static const char *describe_body(Arena *arena, Body body, int depth)
{
    Unit unit = *body.unit;
    unit.arena = arena;
    const Effects effects = effects_of_stmt(&unit, body.routine->body);
    const Expr *inner = effects.unknown_call;
    if (effects.opaque)
        return arena_printf(arena, "may have side effects: it holds %s%s",
                            effects.opaque->as.opaque.form, place(arena, effects.opaque->span));
    if (effects.volatile_access)
        return arena_printf(arena, "accesses the volatile or thread-private '%s'%s",
                            expr_describe(arena, effects.volatile_access),
                            place(arena, effects.volatile_access->span));
    if (inner && inner->kind == EXPR_OPAQUE)
        return arena_printf(arena, "may have side effects: it holds %s%s", inner->as.opaque.form,
                            place(arena, inner->span));
    if (!inner || inner->kind != EXPR_CALL || depth == DEEPEST)
        return NULL;
    return arena_printf(arena, "calls '%s'%s, which %s",
                        expr_describe(arena, inner->operands.items[0]), place(arena, inner->span),
                        describe_call(&unit, inner, depth + 1));
}

static const char *describe_call(const Unit *unit, const Expr *call, int depth)
{
    const Symbol *callee = expr_variable(call->operands.items[0]);
    if (!callee || callee->kind != SYMBOL_ROUTINE)
        return "may have side effects: the routine that it runs is chosen at run time";
    const char *action = barrier_library_action(unit, call);
    const BodyList bodies = program_bodies(unit, callee);
    for (int i = 0; !action && i < bodies.count; i++)
        action = describe_body(unit->arena, bodies.items[i], depth);
    if (action)
        return action;
    if (callee->is_replaceable)
        return "may have side effects: another build may give it another body";
    if (callee->is_library)
        return "may have side effects: it is a library routine that whet does not know";
    return bodies.count > 0 ? "may have side effects: whet cannot follow what it does with its "
                              "arguments and local objects"
                            : "may have side effects: whet has no body for it that it can follow";
}

const Refusal *barrier_refusal(const Unit *unit, const Expr *call)
{
    Arena *arena = unit->arena;
    if (call->kind != EXPR_CALL)
        return refusal_new(arena, call->span, "call", "'%s' is %s", expr_describe(arena, call),
                           call->kind == EXPR_OPAQUE ? call->as.opaque.form : "not understood");
    Unit scratch = *unit;
    scratch.arena = arena_new();
    const Refusal *refusal = refusal_new(arena, call->span, "call", "the call to '%s' %s",
                                         expr_describe(arena, call->operands.items[0]),
                                         describe_call(&scratch, call, 0));
    arena_free(scratch.arena);
    return refusal;
}
