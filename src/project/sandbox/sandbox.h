/* Where builds and runs take place, so that they cannot change the user's files. All that they
 * write goes to a layer in scratch space, which is put back in order before each of them. */
#ifndef WHET_PROJECT_SANDBOX_SANDBOX_H
#define WHET_PROJECT_SANDBOX_SANDBOX_H

#include "base/process.h"
#include "project/sandbox/layer.h"

typedef struct Sandbox Sandbox;

typedef struct {
    const char *home;    /* the user's folder, with links followed */
    StringList commands; /* shell commands that will run, or words that they will be given */
    StringList shared;   /* folders of whet's, outside the scratch folder, that children write to */
    const char *hidden;  /* a folder inside home that they do not see; may be NULL */
    bool is_tree;        /* home is a source tree, not just any folder */
    bool is_unconfined;
} SandboxOrder;

/* Uses overlays where they work, and else a copy of home under Landlock. Returns NULL with a
 * problem if that would leave the user's files open to change, and the order does not allow it. */
Sandbox *sandbox_open(Arena *arena, const SandboxOrder *order, const char **problem);

/* Why it is a copy; NULL if it is not, or if that was ordered. */
const char *sandbox_why_no_overlay(const Sandbox *sandbox);

/* A folder for temporary files that we and the children share. It goes with the sandbox's arena. */
const char *sandbox_scratch(const Sandbox *sandbox);

Layer *sandbox_layer(const Sandbox *sandbox);

/* The real paths of the files in a source tree. */
const StringList *sandbox_tree_files(const Sandbox *sandbox);

/* A real absolute path as a child must be given it, and back. */
const char *sandbox_path(Arena *arena, const Sandbox *sandbox, const char *path);
const char *sandbox_real_path(Arena *arena, const Sandbox *sandbox, const char *path);

/* What the user would call a real path: relative if it is inside home, or behind a link there. */
const char *sandbox_name(Arena *arena, const Sandbox *sandbox, const char *path);

/* A user's text as a child must be given it: absolute paths into home lead into a copy. */
const char *sandbox_relocate(Arena *arena, const Sandbox *sandbox, const char *text);

/* Does the same to the build files of a source tree, in the restored layer. Returns a problem. */
const char *sandbox_relocate_tree(Arena *arena, Sandbox *sandbox);

/* Where we can read what a child would find at this absolute path now. */
const char *sandbox_locate(Arena *arena, const Sandbox *sandbox, const char *path);

/* Puts a snapshot's files in place, and forgets what earlier children did. Returns a problem. */
const char *sandbox_enter(Arena *arena, Sandbox *sandbox, const Snapshot *snapshot);

/* Makes a command start in home, confined. Such commands must run one at a time. */
void sandbox_confine(Arena *arena, const Sandbox *sandbox, Command *command);

/* Lets a command write to scratch space only. Any number of these may run at once. */
void sandbox_guard(Arena *arena, const Sandbox *sandbox, Command *command);

/* Until the next sandbox_enter, notes which of these real paths children read or run. */
void sandbox_seek(Sandbox *sandbox, const StringList *paths);

/* Returns false if the children could not be watched. */
bool sandbox_found(Arena *arena, const Sandbox *sandbox, StringList *paths);

/* What the sandbox did to the children since sandbox_enter. */
typedef struct {
    bool must_repeat;      /* it was in their way, and will not be after the next sandbox_enter */
    const char *blocked;   /* a sentence on a file that they could not change; else NULL */
    const char *escape;    /* one on a launcher that they were not let run; else NULL */
    const char *full_disk; /* the same, if scratch space ran out */
} SandboxReview;

SandboxReview sandbox_review(Arena *arena, Sandbox *sandbox);

#endif
