/* Whether tuned code still matches the code that it was made from. */
#include "patch/check.h"

#include "base/files.h"
#include "patch/revert.h"

static const char *digest_in(const UsedFiles *files, const char *path)
{
    for (int i = 0; i < files->count; i++)
        if (g_str_equal(files->items[i].path, path))
            return files->items[i].digest;
    return "";
}

static const char *what_changed(Arena *arena, Library *library, const PatchMarks *marks,
                                const Hunk *hunk, const char *folder)
{
    const HunkRecord *then = &hunk->record;
    StringList paths = {0};
    for (int i = 0; i < then->used.count; i++)
        VECTOR_PUSH(arena, &paths, then->used.items[i].path);
    HunkRecord now = {0};
    digest_sources(library, marks, hunk, folder, &paths, &now);
    if (hunk->plain.source && !g_str_equal(now.plain, then->plain))
        return "this code was edited";
    if (!g_str_equal(now.context, then->context))
        return "a routine, type, constant or variable that this code uses was changed";
    for (int i = 0; i < paths.count; i++)
        if (!g_str_equal(digest_in(&now.used, paths.items[i]), then->used.items[i].digest))
            return arena_printf(arena,
                                path_exists(path_join(arena, folder, paths.items[i]))
                                    ? "what this code uses from %s was changed"
                                    : "%s, which this code uses, was moved or removed",
                                paths.items[i]);
    return NULL;
}

const char *check_folder(Arena *arena, const PatchMarks *marks)
{
    const char *path = marks->tokens.source->path, *real = path_real(arena, path);
    return path_folder(arena, real ? real : path);
}

const char *check_hunk(Arena *arena, Library *library, const PatchMarks *marks, const Hunk *hunk)
{
    if (!hunk->place.source)
        return arena_printf(arena, "the code that %s was made from is gone; run `whet refresh`",
                            hunk->name);
    const char *change = what_changed(arena, library, marks, hunk, check_folder(arena, marks));
    const bool is_edited = revert_would_lose(arena, marks, hunk);
    if (is_edited && (change || hunk->record.has_copies))
        return arena_printf(arena,
                            "this rewritten code was edited, and %s; `whet revert --only %s` keeps "
                            "it as your own, and with --force puts back the plain code",
                            change ? change : "the edit may miss the version that runs",
                            hunk->name);
    return change ? arena_printf(arena,
                                 "%s after %s was made from it, so the program may ignore the "
                                 "change; run `whet refresh`, or `whet revert`",
                                 change, hunk->name)
                  : NULL;
}

bool check_damage(const PatchMarks *marks, Complaint *complain, Diag *diag)
{
    if (marks->damage)
        complain(diag, marks->damaged, "%s [damaged]", marks->damage);
    return marks->damage != NULL;
}

int check_report(Arena *arena, Library *library, const PatchMarks *marks, Complaint *complain,
                 Diag *diag)
{
    if (check_damage(marks, complain, diag))
        return 1;
    int stale = 0;
    for (int i = 0; i < marks->hunks.count; i++) {
        const Hunk *hunk = &marks->hunks.items[i];
        const char *reason = check_hunk(arena, library, marks, hunk);
        if (reason)
            complain(diag, hunk->comment, "%s [stale]", reason);
        stale += reason != NULL;
    }
    return stale;
}
