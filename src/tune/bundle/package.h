/* A folder's worth of files in one: a compressed tar with a checksum for each. */
#ifndef WHET_TUNE_BUNDLE_PACKAGE_H
#define WHET_TUNE_BUNDLE_PACKAGE_H

#include "base/arena.h"

enum { PACKAGE_MAX_GIB = 16 }; /* unpacked */

typedef struct {
    const char *name; /* in the package */
    const char *path; /* of a file to copy; if NULL, text is used */
    const char *text;
} PackageEntry;

typedef VECTOR(PackageEntry) PackageEntries;

/* Writes all or nothing. Returns a problem. */
const char *package_write(Arena *arena, const char *path, const PackageEntries *entries);

/* The start of one entry, unchecked; NULL if it is not there or the file is no package. */
const char *package_peek(Arena *arena, const char *path, const char *name);

/* Unpacks into an empty folder, and nowhere else. Returns a problem, also for a package that is
 * damaged, or holds anything but plain files below that folder. */
const char *package_unpack(Arena *arena, const char *path, const char *folder);

#endif
