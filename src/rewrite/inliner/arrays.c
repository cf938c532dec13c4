/* Arrays that are passed as such, in column-major order. The callee's array is a view of the
 * caller's: each of its dimensions runs along one of the argument's, from some first subscript and
 * with some step. An argument that is an expression is first stored in a new array. */
#include "rewrite/inliner/expanding.h"

#include "base/wordlist.h"
#include "il/polynomial.h"
#include "il/tidy.h"
#include "lang/language.h"
#include "rewrite/sections.h"

enum { MOST_COPIED = 1024 };

typedef struct {
    int at;        /* the argument's dimension */
    Triplet given; /* what the argument covers of it */
    bool is_all;   /* the callee's dimension is the whole of it */
    Dimension own; /* the callee's bounds, in the caller's terms; the extent may be NULL */
} Axis;

typedef struct {
    Expanding *expanding;
    Arena *arena;
    const Symbol *dummy;
    const Expr *whole;
    ExprList subscripts; /* of whole: those that no axis runs along stay */
    VECTOR(Axis) axes;
    bool is_flat; /* all the callee's dimensions run along the first axis, one after the other */
} View;

static bool fail(const View *view, const char *reason)
{
    return expanding_fail(view->expanding, "argument", view->dummy->name, reason);
}

static bool is_literal(const Expr *expr, int64_t wanted)
{
    int64_t value = 0;
    return expr_constant(expr, &value) && value == wanted;
}

static const Type *shaped(Arena *arena, const Type *element, int rank)
{
    return rank ? type_array(arena, element, ARENA_ARRAY(arena, Dimension, rank), rank) : element;
}

static const Expr *range_of(Arena *arena, Triplet parts)
{
    const Expr *absent = build_expr(arena, EXPR_ABSENT, &type_void, NULL, 0);
    const Expr *operands[] = {parts.first ? parts.first : absent, parts.last ? parts.last : absent,
                              parts.step && !is_literal(parts.step, 1) ? parts.step : absent};
    return build_expr(arena, EXPR_RANGE, shaped(arena, &type_int, 1), operands, 3);
}

/* A negative literal is an operation, which sums do not merge. */
static const Expr *folded(Arena *arena, const Expr *expr)
{
    int64_t value = 0;
    return expr && expr_constant(expr, &value) ? build_integer(arena, value) : expr;
}

static const Expr *tidy_extent(Arena *arena, Triplet triplet)
{
    const Expr *extent = tidy_sums(arena, sections_extent(arena, triplet));
    int64_t value = 0;
    return expr_constant(extent, &value) ? build_integer(arena, MAX(value, 0)) : extent;
}

/* A new array with the value of an expression whose shape is fixed; else NULL. */
static const Expr *store_value(View *view, const Expr *argument)
{
    Expanding *expanding = view->expanding;
    Arena *arena = view->arena;
    Operands operands = {0};
    sections_add_operands(expanding->unit, argument, &operands);
    if (operands.obstacle || !operands.arrays.count ||
        symbol_list_has(&expanding->inside.writes, view->dummy))
        return NULL;
    const TripletList shape = sections_triplets(expanding->unit, operands.arrays.items[0]);
    Dimension *dimensions = ARENA_ARRAY(arena, Dimension, shape.count);
    int64_t size = 1, extent = 0;
    for (int i = 0; i < shape.count; i++) {
        dimensions[i] = (Dimension){build_integer(arena, 1), tidy_extent(arena, shape.items[i])};
        if (!expr_current_value(dimensions[i].extent, &extent) || extent < 1 ||
            (size *= MIN(extent, MOST_COPIED + 1)) > MOST_COPIED)
            return NULL;
    }
    const Type *element = expanding_type(expanding, argument->type->element);
    const Symbol *copy =
        symbol_fresh(arena, view->dummy->name, type_array(arena, element, dimensions, shape.count));
    VECTOR_PUSH(arena, &expanding->expansion.items, build_declare(arena, copy, NULL));
    VECTOR_PUSH(arena, &expanding->expansion.items, rewrite_set(arena, copy, argument));
    return build_variable(arena, copy);
}

static bool is_whole(const Expr *expr)
{
    return expr->type->rank &&
           (expr->kind == EXPR_VARIABLE ||
            (expr->kind == EXPR_MEMBER && !expr->operands.items[0]->type->rank));
}

static bool is_part(const Expr *expr)
{
    if (expr->kind != EXPR_ELEMENT || !is_whole(expr->operands.items[0]))
        return false;
    for (int i = 1; i < expr->operands.count; i++)
        if (expr->operands.items[i]->kind != EXPR_RANGE &&
            expr->operands.items[i]->type->kind != TYPE_INTEGER)
            return false;
    return true;
}

static const Expr *steady(const View *view, const Expr *subscript)
{
    if (subscript->kind != EXPR_RANGE)
        return expanding_steady(view->expanding, view->dummy, folded(view->arena, subscript));
    const Expr *parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = steady(view, subscript->operands.items[i]);
    return expr_with_operands(view->arena, subscript, parts);
}

static bool covers_all(const Expr *range)
{
    return range->operands.items[0]->kind == EXPR_ABSENT &&
           range->operands.items[1]->kind == EXPR_ABSENT &&
           range->operands.items[2]->kind == EXPR_ABSENT;
}

/* An element stands for all that follows it. */
static bool find_axes(View *view, const Expr *argument)
{
    Arena *arena = view->arena;
    const bool has_subscripts = argument->kind == EXPR_ELEMENT;
    view->whole = expanding_steady_place(view->expanding, view->dummy,
                                         has_subscripts ? argument->operands.items[0] : argument);
    if (!view->whole)
        return fail(view, "is given something that is not understood");
    Expr *section = build_expr(arena, EXPR_ELEMENT, argument->type, &view->whole, 1);
    for (int i = 0; i < view->whole->type->rank; i++) {
        const Expr *subscript = has_subscripts ? steady(view, argument->operands.items[i + 1])
                                               : range_of(arena, (Triplet){0});
        VECTOR_PUSH(arena, &view->subscripts, subscript);
        if (!argument->type->rank)
            subscript = range_of(arena, (Triplet){.first = subscript});
        VECTOR_PUSH(arena, &section->operands, subscript);
    }
    const TripletList triplets = sections_triplets(view->expanding->unit, section);
    for (int i = 0; i < view->subscripts.count; i++) {
        const Expr *range = section->operands.items[i + 1];
        if (range->kind != EXPR_RANGE)
            continue;
        const Axis axis = {i, triplets.items[view->axes.count], .is_all = covers_all(range)};
        VECTOR_PUSH(arena, &view->axes, axis);
    }
    return true;
}

/* Whether the callee's dimension is as long as the argument's, or with `may_be_less` no longer. */
static bool fits(const View *view, const Axis *axis, bool may_be_less)
{
    const Expr *given = tidy_extent(view->arena, axis->given);
    if (!axis->own.extent)
        return false;
    const Polynomial excess =
        polynomial_of_difference(view->expanding->unit, given, axis->own.extent);
    return !excess.terms.count && (may_be_less ? excess.constant >= 0 : excess.constant == 0);
}

static bool starts_at_bound(const View *view, const Axis *axis)
{
    const Expr *lower = view->whole->type->dimensions[axis->at].lower;
    return lower && polynomial_same(view->expanding->unit, lower, axis->given.first);
}

/* An array of explicit shape takes the argument's elements in their order. */
static bool line_up(View *view, bool is_start)
{
    const int rank = view->dummy->type->rank, given = view->axes.count;
    const Axis *axes = view->axes.items;
    for (int i = 0; i < MIN(rank - 1, given) && given > 1; i++)
        if (!fits(view, &axes[i], false) || (is_start && !starts_at_bound(view, &axes[i])))
            return fail(view, "may have another shape than its argument");
    if (rank < given && !fits(view, &axes[rank - 1], true))
        return fail(view, "may run on into the next column of its argument");
    if (rank > given && given > 1)
        return fail(view, "has more dimensions than its argument");
    view->is_flat = rank > given;
    for (int i = 0; i < given; i++) {
        view->subscripts.items[axes[i].at] = axes[i].given.first;
        view->axes.items[i].is_all &= !view->is_flat && i < rank && fits(view, &axes[i], false);
    }
    view->axes.count = MIN(rank, given);
    return true;
}

static bool shape_view(View *view, bool is_assumed_shape, bool is_start)
{
    const Type *type = view->dummy->type;
    if (is_assumed_shape && (is_start || view->axes.count != type->rank))
        return fail(view, "has another rank than its argument");
    for (int i = 0; i < type->rank; i++) {
        const Dimension own = {
            folded(view->arena, expanding_bound(view->expanding, type->dimensions[i].lower)),
            expanding_bound(view->expanding, type->dimensions[i].extent)};
        if (!own.lower || (!own.extent && !is_assumed_shape && i < type->rank - 1))
            return fail(view, "has bounds that are not known here");
        if (i >= view->axes.count)
            continue;
        Axis *axis = &view->axes.items[i];
        axis->own = own;
        if (is_assumed_shape)
            axis->own.extent = tidy_extent(view->arena, axis->given);
    }
    return is_assumed_shape || line_up(view, is_start);
}

/* The argument's subscript, `done` steps along an axis. */
static const Expr *along(const View *view, const Axis *axis, const Expr *done)
{
    Arena *arena = view->arena;
    return tidy_sums(
        arena, build_sum(arena, build_product(arena, done, axis->given.step), axis->given.first));
}

static const Expr *subscript_for(const View *view, const Axis *axis, const Expr *index)
{
    int64_t shift = 0;
    if (is_literal(axis->given.step, 1) &&
        sections_distance(axis->given.first, axis->own.lower, &shift))
        return folded(view->arena, build_offset(view->arena, index, shift));
    return along(view, axis, build_difference(view->arena, index, axis->own.lower));
}

static const Expr *range_for(const View *view, const Axis *axis, const Expr *range)
{
    Arena *arena = view->arena;
    const Expr *const *parts = range->operands.items;
    Triplet mapped = {.step = parts[2]->kind == EXPR_ABSENT
                                  ? axis->given.step
                                  : build_product(arena, parts[2], axis->given.step)};
    if (parts[0]->kind != EXPR_ABSENT)
        mapped.first = subscript_for(view, axis, parts[0]);
    else if (!axis->is_all)
        mapped.first = axis->given.first;
    if (parts[1]->kind != EXPR_ABSENT)
        mapped.last = subscript_for(view, axis, parts[1]);
    else if (!axis->is_all && axis->own.extent)
        mapped.last = along(view, axis, build_offset(arena, axis->own.extent, -1));
    else if (!axis->is_all)
        fail(view, "has bounds that are not known here");
    return range_of(arena, mapped);
}

static const Expr *flat_subscript(const View *view, const Expr *const *subscripts)
{
    Arena *arena = view->arena;
    const Type *type = view->dummy->type;
    const Expr *done = NULL;
    for (int i = type->rank - 1; i >= 0; i--) {
        const Expr *lower = expanding_bound(view->expanding, type->dimensions[i].lower);
        const Expr *extent = expanding_bound(view->expanding, type->dimensions[i].extent);
        const Expr *own = build_difference(arena, subscripts[i], lower);
        /* The product may be more than an int holds. */
        if (done && !expr_current_value(extent, &(int64_t){0}))
            extent = build_convert(arena, &type_long, extent);
        done = done ? build_sum(arena, own, build_product(arena, done, extent)) : own;
    }
    return along(view, &view->axes.items[0], done);
}

static const Expr *part_of(const View *view, const Expr *const *subscripts, const Type *type)
{
    Arena *arena = view->arena;
    Expr *part = build_expr(arena, EXPR_ELEMENT, type, &view->whole, 1);
    for (int i = 0; i < view->subscripts.count; i++)
        VECTOR_PUSH(arena, &part->operands, view->subscripts.items[i]);
    for (int i = 0; i < view->dummy->type->rank; i++)
        if (subscripts[i]->type->kind != TYPE_INTEGER &&
            (view->is_flat || subscripts[i]->kind != EXPR_RANGE)) {
            fail(view, "is used in a section that its argument does not have");
            return part;
        }
    for (int i = 0; i < view->axes.count; i++) {
        const Axis *axis = &view->axes.items[i];
        part->operands.items[axis->at + 1] = view->is_flat ? flat_subscript(view, subscripts)
                                             : subscripts[i]->kind == EXPR_RANGE
                                                 ? range_for(view, axis, subscripts[i])
                                                 : subscript_for(view, axis, subscripts[i]);
    }
    return part;
}

static const Expr *all_of(const View *view)
{
    Arena *arena = view->arena;
    const int rank = view->dummy->type->rank;
    const Expr **ranges = ARENA_ARRAY(arena, const Expr *, rank);
    for (int i = 0; i < rank; i++)
        ranges[i] = range_of(arena, (Triplet){0});
    return part_of(view, ranges, shaped(arena, view->whole->type->element, rank));
}

/* An empty dimension starts at 1. */
static const Expr *answer(const View *view, const Expr *inquiry)
{
    Arena *arena = view->arena;
    const Axis *axis =
        view->is_flat ? NULL : &view->axes.items[inquiry->operands.items[1]->as.integer];
    const bool asks_extent = inquiry->as.intrinsic == INTRINSIC_EXTENT;
    if (axis && !asks_extent && is_literal(axis->own.lower, 1))
        return build_convert(arena, inquiry->type, axis->own.lower);
    if (!axis || !axis->own.extent) {
        fail(view, "has bounds that are not known here");
        return inquiry;
    }
    const Expr *zero = build_integer(arena, 0), *extent = axis->own.extent;
    int64_t size = 0;
    const bool has_elements = expr_constant(extent, &size) && size > 0;
    if (!has_elements)
        extent = axis->is_all ? build_intrinsic(arena, INTRINSIC_EXTENT, view->whole,
                                                build_integer(arena, axis->at))
                              : build_intrinsic(arena, INTRINSIC_MAX, extent, zero);
    const Expr *lower =
        has_elements ? axis->own.lower
                     : build_conditional(arena, build_binary(arena, OP_GREATER, extent, zero),
                                         axis->own.lower, build_integer(arena, 1));
    return build_convert(arena, inquiry->type, asks_extent ? extent : lower);
}

/* What an array's bounds and storage are shows in some intrinsic functions, and to a routine that
 * is given an element for an array. */
static void check_call(const View *view, const Expr *call)
{
    const Symbol *callee = expr_variable(call->operands.items[0]);
    g_autofree char *name = g_ascii_strdown(callee ? callee->name : "", -1);
    const bool inquires = wordlist_has("lbound ubound is_contiguous loc associated", name);
    const CallEffects effects = call_effects(view->expanding->unit, call);
    for (int i = 1; i < call->operands.count; i++) {
        const Expr *operand = call->operands.items[i];
        if (expr_root(operand) == view->dummy &&
            (inquires || (!operand->type->rank && !call_takes_value(&effects, i))))
            fail(view, "is passed on in a way that depends on its storage");
    }
}

static const Expr *redirect(const Expr *expr, void *context)
{
    const View *view = context;
    Arena *arena = view->arena;
    if (expr->kind == EXPR_VARIABLE)
        return expr->as.symbol == view->dummy ? all_of(view) : NULL;
    if (expr->kind == EXPR_CALL)
        check_call(view, expr);
    const Expr *first = expr->operands.count ? expr->operands.items[0] : NULL;
    if (!first || expr_variable(first) != view->dummy)
        return NULL;
    if (expr->kind == EXPR_MEMBER)
        fail(view, "is used for a component of all its elements");
    if (expr->kind == EXPR_INTRINSIC &&
        (expr->as.intrinsic == INTRINSIC_LOWER_BOUND || expr->as.intrinsic == INTRINSIC_EXTENT))
        return answer(view, expr);
    if (expr->kind != EXPR_ELEMENT)
        return NULL;
    const Expr **subscripts = ARENA_ARRAY(arena, const Expr *, expr->operands.count);
    for (int i = 1; i < expr->operands.count; i++)
        subscripts[i - 1] = expr_map(arena, expr->operands.items[i], redirect, context);
    return part_of(view, subscripts, expr->type);
}

void expanding_bind_array(Expanding *expanding, int position, const Expr *argument)
{
    Arena *arena = expanding->arena;
    const Body *origin = &expanding->callee->origin;
    const Symbol *as_read = origin->routine->parameters.items[position];
    View view = {expanding, arena, .dummy = expanding->callee->routine.parameters.items[position]};
    const Type *cell = argument->type->rank ? argument->type->element : argument->type;
    if (!type_equal(view.dummy->type->element, cell) || cell->kind == TYPE_TEXT) {
        fail(&view, "has another type than its argument");
        return;
    }
    if (!is_whole(argument) && !is_part(argument))
        argument = argument->type->rank ? store_value(&view, argument) : NULL;
    if (!argument) {
        fail(&view, "is given neither an array, nor a section, nor a value of a fixed shape");
    } else if (language_is_allocatable(origin->unit, build_variable(arena, as_read))) {
        const Expr *whole = expanding_steady_place(expanding, view.dummy, argument);
        if (whole && is_whole(whole))
            expanding->body = stmt_substitute(arena, expanding->body, view.dummy, whole);
        else
            fail(&view, "is allocatable, and its argument is not");
    } else if (find_axes(&view, argument) &&
               shape_view(&view, origin->unit->language->is_assumed_shape(as_read),
                          !argument->type->rank)) {
        expanding->body = stmt_map_exprs(arena, expanding->body, redirect, &view);
    }
}
