/* What the pictures of an event profile share. */
#include "report/events/events.h"

#include <stdlib.h>
#include <string.h>

Stretches events_points(Arena *arena, const Recording *recording, int count)
{
    int64_t bins = recording_bin_count(recording);
    count = (int)MIN(count, bins);
    Stretches points = {ARENA_ARRAY(arena, Stretch, count), count, count};
    for (int i = 0; i < count; i++)
        points.items[i] =
            recording_stretch(recording, (int)(bins * i / count), (int)(bins * (i + 1) / count));
    return points;
}

static int compare_times(const void *left, const void *right)
{
    const KindTime *a = left;
    const KindTime *b = right;
    return a->ms == b->ms ? strcmp(a->kind, b->kind) : (a->ms < b->ms) - (a->ms > b->ms);
}

KindTimes events_kinds(Arena *arena, const EventProfile *profile)
{
    KindTimes kinds = {0};
    for (int i = 0; i < profile->regions.count; i++) {
        const Region *region = &profile->regions.items[i];
        int at = 0;
        while (at < kinds.count && strcmp(kinds.items[at].kind, region->kind) != 0)
            at++;
        if (at == kinds.count)
            VECTOR_PUSH(arena, &kinds, (KindTime){region->kind, 0});
        kinds.items[at].ms += region->end_ms - region->start_ms;
    }
    if (kinds.count > 0)
        qsort(kinds.items, (size_t)kinds.count, sizeof(KindTime), compare_times);
    return kinds;
}

static int compare_falling(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a < b) - (a > b);
}

/* The length below which a region is not among the longest. */
static double shortest_shown(Arena *arena, const EventProfile *profile, int most)
{
    int count = profile->regions.count;
    if (count <= most)
        return 0;
    double *lengths = ARENA_ARRAY(arena, double, count);
    for (int i = 0; i < count; i++)
        lengths[i] = profile->regions.items[i].end_ms - profile->regions.items[i].start_ms;
    qsort(lengths, (size_t)count, sizeof(double), compare_falling);
    return lengths[most - 1];
}

Regions events_longest_regions(Arena *arena, const EventProfile *profile, int most)
{
    Regions regions = {0};
    double shortest = shortest_shown(arena, profile, most);
    int ties = most;
    for (int i = 0; i < profile->regions.count; i++)
        ties -= profile->regions.items[i].end_ms - profile->regions.items[i].start_ms > shortest;
    for (int i = 0; i < profile->regions.count; i++) {
        const Region *region = &profile->regions.items[i];
        const double length = region->end_ms - region->start_ms;
        if (length > shortest || (length == shortest && ties-- > 0))
            VECTOR_PUSH(arena, &regions, region);
    }
    return regions;
}

static int built_in_number(const char *kind)
{
    static const char *const names[EVENTS_BUILT_IN_KINDS] = {
        "copy", "store", "allocate", "scalar", "vector", "control", "wait", "other"};
    for (int i = 0; i < EVENTS_BUILT_IN_KINDS; i++)
        if (strcmp(names[i], kind) == 0)
            return i;
    return -1;
}

int events_kind_number(const KindTimes *kinds, const char *kind)
{
    int number = built_in_number(kind);
    if (number >= 0)
        return number;
    number = EVENTS_BUILT_IN_KINDS;
    for (int i = 0; i < kinds->count && strcmp(kinds->items[i].kind, kind) != 0; i++)
        number += built_in_number(kinds->items[i].kind) < 0;
    return number;
}

const char *events_printable(Arena *arena, const char *text)
{
    char *copy = arena_defer(arena, g_utf8_make_valid(text, -1), g_free);
    for (char *at = copy; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return copy;
}
