/* Inequalities over a contraction's axes, as IL. */
#include "schedule/facets.h"

#include "il/build.h"
#include "il/tidy.h"

#include <isl/constraint.h>
#include <math.h>

typedef struct {
    NestModel *model;
    Facets *facets;
} Reader;

static isl_stat read_facet(isl_constraint *constraint, void *context)
{
    const Reader *reader = context;
    Facet facet = {0};
    bool is_plain = isl_constraint_is_equality(constraint) == isl_bool_false &&
                    isl_constraint_dim(constraint, isl_dim_div) == 0 &&
                    poly_integer(isl_constraint_get_constant_val(constraint), &facet.rest.constant);
    double weight = 1, largest = 1;
    for (int axis = 0; axis < AXES && is_plain; axis++) {
        is_plain = poly_integer(isl_constraint_get_coefficient_val(constraint, isl_dim_set, axis),
                                &facet.scales[axis]);
        weight += fabs((double)facet.scales[axis]);
    }
    isl_space *space = isl_constraint_get_space(constraint);
    for (int i = 0; i < isl_space_dim(space, isl_dim_param) && is_plain; i++) {
        g_autoptr(isl_id) id = isl_space_get_dim_id(space, isl_dim_param, (unsigned)i);
        const Size *size = isl_id_get_user(id);
        Term term = {.atom = size->expr};
        is_plain = poly_integer(isl_constraint_get_coefficient_val(constraint, isl_dim_param, i),
                                &term.scale);
        if (term.scale)
            VECTOR_PUSH(reader->model->arena, &facet.rest.terms, term);
        weight += fabs((double)term.scale);
        largest = MAX(largest, size->magnitude);
    }
    isl_space_free(space);
    isl_constraint_free(constraint);
    reader->facets->magnitude = MAX(reader->facets->magnitude,
                                    weight * weight * largest + fabs((double)facet.rest.constant));
    VECTOR_PUSH(reader->model->arena, &reader->facets->list, facet);
    return is_plain && ABS(facet.scales[AXIS_DEPTH]) <= 1 ? isl_stat_ok : isl_stat_error;
}

static isl_stat read_piece(isl_basic_set *piece, void *reader)
{
    isl_stat status = isl_basic_set_dim(piece, isl_dim_div) == 0
                          ? isl_basic_set_foreach_constraint(piece, read_facet, reader)
                          : isl_stat_error;
    isl_basic_set_free(piece);
    return status;
}

bool facets_read(NestModel *model, isl_set *set, Facets *facets)
{
    g_autoptr(isl_set) owned = isl_set_coalesce(set);
    *facets = (Facets){.arena = model->site.unit->arena};
    return isl_set_n_basic_set(owned) == 1 &&
           isl_set_foreach_basic_set(owned, read_piece, &(Reader){model, facets}) == isl_stat_ok;
}

void facets_widen(Facets *facets, const Type *type)
{
    for (int i = 0; i < facets->list.count; i++)
        for (int j = 0; j < facets->list.items[i].rest.terms.count; j++) {
            Term *term = &facets->list.items[i].rest.terms.items[j];
            term->atom = build_convert(facets->arena, type, term->atom);
        }
}

static const Expr *add_scaled(Arena *arena, const Expr *sum, const Expr *expr, int64_t scale)
{
    return build_sum(arena, sum, build_product(arena, build_integer(arena, scale), expr));
}

/* Adds up the facet's positive terms in sides[1] and its negative ones in sides[0], at the corner
 * of the box where it is least, or greatest. */
static void add_up(const Facets *facets, const Facet *facet, const Box *box, bool is_least,
                   int axes, const Expr **sides)
{
    Arena *arena = facets->arena;
    sides[0] = sides[1] = build_integer(arena, 0);
    for (int axis = 0; axis < axes; axis++) {
        const int64_t scale = facet->scales[axis];
        if (scale)
            sides[scale > 0] =
                add_scaled(arena, sides[scale > 0],
                           (scale > 0) == is_least ? box->low[axis] : box->high[axis], ABS(scale));
    }
    for (int i = 0; i < facet->rest.terms.count; i++) {
        const Term *term = &facet->rest.terms.items[i];
        sides[term->scale > 0] =
            add_scaled(arena, sides[term->scale > 0], term->atom, ABS(term->scale));
    }
}

static bool is_chosen(const Facet *facet, FacetChoice choice)
{
    const int axes = (facet->scales[AXIS_ROW] != 0) + (facet->scales[AXIS_COLUMN] != 0) +
                     (facet->scales[AXIS_DEPTH] != 0);
    return choice == FACETS_ALL ||
           (choice == FACETS_ACROSS ? !facet->scales[AXIS_DEPTH] : axes > 1);
}

const Expr *facets_test(const Facets *facets, FacetChoice choice, const Box *box, bool everywhere)
{
    Arena *arena = facets->arena;
    const Expr *test = NULL;
    for (int i = 0; i < facets->list.count; i++) {
        const Facet *facet = &facets->list.items[i];
        if (!is_chosen(facet, choice))
            continue;
        const Expr *sides[2];
        add_up(facets, facet, box, everywhere, AXES, sides);
        const bool is_strict = facet->rest.constant < 0;
        const Expr *high =
            tidy_sums(arena, build_offset(arena, sides[1], facet->rest.constant + is_strict));
        test = build_and(arena, test,
                         build_binary(arena, is_strict ? OP_LESS : OP_LESS_EQUAL,
                                      tidy_sums(arena, sides[0]), high));
    }
    return test;
}

void facets_narrow(const Facets *facets, const Box *box, bool everywhere, const Expr **from,
                   const Expr **to)
{
    Arena *arena = facets->arena;
    for (int i = 0; i < facets->list.count; i++) {
        const Facet *facet = &facets->list.items[i];
        const Expr *sides[2];
        add_up(facets, facet, box, everywhere, AXIS_DEPTH, sides);
        const Expr *rest =
            build_offset(arena, build_difference(arena, sides[1], sides[0]), facet->rest.constant);
        if (facet->scales[AXIS_DEPTH] > 0)
            *from = build_intrinsic(arena, INTRINSIC_MAX, *from,
                                    tidy_sums(arena, build_unary(arena, OP_NEGATE, rest)));
        if (facet->scales[AXIS_DEPTH] < 0)
            *to = build_intrinsic(arena, INTRINSIC_MIN, *to,
                                  tidy_sums(arena, build_offset(arena, rest, 1)));
    }
}
