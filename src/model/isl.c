/* Small conveniences over isl. */
#include "model/isl.h"

#include <isl/local_space.h>

isl_pw_aff *poly_dimension(isl_set *space, int index)
{
    return isl_pw_aff_var_on_domain(isl_local_space_from_space(isl_set_get_space(space)),
                                    isl_dim_set, (unsigned)index);
}

isl_pw_aff *poly_constant(isl_set *space, int64_t value)
{
    if (!space)
        return NULL;
    return isl_pw_aff_val_on_domain(isl_set_universe(isl_set_get_space(space)),
                                    isl_val_int_from_si(isl_set_get_ctx(space), value));
}

static isl_val *integer_for(isl_pw_aff *function, int64_t value)
{
    return function ? isl_val_int_from_si(isl_pw_aff_get_ctx(function), value) : NULL;
}

isl_pw_aff *poly_offset(isl_pw_aff *value, int64_t offset)
{
    return isl_pw_aff_add_constant_val(value, integer_for(value, offset));
}

isl_pw_aff *poly_scale(isl_pw_aff *value, int64_t factor)
{
    return isl_pw_aff_scale_val(value, integer_for(value, factor));
}

isl_pw_aff *poly_floor_divide(isl_pw_aff *value, int64_t divisor)
{
    return isl_pw_aff_floor(isl_pw_aff_scale_down_val(value, integer_for(value, divisor)));
}

isl_set *poly_within(isl_pw_aff *value, int64_t least, int64_t most)
{
    isl_set *above = isl_pw_aff_nonneg_set(poly_offset(isl_pw_aff_copy(value), -least));
    return isl_set_intersect(above,
                             isl_pw_aff_nonneg_set(poly_offset(isl_pw_aff_neg(value), most)));
}

bool poly_is_empty(isl_set *set)
{
    g_autoptr(isl_set) owned = set;
    return isl_set_is_empty(owned) == isl_bool_true;
}

bool poly_map_is_empty(isl_map *map)
{
    g_autoptr(isl_map) owned = map;
    return isl_map_is_empty(owned) == isl_bool_true;
}

bool poly_is_subset(isl_set *part, isl_set *whole)
{
    return isl_set_is_subset(part, whole) == isl_bool_true;
}

isl_map *poly_less(isl_pw_aff *a, isl_pw_aff *b)
{
    return isl_pw_aff_lt_map(isl_pw_aff_copy(a), isl_pw_aff_copy(b));
}

isl_map *poly_same(isl_pw_aff *a, isl_pw_aff *b)
{
    return isl_pw_aff_eq_map(isl_pw_aff_copy(a), isl_pw_aff_copy(b));
}

isl_map *poly_greater(isl_pw_aff *a, isl_pw_aff *b)
{
    return isl_pw_aff_gt_map(isl_pw_aff_copy(a), isl_pw_aff_copy(b));
}

bool poly_integer(isl_val *value, int64_t *result)
{
    g_autoptr(isl_val) owned = value;
    if (isl_val_is_int(owned) != isl_bool_true || isl_val_cmp_si(owned, INT64_MAX) > 0 ||
        isl_val_cmp_si(owned, -INT64_MAX) < 0)
        return false;
    *result = isl_val_get_num_si(owned);
    return true;
}

static isl_set *values_of(isl_pw_aff *value)
{
    isl_space *space = isl_pw_aff_get_space(value);
    const bool has_no_input = isl_space_is_set(space) == isl_bool_true;
    isl_space_free(space);
    return isl_set_project_out_all_params(has_no_input ? isl_set_from_pw_aff(value)
                                                       : isl_map_range(isl_map_from_pw_aff(value)));
}

bool poly_greatest(isl_pw_aff *value, int64_t *result)
{
    return poly_integer(isl_set_dim_max_val(values_of(value), 0), result);
}

bool poly_is_fixed(isl_pw_aff *value, int64_t *result)
{
    g_autoptr(isl_set) values = values_of(value);
    int64_t most = 0;
    return poly_integer(isl_set_dim_min_val(isl_set_copy(values), 0), result) &&
           poly_integer(isl_set_dim_max_val(isl_set_copy(values), 0), &most) && most == *result;
}

isl_pw_aff *poly_extreme(isl_set *set, isl_pw_aff *value, bool wants_greatest)
{
    isl_set *values = isl_set_apply(set, isl_map_from_pw_aff(value));
    return isl_pw_aff_coalesce(wants_greatest ? isl_set_dim_max(values, 0)
                                              : isl_set_dim_min(values, 0));
}
