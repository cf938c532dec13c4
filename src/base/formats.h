/* The versions of the files that whet stores, and recognizing a file of a newer version. */
#ifndef WHET_BASE_FORMATS_H
#define WHET_BASE_FORMATS_H

#include "base/arena.h"

#define RESULT_VERSION 1
#define RECIPE_VERSION 1 /* as in recipe/lua/start.lua */
#define PROJECT_VERSION 1
#define PATHS_VERSION 1
#define FEEDBACK_VERSION 1
#define MODEL_VERSION 1
#define RECORDING_VERSION 2
#define LEDGER_VERSION 1
#define STORE_VERSION 1
#define BUNDLE_VERSION 2
#define MARKS_VERSION 1 /* of the comments in a patched file */

/* NULL, or the message that a newer whet wrote the file, which must then not be replaced. It goes
 * by the content. Stores and bundles are left to their own modules. */
const char *format_check_older(Arena *arena, const char *path);

/* That message, if `version` is above `known`. */
const char *format_refuse_newer(Arena *arena, const char *path, gint64 version, int known);

#endif
