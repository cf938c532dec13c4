/* Whether tuned code still matches the code that it was made from. */
#ifndef WHET_PATCH_CHECK_H
#define WHET_PATCH_CHECK_H

#include "base/diag.h"
#include "patch/digest.h"

/* Why the hunk is stale, as a sentence that says what to do; else NULL. The marks must not be
 * damaged. */
const char *check_hunk(Arena *arena, Library *library, const PatchMarks *marks, const Hunk *hunk);

/* The folder that the paths in its records start from. */
const char *check_folder(Arena *arena, const PatchMarks *marks);

typedef void Complaint(Diag *diag, Span span, const char *format, ...);

/* Tells of damaged marks, and returns whether they are. */
bool check_damage(const PatchMarks *marks, Complaint *complain, Diag *diag);

/* Tells of that or of each stale hunk, and returns how often. */
int check_report(Arena *arena, Library *library, const PatchMarks *marks, Complaint *complain,
                 Diag *diag);

#endif
