/* Outer-loop vectorization: runs neighbouring iterations of a loop in vector lanes, through the
 * loops inside it. That gains where an inner loop is a sum or a recurrence, which cannot be
 * vectorized without changing its result. rewrite/lanes/lanes.h says why it is legal. */
#include "rewrite/lanes/lanes.h"

enum { WIDTH, BRANCHES, WIDE, HEIGHT, THREADS };

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    return lanes_propose(context, site,
                         (LaneOptions){.width = (int)args->values[WIDTH].integers[0],
                                       .branches = (LaneBranches)args->values[BRANCHES].integers[0],
                                       .is_wide = args->values[WIDE].integers[0],
                                       .uses_threads = args->values[THREADS].integers[0],
                                       .height = (int)args->values[HEIGHT].integers[0]});
}

const Pass pass_outer_lanes = {
    .name = "outer-lanes",
    .summary = "run an outer loop's iterations in vector lanes, each in its own order",
    .reach = REACH_EVERY_LOOP,
    .parameters = {{"width", ARGUMENT_INTEGER, "32", 2, 128, NULL, "iterations at a time"},
                   LANES_BRANCHES,
                   LANES_WIDE,
                   {"height", ARGUMENT_INTEGER, "2", 2, 6, NULL,
                    "take the innermost loop from which loops nest at least this deep"},
                   {"threads", ARGUMENT_SWITCH, "false", 0, 0, NULL,
                    "also share the strips among OpenMP threads"}},
    .before = "for (i = 0; i < n; i++) {\n    s = 0;\n    for (j = 0; j < m; j++)\n"
              "        s += a[j][i];\n    b[i] = s;\n}",
    .after = "/* for each strip of 32, and then the old loop for the rest */\n"
             "for (lane = 0; lane < 32; lane++)\n    s_lanes[lane] = 0;\n"
             "for (j = 0; j < m; j++)\n    for (lane = 0; lane < 32; lane++)\n"
             "        s_lanes[lane] += a[j][first + lane];\n"
             "for (lane = 0; lane < 32; lane++)\n    b[first + lane] = s_lanes[lane];",
    .propose = propose,
};
