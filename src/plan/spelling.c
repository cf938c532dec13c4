/* Filling in the defaults of strategies. */
#include "plan/spelling.h"

enum { LARGE_CACHE = 1 << 20 };

static void fill_in(GString *text, const char *name, int64_t value)
{
    g_autofree char *digits = g_strdup_printf("%d", (int)value);
    g_string_replace(text, name, digits, 0);
}

const char *spelling_of_helpers(Arena *arena, const Repertoire *repertoire, const char *steps)
{
    GString *text = strategy_helpers(arena, &repertoire->all, steps);
    /* Machines with 64-byte vectors have 32 registers, and the others 16. */
    const bool is_wide = repertoire->context->vector_bytes > 32;
    fill_in(text, "$VECTORS", is_wide ? 4 : 2);
    fill_in(text, "$LEAST_LIVE", is_wide ? 13 : 11);
    fill_in(text, "$MOST_LIVE", is_wide ? 32 : 18);
    return text->str;
}

static int64_t power_of_two_within(int64_t value, int64_t least, int64_t most)
{
    while (least * 2 <= MIN(value, most))
        least *= 2;
    return least;
}

/* Sweeps are cut in time and along the slowest dimensions; rows stay whole unless tuning says so.
 */
static const char *sweep_sizes(Arena *arena, const Traits *traits)
{
    GString *sizes = arena_string(arena);
    const int space = traits->depth - traits->sweep_loops;
    g_string_append_printf(sizes, "whet.power_of_two(\"steps\", 2, 64, %d)", space > 2 ? 4 : 16);
    if (space > 1)
        g_string_append_printf(sizes, ", whet.power_of_two(\"slice\", 2, 128, %d)",
                               space > 2 ? 4 : 8);
    if (space > 2)
        g_string_append(sizes, ",\n           whet.choice(\"band\", { 8, 16, 32, 64, 0 }, 16), 0");
    else
        g_string_append_printf(
            sizes, ",\n           whet.choice(\"row\", { 256, 512, 1024, 2048, 0 }, %d)",
            space > 1 ? 0 : 1024);
    return sizes->str;
}

const char *spelling_of(Arena *arena, const Repertoire *repertoire, const NestStrategy *piece,
                        const Traits *traits)
{
    const int element = traits->element_size;
    GString *text = g_string_append(arena_string(arena), piece->text);
    g_string_replace(text, "$SWEEP_SIZES", sweep_sizes(arena, traits), 0);
    /* A strip's packed rows stay in the first cache. */
    const int64_t depth =
        power_of_two_within(repertoire->caches.first_cache / (INT64_C(16) * element), 64, 256);
    fill_in(text, "$DEPTH", depth);
    /* The packed columns stay in the second, unless that leaves too few to pay for packing rows. */
    const int64_t second = repertoire->caches.second_cache;
    fill_in(text, "$WIDTH",
            power_of_two_within(
                (second >= LARGE_CACHE ? second / 2 : 4 * second) / (depth * element), 64, 4096));
    fill_in(
        text, "$WIDE",
        power_of_two_within(repertoire->caches.first_cache / (INT64_C(2) * 32 * element), 8, 1024));
    fill_in(text, "$HEIGHT", traits->depth);
    return text->str;
}

/* From how many iterations on new code gains even in a single cold call. That takes most where the
 * gain comes from packing, or from tiles in time over loops that already run in vectors. */
static int sure_work(const Traits *traits, int depth)
{
    if (depth < traits->depth && !(traits->has & TRAIT_CHAINED))
        return 1 << 17;
    return depth > 2 ? 1 << 19 : 1 << 13;
}

const char *spelling_of_guard(Arena *arena, const Traits *traits)
{
    static const int usual_work[] = {1, 1, 1 << 10, 1 << 14};
    const int depth = traits->depth - (traits->has & TRAIT_NEIGHBOURS ? traits->sweep_loops : 0);
    if (traits->depth < 2)
        return "nest:try(\"guard\")\n";
    return arena_printf(
        arena,
        "-- Smaller calls run the original. The tuner sets the limit from the calls that it "
        "saves.\n"
        "nest:try(\"guard\", { work = whet.power_of_two(\"least_work\", 1, %d, %d) })\n",
        sure_work(traits, depth), usual_work[MIN(depth, 3)]);
}
