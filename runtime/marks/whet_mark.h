/* Marks spans for `whet events`, from C or C++. Outside whet the calls do nothing.
 *
 *     whet_mark_begin("solve");
 *     ...
 *     whet_mark_end("solve");
 */
#ifndef WHET_MARK_H
#define WHET_MARK_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

static inline void whet_mark(const char *edge, const char *name)
{
    const char *path = getenv("WHET_MARKS");
    FILE *marks = path ? fopen(path, "a") : NULL;
    if (marks) {
        struct timeval now;
        gettimeofday(&now, NULL);
        fprintf(marks, "%s %ld.%06ld %.200s\n", edge, (long)now.tv_sec, (long)now.tv_usec, name);
        fclose(marks);
    }
}

static inline void whet_mark_begin(const char *name)
{
    whet_mark("begin", name);
}

static inline void whet_mark_end(const char *name)
{
    whet_mark("end", name);
}

#endif
