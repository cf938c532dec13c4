/* An event profile for people and for programs. */
#ifndef WHET_REPORT_EVENTS_EVENTS_H
#define WHET_REPORT_EVENTS_EVENTS_H

#include "base/json.h"
#include "profile/events/catalog.h"
#include "profile/events/regions.h"

#include <stdio.h>

/* A timeline, the regions, the marks and the totals. */
void events_print(Arena *arena, const EventProfile *profile, FILE *stream);

json_t *events_json(const EventProfile *profile);

/* A row a bin. */
const char *events_csv(Arena *arena, const EventProfile *profile);

/* In the Trace Event format, which Perfetto opens. */
const char *events_trace(Arena *arena, const EventProfile *profile);

/* The series one above another, over shaded regions. */
const char *events_svg(Arena *arena, const EventProfile *profile);

/* That picture with the regions, the marks and the totals, as HTML. */
const char *events_page(Arena *arena, const EventProfile *profile);

/* What --list shows. */
void events_print_offer(const Events *events, bool has_hardware, FILE *stream);
json_t *events_offer_json(const Events *events, bool has_hardware);

/* The series averaged into `count` points, or into one a bin if the bins are fewer. */
typedef VECTOR(Stretch) Stretches;
Stretches events_points(Arena *arena, const Recording *recording, int count);

/* In time order. */
typedef VECTOR(const Region *) Regions;
Regions events_longest_regions(Arena *arena, const EventProfile *profile, int most);

/* The kinds that occur, the longest in all first. */
typedef struct {
    const char *kind;
    double ms;
} KindTime;
typedef VECTOR(KindTime) KindTimes;
KindTimes events_kinds(Arena *arena, const EventProfile *profile);

/* A built-in kind's place in a list of EVENTS_BUILT_IN_KINDS. Users' own follow in their order. */
enum { EVENTS_BUILT_IN_KINDS = 8 };
int events_kind_number(const KindTimes *kinds, const char *kind);

/* Valid UTF-8 without control characters, which neither XML nor a terminal can show. */
const char *events_printable(Arena *arena, const char *text);

#endif
