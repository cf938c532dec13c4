/* The user's files that whet has patched. */
#ifndef WHET_CLI_MARKED_FILES_H
#define WHET_CLI_MARKED_FILES_H

#include "cli/cli.h"
#include "patch/marks.h"

/* Set for whatever whet starts, so that `whet check` does not stop whet's own builds. */
#define MARKED_INSIDE "WHET_INSIDE"

typedef VECTOR(PatchMarks) MarkedFiles;

/* Those among the operands, where a folder stands for all below it, and none for the current one.
 * Fails if one cannot be read. Damaged marks are among them. */
Status marked_find(Cli *cli, MarkedFiles *files);

/* Fails after reporting any that are damaged. */
Status marked_require_sound(Cli *cli, const MarkedFiles *files);

/* Warns of stale code in some source files and their headers; with none, below the current folder.
 */
void marked_warn(Cli *cli, const StringList *paths);

/* Where a path in a record leads. */
const char *marked_path(Arena *arena, const PatchMarks *marks, const char *relative);

/* Removes the files that were added for a hunk, and what was built from them. */
void marked_remove_added(Cli *cli, const PatchMarks *marks, const Hunk *hunk);

#endif
