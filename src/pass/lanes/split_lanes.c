/* Splits an innermost loop, strip by strip, around what must stay scalar: calls, ordered sums,
 * scatters and random numbers. The rest can then be vectorized. Short loops inside it are unrolled
 * first. rewrite/lanes/lanes.h says why it is legal. */
#include "rewrite/lanes/lanes.h"

enum { WIDTH, BRANCHES, WIDE, STREAMS };

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    return lanes_propose(context, site,
                         (LaneOptions){.width = (int)args->values[WIDTH].integers[0],
                                       .branches = (LaneBranches)args->values[BRANCHES].integers[0],
                                       .is_wide = args->values[WIDE].integers[0],
                                       .streams = (int)args->values[STREAMS].integers[0],
                                       .height = 1});
}

const Pass pass_split_lanes = {
    .name = "split-lanes",
    .summary = "vectorize an innermost loop around its calls, ordered sums and scatters",
    .reach = REACH_EVERY_LOOP,
    .parameters = {{"width", ARGUMENT_INTEGER, "64", 2, 256, NULL, "iterations at a time"},
                   LANES_BRANCHES,
                   LANES_WIDE,
                   {"streams", ARGUMENT_INTEGER, "0", 0, 64, NULL,
                    "also split it so that each part walks at most so many rows of memory; 0 for "
                    "any number"}},
    .before = "for (i = 0; i < n; i++)\n    sum += exp(a[i] / b[i]);",
    .after = "/* for each strip */\nfor (lane = 0; lane < count; lane++)\n"
             "    x[lane] = a[first + lane] / b[first + lane];\n"
             "for (lane = 0; lane < count; lane++)\n    sum += exp(x[lane]);",
    .propose = propose,
};
