/* isl, with g_autoptr for the types that whet holds. */
#ifndef WHET_MODEL_ISL_H
#define WHET_MODEL_ISL_H

#include <glib.h>
#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/map.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>

/* NOLINTBEGIN: GLib's own macro */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_ast_build, isl_ast_build_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_ast_expr, isl_ast_expr_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_ast_node, isl_ast_node_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_ast_node_list, isl_ast_node_list_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_id, isl_id_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_map, isl_map_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_multi_union_pw_aff, isl_multi_union_pw_aff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_pw_aff, isl_pw_aff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_schedule, isl_schedule_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_schedule_node, isl_schedule_node_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_set, isl_set_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_union_map, isl_union_map_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_union_set, isl_union_set_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_val, isl_val_free)
/* NOLINTEND */

#include <stdbool.h>
#include <stdint.h>

/* In these helpers, as in isl, an argument marked __isl_take is consumed. A question whose answer
 * ran out of budget is answered with false. */

/* Dimension `index` of a set's space, or a constant, as a function on that space. */
isl_pw_aff *poly_dimension(__isl_keep isl_set *space, int index);
isl_pw_aff *poly_constant(__isl_keep isl_set *space, int64_t value);

isl_pw_aff *poly_offset(__isl_take isl_pw_aff *value, int64_t offset);
isl_pw_aff *poly_scale(__isl_take isl_pw_aff *value, int64_t factor);
isl_pw_aff *poly_floor_divide(__isl_take isl_pw_aff *value, int64_t divisor);

/* Where least <= value <= most. */
isl_set *poly_within(__isl_take isl_pw_aff *value, int64_t least, int64_t most);

bool poly_is_empty(__isl_take isl_set *set);
bool poly_map_is_empty(__isl_take isl_map *map);
bool poly_is_subset(__isl_keep isl_set *part, __isl_keep isl_set *whole);

/* The pairs of points at which one function is less than another, or equal to it. */
isl_map *poly_less(__isl_keep isl_pw_aff *a, __isl_keep isl_pw_aff *b);
isl_map *poly_same(__isl_keep isl_pw_aff *a, __isl_keep isl_pw_aff *b);
isl_map *poly_greater(__isl_keep isl_pw_aff *a, __isl_keep isl_pw_aff *b);

/* Whether the value is an integer that fits. */
bool poly_integer(__isl_take isl_val *value, int64_t *result);

/* Whether a function has a greatest value, whatever the parameters. */
bool poly_greatest(__isl_take isl_pw_aff *value, int64_t *result);

/* Whether a function takes one value on a set, whatever the parameters. */
bool poly_is_fixed(__isl_take isl_pw_aff *value, int64_t *result);

/* The least or the greatest value of a function on a set, as a function of the parameters. */
isl_pw_aff *poly_extreme(__isl_take isl_set *set, __isl_take isl_pw_aff *value,
                         bool wants_greatest);

#endif
