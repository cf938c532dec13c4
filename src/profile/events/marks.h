/* Spans that a program marks by appending lines to the file that WHET_MARKS names:
 *
 *     begin 1798231352.123456 solve
 *     end 1798231352.654321 solve
 *
 * The time is in seconds since 1970, the one clock that every language can read. */
#ifndef WHET_PROFILE_EVENTS_MARKS_H
#define WHET_PROFILE_EVENTS_MARKS_H

#include "profile/events/recording.h"

enum { MOST_MARKS = 10000 };

/* Adds the file's spans to a finished recording, which began at that many seconds since 1970. */
void marks_read(Recording *recording, const char *path, double start);

/* The source that writes marks from c, fortran, octave or matlab; NULL for another language. */
const char *marks_source(const char *language);

#endif
