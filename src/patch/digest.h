/* Digests of what tuned code was made from. They are of tokens, so layout and comments do not
 * count, and no compiler is needed to compute them. Their definition is a part of the format. */
#ifndef WHET_PATCH_DIGEST_H
#define WHET_PATCH_DIGEST_H

#include "patch/marks.h"

/* Files that have been scanned, each with whet's changes taken out. */
typedef struct Library Library;

Library *digest_library(Arena *arena);

const char *digest_of_text(Arena *arena, const char *text);

/* Of the code that whet wrote for the hunk. */
const char *digest_of_tuned(Arena *arena, const PatchMarks *marks, const Hunk *hunk);

/* Of its plain code, which must be in the text. */
const char *digest_of_plain(Arena *arena, const PatchMarks *marks, const Hunk *hunk);

/* Fills in a record's plain, context and used. The context is what the routine says about the
 * plain code's variables, and the definitions that its names lead to, in this file. Those in other
 * files are sought in `paths`, which start from `folder`, the file's own. */
void digest_sources(Library *library, const PatchMarks *marks, const Hunk *hunk, const char *folder,
                    const StringList *paths, HunkRecord *record);

/* Adds the files that these include in quotes, which lie beside them or in one of `folders`. */
void digest_add_included(Library *library, const StringList *folders, StringList *paths);

#endif
