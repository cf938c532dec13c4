/* The planner's strategies. They speak of traits and passes, never of particular programs. */
#include "plan/strategy.h"

#include <stddef.h>

#define SEPARATE                                                                                   \
    "nest:try(\"expand\")\n"                                                                       \
    "nest:try(\"distribute\")\n"

#define KERNEL(depth, width)                                                                       \
    "local kernel = {\n"                                                                           \
    "  rows = whet.choice(\"rows\", { 3, 4, 5, 6, 8, 12 }, 6),\n"                                  \
    "  vectors = whet.integer(\"vectors\", 1, 4, 2),\n"                                            \
    "  depth = " depth ",\n"                                                                       \
    "  width = " width ",\n"                                                                       \
    "}\n"                                                                                          \
    "-- The tile, one row of operands and a broadcast must about fit the registers.\n"             \
    "local live = kernel.rows * kernel.vectors + kernel.vectors + 1\n"                             \
    "whet.require(live >= $LEAST_LIVE and live <= $MOST_LIVE)\n"

#define BLOCK_DEPTH "whet.choice(\"depth\", { 64, 96, 128, 192, 256, 384, 512 }, $DEPTH)"
#define BLOCK_WIDTH "whet.power_of_two(\"width\", 64, 4096, $WIDTH)"

#define JAM(name, most, usual)                                                                     \
    "nest:apply(\"unroll-jam\", { height = 2, finish = true, factor = whet.choice(\"" name         \
    "\", { 2, 3, 4, 6, " most " }, " usual ") })\n"

#define MAYBE_JAM                                                                                  \
    "local together = whet.choice(\"together\", { 1, 2, 4, 8 }, 1)\n"                              \
    "if together > 1 then nest:try(\"unroll-jam\", { height = 2, finish = true, factor = "         \
    "together }) end\n"

#define FINISH                                                                                     \
    "|nest:try(\"parallelize\")\n"                                                                 \
    "nest:try(\"scalar-replace\")\n"                                                               \
    "if whet.switch(\"simd\", true) then nest:try(\"vectorize\") end\n"

#define UNTIE                                                                                      \
    "for _, pass in ipairs({ \"wraparound\", \"unswitch\", \"split\", \"rename\", "                \
    "\"split-nodes\",\n"                                                                           \
    "                        \"reorder\", \"reduction\" }) do\n"                                   \
    "  nest:try(pass)\n"                                                                           \
    "end\n"

const Strategy strategies[] = {
    {"blocks", "Cut a factorization or a solve into tiles, most of which are plain products.",
     TRAIT_DEEP,
     SEPARATE KERNEL("256",
                     "1024") "nest:try(\"register-tile\", kernel)\n"
                             "nest:apply(\"tile\", {\n"
                             "  size = whet.choice(\"block\", { 24, 48, 72, 96, 144, 192 }, 48),\n"
                             "  points = whet.choice(\"points\", { \"best\", \"source\", "
                             "\"first\", \"second\" }),\n"
                             "  separate = \"free\",\n"
                             "|  wavefront = true,\n"
                             "})\n"
                             "|nest:try(\"parallelize\")\n"
                             "nest:apply(\"register-tile\", kernel)\n"
                             "if whet.switch(\"simd\", true) then nest:try(\"vectorize\") end\n"},
    {"registers", "Run the products from packed operands, with a tile of results in registers.",
     TRAIT_DEEP,
     SEPARATE KERNEL(BLOCK_DEPTH, BLOCK_WIDTH) "nest:apply(\"register-tile\", kernel)\n"
                                               "nest:try(\"interchange\")\n"
                                               "|nest:try(\"parallelize\")\n"},
    {"wave", "Overlap the recurrences of several rows, each a few steps behind the one above.",
     TRAIT_NESTED | TRAIT_CHAINED | TRAIT_NEIGHBOURS,
     "nest:apply(\"unroll-jam\", {\n"
     "  height = 2,\n"
     "  factor = whet.choice(\"rows_at_once\", { 2, 3, 4, 6, 8, 12 }, 6),\n"
     "  skew = whet.integer(\"lag\", 1, 4, 2),\n"
     "})\n"},
    {"sweeps", "Take several sweeps over one slice of the arrays while it is in the cache.",
     TRAIT_SWEEPS | TRAIT_NEIGHBOURS,
     "nest:apply(\"tile\", {\n"
     "  size = { $SWEEP_SIZES },\n"
     "|  wavefront = true,\n"
     "})\n" MAYBE_JAM FINISH},
    {"jam", "Walk memory in order, several rows at once, to share loads and overlap sums.",
     TRAIT_NESTED,
     "nest:try(\"expand\")\n"
     "if whet.switch(\"apart\", true) then nest:try(\"distribute\", { keep = \"bodies\" }) end\n"
     "nest:try(\"interchange\", { goal = \"stride\" })\n" JAM("jam", "8, 12, 16", "4") FINISH},
    {"order", "Put innermost a loop that walks memory in order and can use vectors.", TRAIT_NESTED,
     SEPARATE "nest:apply(\"interchange\")\n" MAYBE_JAM FINISH},
    {"fuse", "Make one pass over the arrays instead of several.", TRAIT_SEVERAL,
     "nest:try(\"interchange\", { goal = \"stride\" })\n"
     "nest:apply(\"fuse\", { levels = whet.integer(\"levels\", 1, 3, 3) })\n" MAYBE_JAM FINISH},
    {"tiles", "Work in blocks that fit the cache.", TRAIT_NESTED | TRAIT_STRIDED,
     "nest:try(\"expand\")\n"
     "nest:apply(\"tile\", {\n"
     "  size = { whet.power_of_two(\"tall\", 4, 256, 32), whet.power_of_two(\"wide\", 8, 1024, "
     "$WIDE) },\n"
     "  points = whet.choice(\"inside\", { \"best\", \"source\" }),\n"
     "})\n" FINISH},
    {"packed", "Copy a matrix that is read across its layout.", TRAIT_DEEP | TRAIT_STRIDED,
     "nest:apply(\"pack\")\n" MAYBE_JAM FINISH},
    {"lanes", "Keep the loops, but prove them safe for vectors.", 0,
     "|nest:try(\"parallelize\")\n"
     "nest:try(\"scalar-replace\")\n"
     "nest:apply(\"vectorize\")\n"},
    {"untie", "Break the dependences that keep the loops from using vectors.", 0,
     UNTIE "|nest:try(\"parallelize\")\n"
           "nest:apply(\"vectorize\")\n"},
    {"apart", "Give the statements that can use vectors loops of their own.", 0,
     UNTIE "nest:try(\"expand\")\n"
           "nest:apply(\"distribute\")\n"
           "nest:try(\"interchange\")\n"
           "|nest:try(\"parallelize\")\n"
           "nest:apply(\"vectorize\")\n"},
    {"streams", "Split the innermost loops by statement, so that each walks few arrays.",
     TRAIT_NESTED, "nest:apply(\"distribute\", { keep = \"outer\" })\n" FINISH},
    {"mask", "Compute both sides of a branch in vectors.", TRAIT_BRANCHY,
     UNTIE "nest:apply(\"mask\", { size = whet.power_of_two(\"strip\", 64, 256, 128) })\n"},
    {"carry", "Keep a recurrence in registers.", TRAIT_CHAINED,
     "nest:apply(\"recurrence\")\n"
     "nest:try(\"scalar-replace\")\n"
     "nest:try(\"hoist\")\n"},
    {"gather", "Ask early for the elements behind an index array.", TRAIT_INDIRECT,
     "nest:apply(\"prefetch\", { distance = whet.power_of_two(\"ahead\", 8, 64, 16) })\n"
     "|nest:try(\"parallelize\")\n"},
    {"threads", "Share the outermost independent loop among threads.", 0,
     "|nest:apply(\"parallelize\")\n"},
    {0},
};

const char *const strategy_preparations[] = {
    "\"inline\"", "\"structure\"",  "\"normalize\", { steps = false }",
    "\"reroll\"", "\"specialize\"", "\"induction\"",
    NULL,
};
