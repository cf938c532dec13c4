/* Bundles: a program with its recipe and captured calls in one file, to be tuned elsewhere. */
#ifndef WHET_TUNE_BUNDLE_BUNDLE_H
#define WHET_TUNE_BUNDLE_BUNDLE_H

#include "project/project.h"
#include "recipe/recipe.h"

#define BUNDLE_SUFFIX ".whet"

/* Both are ProjectFile's paths. */
typedef struct {
    const char *path;
    const char *includer; /* of a header, the source that it is read with; may be NULL */
} BundleFile;

typedef struct {
    ProjectSpec spec; /* its paths start at the tree */
    bool may_reassociate, has_fast_math;
    const Source *recipe;
    VECTOR(BundleFile) hot; /* the files in which the recipe looks for its nests */
    const char *captured;   /* TuneOptions' */
    const char *tree;       /* once opened: the folder that the program is in */
} Bundle;

/* As format_check_older. */
const char *bundle_check_older(Arena *arena, const char *path);

/* `files` are gather_files'. Returns a problem. */
const char *bundle_write(Arena *arena, const Bundle *bundle, const StringList *files,
                         const char *path);

/* Unpacks into a folder that lasts as long as the arena. Returns a problem. */
const char *bundle_open(Arena *arena, const char *path, Bundle *bundle);

#endif
