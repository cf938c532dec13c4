/* Choosing a kind of sandbox, filling its layer, and confining commands to it. */
#include "project/sandbox/sandbox.h"

#include "base/files.h"
#include "project/sandbox/entry.h"
#include "project/sandbox/gate.h"
#include "project/sandbox/launchers.h"
#include "project/sandbox/relocate.h"
#include "project/sandbox/view.h"

#include <errno.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

typedef enum {
    SANDBOX_OVERLAY,    /* the real file system at its real paths, copy on write */
    SANDBOX_LANDLOCK,   /* a copy of the folder; writes outside it are denied */
    SANDBOX_UNCONFINED, /* a copy of the folder, and no more */
} SandboxKind;

/* How much is copied ahead. The rest is copied when a child first wants to change it. */
typedef struct {
    int entries;
    int64_t bytes, file_bytes;
} Limits;

/* Of the folder that loose files are run from, which may be a home folder, only the near and small
 * part. */
static const Limits TREE_LIMITS = {200000, (int64_t)4 << 30, 1 << 30};
static const Limits FOLDER_LIMITS = {2000, 256 << 20, 128 << 20};

static const char COPY_TMPDIR[] = "/whet-tmp";
static const char ADVICE[] = "to run it all the same, at the risk of your files, give --unconfined";

struct Sandbox {
    Arena *arena;
    SandboxOrder order;
    SandboxKind kind;
    const char *scratch, *root, *why_no_overlay;
    Layer *layer;
    StringList tree_files;
    StringList links; /* in home */
    Relocation relocation;
    Confinement confinement, guard;
    Gate gate;
};

typedef struct {
    Sandbox *sandbox;
    Limits left;
} Survey;

static bool is_passed_over(const Sandbox *sandbox, const char *path)
{
    for (int i = 0; i < sandbox->order.shared.count; i++)
        if (strcmp(sandbox->order.shared.items[i], path) == 0)
            return true;
    return g_strcmp0(path, sandbox->order.hidden) == 0 || strcmp(path_name(path), ".git") == 0 ||
           view_is_kernel_folder(path);
}

static bool fits(Limits *left, const Entry *entry)
{
    if (!S_ISREG(entry->mode))
        return true;
    if (entry->size > left->file_bytes || entry->size > left->bytes)
        return false;
    left->bytes -= entry->size;
    return true;
}

static bool needs_copy(const Sandbox *sandbox, const Entry *entry)
{
    return sandbox->kind != SANDBOX_OVERLAY ||
           (!sandbox->gate.has_all_users && gate_is_foreign(entry->user, entry->group));
}

/* Following a link makes the automounter mount its target, in time for the view. */
static bool survey_entry(Arena *arena, Entry *entry, void *context)
{
    (void)arena;
    Survey *survey = context;
    Sandbox *sandbox = survey->sandbox;
    if (--survey->left.entries < 0 || is_passed_over(sandbox, entry->path) ||
        access(entry->path, R_OK) != 0)
        return false;
    if (S_ISREG(entry->mode) && sandbox->order.is_tree)
        VECTOR_PUSH(sandbox->arena, &sandbox->tree_files,
                    arena_strdup(sandbox->arena, entry->path));
    if (S_ISLNK(entry->mode))
        VECTOR_PUSH(sandbox->arena, &sandbox->links, arena_strdup(sandbox->arena, entry->path));
    if (needs_copy(sandbox, entry) && fits(&survey->left, entry))
        layer_adopt(sandbox->layer, entry->path);
    return true;
}

static void free_arena(void *arena)
{
    arena_free(arena);
}

static void start_layer(Sandbox *sandbox, SandboxKind kind)
{
    sandbox->kind = kind;
    sandbox->layer = layer_new(sandbox->arena, sandbox->root, kind != SANDBOX_OVERLAY);
    sandbox->gate.layer = sandbox->layer;
    sandbox->gate.is_overlay = kind == SANDBOX_OVERLAY;
    sandbox->tree_files = sandbox->links = (StringList){0};
    layer_adopt(sandbox->layer, sandbox->order.home);
    Arena *work = arena_new();
    entries_scan(work, "", sandbox->order.home, survey_entry,
                 &(Survey){sandbox, sandbox->order.is_tree ? TREE_LIMITS : FOLDER_LIMITS});
    arena_free(work);
}

/* Returns why a shell command fails under a confinement, or NULL. */
static const char *try_out(Arena *arena, const Confinement *confinement, const char *directory,
                           const char *script)
{
    Command command = process_command(arena, "/bin/sh", "-c", script, NULL);
    command.confinement = confinement;
    command.directory = directory;
    command.ignores_interrupt = true;
    const ProcessResult result = process_run(arena, &command);
    if (result.end == PROCESS_NOT_STARTED)
        return g_strerror(result.status);
    return process_succeeded(&result) ? NULL : "";
}

/* The automounter mounts what the commands and the search paths name. */
static void wake_folders(Arena *arena, const StringList *commands)
{
    g_auto(GStrv) variables = g_get_environ();
    GString *text = arena_string(arena);
    for (char **variable = variables; *variable; variable++)
        g_string_append_printf(text, "%s ", *variable);
    for (int i = 0; i < commands->count; i++)
        g_string_append_printf(text, "%s ", commands->items[i]);
    g_auto(GStrv) words = g_strsplit_set(text->str, " :=,;'\"<>", -1);
    for (char **word = words; *word; word++) {
        const char *path = *word + (**word == '-' && (*word)[1] ? 2 : 0);
        if (*path == '/')
            g_file_test(arena_printf(arena, "%s/.", path), G_FILE_TEST_EXISTS);
    }
}

/* Returns why mounts cannot be had, or NULL. */
static const char *choose_namespace(Sandbox *sandbox)
{
    Arena *arena = sandbox->arena;
    Confinement *guard = &sandbox->guard;
    guard->kind = CONFINE_READ_ONLY;
    guard->needs_user_namespace = geteuid() != 0 || try_out(arena, guard, NULL, ":");
    const char *cause = guard->needs_user_namespace ? try_out(arena, guard, NULL, ":") : NULL;
    if (cause)
        return arena_printf(arena, "mount namespaces are denied (%s)", cause);
    const char *users = file_read(arena, "/proc/self/uid_map", NULL);
    sandbox->gate.has_all_users =
        !guard->needs_user_namespace && users && strstr(users, " 4294967295");
    if (setxattr(sandbox->scratch, "user.whet", "", 0, 0) != 0)
        return arena_printf(arena, "the file system of %s cannot hold an overlay (%s)",
                            g_get_tmp_dir(), g_strerror(errno));
    return NULL;
}

/* Returns a problem or NULL, and sets why_no_overlay if overlays do not work here. */
static const char *open_overlay(Sandbox *sandbox)
{
    Arena *arena = sandbox->arena;
    const SandboxOrder *order = &sandbox->order;
    if ((sandbox->why_no_overlay = choose_namespace(sandbox)))
        return NULL;
    wake_folders(arena, &order->commands);
    start_layer(sandbox, SANDBOX_OVERLAY);
    const char *const usual[] = {"/tmp", "/var/tmp", g_get_tmp_dir(), g_get_home_dir()};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        if (path_real(arena, usual[i]))
            layer_adopt(sandbox->layer, path_real(arena, usual[i]));
    Confinement *confinement = &sandbox->confinement;
    confinement->kind = CONFINE_NEW_ROOT;
    confinement->needs_user_namespace = sandbox->guard.needs_user_namespace;
    const ViewOrder view = {path_join(arena, sandbox->scratch, "view"), order->home, order->hidden,
                            order->shared};
    const char *problem = view_plan(arena, sandbox->layer, &view, &confinement->mounts);
    if (problem || (problem = layer_restore(arena, sandbox->layer, NULL)))
        return problem;
    if (try_out(arena, confinement, order->home, "test -w ."))
        sandbox->why_no_overlay =
            arena_printf(arena, "no overlay mounts on %s with its upper layer in %s", order->home,
                         g_get_tmp_dir());
    return NULL;
}

/* Beside each folder above the copy that has spaces in its name goes a link that has none. */
static const char *spell_without_spaces(Sandbox *sandbox, const char *folder)
{
    Arena *arena = sandbox->arena;
    if (!strchr(folder, ' '))
        return folder;
    const char *above = path_folder(arena, folder), *name = path_name(folder);
    const char *plain = g_strdelimit(arena_printf(arena, "%s_", name), " ", '_');
    if (strchr(name, ' '))
        layer_add_link(sandbox->layer, path_join(arena, above, plain), name);
    return path_join(arena, spell_without_spaces(sandbox, above), strchr(name, ' ') ? plain : name);
}

static void open_copy(Sandbox *sandbox, SandboxKind kind)
{
    Arena *arena = sandbox->arena;
    const char *home = sandbox->order.home;
    start_layer(sandbox, kind);
    layer_add_blank(sandbox->layer, COPY_TMPDIR, BLANK_FOLDER);
    if (sandbox->order.hidden)
        layer_omit(sandbox->layer, sandbox->order.hidden);
    const char *alias = path_absolute(arena, NULL, ".");
    sandbox->relocation =
        (Relocation){home, g_strcmp0(path_real(arena, alias), home) == 0 ? alias : home,
                     layer_path(arena, sandbox->layer, spell_without_spaces(sandbox, home))};
}

static const char *open_landlock(Sandbox *sandbox)
{
    Arena *arena = sandbox->arena;
    Confinement *confinement = &sandbox->confinement;
    sandbox->guard = (Confinement){CONFINE_LANDLOCK, .writable = sandbox->guard.writable};
    *confinement = (Confinement){CONFINE_LANDLOCK, .writable = sandbox->guard.writable,
                                 .judge = confinement->judge};
    sandbox->gate.is_overlay = false;
    const char *cause = try_out(arena, confinement, NULL, ":");
    if (cause)
        return arena_printf(arena,
                            "whet cannot protect your files from the program here: %s, and so is "
                            "Landlock with seccomp (%s); %s",
                            sandbox->why_no_overlay, cause, ADVICE);
    open_copy(sandbox, SANDBOX_LANDLOCK);
    return NULL;
}

static const char *open_confined(Sandbox *sandbox)
{
    Arena *arena = sandbox->arena;
    const SandboxOrder *order = &sandbox->order;
    for (int i = 0; i < order->commands.count; i++) {
        const char *escape = launcher_find_escape(arena, order->commands.items[i]);
        if (escape)
            return arena_printf(arena, "%s; %s", escape, ADVICE);
    }
    StringList *writable = &sandbox->guard.writable;
    *writable = (StringList){order->shared.items, order->shared.count, 0};
    if (g_file_test("/dev/shm", G_FILE_TEST_IS_DIR) && !path_inside("/dev/shm", order->home))
        VECTOR_PUSH(arena, writable, "/dev/shm");
    sandbox->confinement.judge = (FileJudge){gate_decide, .context = &sandbox->gate};
    const char *problem = open_overlay(sandbox);
    return problem || !sandbox->why_no_overlay ? problem : open_landlock(sandbox);
}

static void clear_gate(void *object)
{
    Gate *gate = object;
    for (int i = 0; i < gate->leftovers.count; i++)
        folder_remove(gate->leftovers.items[i]);
    gate->leftovers = gate->blocked = (StringList){0};
    gate->launcher = NULL;
    gate->sought = NULL;
    gate->has_watched = false;
}

Sandbox *sandbox_open(Arena *arena, const SandboxOrder *order, const char **problem)
{
    const char *scratch = folder_temporary(arena, problem);
    if (!scratch)
        return NULL;
    Sandbox *sandbox = ARENA_NEW(arena, Sandbox);
    *sandbox =
        (Sandbox){arena, *order, .scratch = scratch, .root = path_join(arena, scratch, "fs")};
    sandbox->order.shared.capacity = 0;
    VECTOR_PUSH(arena, &sandbox->order.shared, scratch);
    if (order->hidden && path_inside(order->hidden, scratch))
        sandbox->order.hidden = NULL;
    sandbox->gate = (Gate){arena_defer(arena, arena_new(), free_arena), .home = order->home,
                           .shared = sandbox->order.shared};
    arena_defer(arena, &sandbox->gate, clear_gate);
    *problem = folder_make(arena, path_join(arena, scratch, "tmp"));
    if (!*problem && order->is_unconfined)
        open_copy(sandbox, SANDBOX_UNCONFINED);
    else if (!*problem)
        *problem = open_confined(sandbox);
    if (!*problem)
        *problem = sandbox_enter(arena, sandbox, NULL);
    return *problem ? NULL : sandbox;
}

const char *sandbox_why_no_overlay(const Sandbox *sandbox)
{
    return sandbox->why_no_overlay;
}

const char *sandbox_scratch(const Sandbox *sandbox)
{
    return sandbox->scratch;
}

Layer *sandbox_layer(const Sandbox *sandbox)
{
    return sandbox->layer;
}

const StringList *sandbox_tree_files(const Sandbox *sandbox)
{
    return &sandbox->tree_files;
}

const char *sandbox_path(Arena *arena, const Sandbox *sandbox, const char *path)
{
    return sandbox->kind == SANDBOX_OVERLAY ? path : layer_path(arena, sandbox->layer, path);
}

const char *sandbox_real_path(Arena *arena, const Sandbox *sandbox, const char *path)
{
    if (sandbox->kind == SANDBOX_OVERLAY)
        return path;
    const char *rest = path_inside(sandbox->relocation.copy, path);
    if (rest)
        return strcmp(rest, ".") == 0 ? sandbox->order.home
                                      : path_join(arena, sandbox->order.home, rest);
    return path_inside(sandbox->root, path) ? path + strlen(sandbox->root) : path;
}

const char *sandbox_name(Arena *arena, const Sandbox *sandbox, const char *path)
{
    const char *home = sandbox->order.home, *name = path_inside(home, path);
    for (int i = 0; i < sandbox->links.count && !name; i++) {
        g_autofree char *target = realpath(sandbox->links.items[i], NULL);
        const char *link = path_inside(home, sandbox->links.items[i]);
        const char *rest = target ? path_inside(target, path) : NULL;
        if (rest)
            name = strcmp(rest, ".") == 0 ? link : path_join(arena, link, rest);
    }
    return name ? name : path;
}

const char *sandbox_relocate(Arena *arena, const Sandbox *sandbox, const char *text)
{
    if (sandbox->kind == SANDBOX_OVERLAY)
        return text;
    GString *moved = g_string_append(arena_string(arena), text);
    relocate_text(&sandbox->relocation, moved);
    return moved->str;
}

const char *sandbox_relocate_tree(Arena *arena, Sandbox *sandbox)
{
    StringList copies = {0};
    for (int i = 0; sandbox->kind != SANDBOX_OVERLAY && i < sandbox->tree_files.count; i++)
        if (layer_has_adopted(sandbox->layer, sandbox->tree_files.items[i]))
            VECTOR_PUSH(arena, &copies,
                        layer_path(arena, sandbox->layer, sandbox->tree_files.items[i]));
    return relocate_build_files(sandbox->arena, &sandbox->relocation, &copies);
}

const char *sandbox_locate(Arena *arena, const Sandbox *sandbox, const char *path)
{
    const char *kept = layer_path(arena, sandbox->layer, path);
    struct stat status;
    const bool is_kept = sandbox->kind == SANDBOX_OVERLAY && stat(kept, &status) == 0 &&
                         S_ISREG(status.st_mode) && status.st_size > 0;
    return is_kept ? kept : path;
}

const char *sandbox_enter(Arena *arena, Sandbox *sandbox, const Snapshot *snapshot)
{
    clear_gate(&sandbox->gate);
    sandbox->confinement.judge.sees_reads = false;
    return layer_restore(arena, sandbox->layer, snapshot);
}

static void set_tmpdir(Arena *arena, Command *command, const char *folder)
{
    command->environment.capacity = 0;
    VECTOR_PUSH(arena, &command->environment, arena_printf(arena, "TMPDIR=%s", folder));
    VECTOR_PUSH(arena, &command->environment, "CCACHE_DISABLE=1");
}

void sandbox_confine(Arena *arena, const Sandbox *sandbox, Command *command)
{
    command->directory = sandbox_path(arena, sandbox, sandbox->order.home);
    if (sandbox->kind != SANDBOX_UNCONFINED)
        command->confinement = &sandbox->confinement;
    if (sandbox->kind == SANDBOX_LANDLOCK)
        set_tmpdir(arena, command, layer_path(arena, sandbox->layer, COPY_TMPDIR));
}

void sandbox_guard(Arena *arena, const Sandbox *sandbox, Command *command)
{
    if (sandbox->kind == SANDBOX_UNCONFINED)
        return;
    command->confinement = &sandbox->guard;
    set_tmpdir(arena, command, path_join(arena, sandbox->scratch, "tmp"));
}

void sandbox_seek(Sandbox *sandbox, const StringList *paths)
{
    Gate *gate = &sandbox->gate;
    gate->sought = arena_string_table(gate->arena);
    gate->opened = arena_string_table(gate->arena);
    for (int i = 0; i < paths->count; i++)
        g_hash_table_add(gate->sought, arena_strdup(gate->arena, sandbox_path(gate->arena, sandbox,
                                                                              paths->items[i])));
    sandbox->confinement.judge.sees_reads = true;
}

bool sandbox_found(Arena *arena, const Sandbox *sandbox, StringList *paths)
{
    GHashTableIter next;
    g_hash_table_iter_init(&next, sandbox->gate.opened);
    for (void *path; g_hash_table_iter_next(&next, &path, NULL);)
        VECTOR_PUSH(arena, paths, sandbox_real_path(arena, sandbox, path));
    return sandbox->gate.has_watched;
}

/* A copy grows only inside home: outside it, absolute paths would still lead to the real files. */
static bool make_room(Arena *arena, Sandbox *sandbox, const char *path)
{
    if (sandbox->kind != SANDBOX_OVERLAY && !path_inside(sandbox->order.home, path))
        return false;
    const bool has_folder = layer_adopt(sandbox->layer, path_folder(arena, path));
    return layer_adopt(sandbox->layer, path) || has_folder;
}

SandboxReview sandbox_review(Arena *arena, Sandbox *sandbox)
{
    const Gate *gate = &sandbox->gate;
    const char *full = disk_problem(arena, sandbox->scratch);
    SandboxReview review = {0};
    if (full)
        review.full_disk = arena_printf(arena, "%s; TMPDIR chooses where whet works", full);
    if (gate->launcher)
        review.escape =
            arena_printf(arena, "%s; %s", launcher_describe(arena, gate->launcher), ADVICE);
    for (int i = 0; i < gate->blocked.count && !full && !gate->launcher; i++)
        review.must_repeat |= make_room(arena, sandbox, gate->blocked.items[i]);
    if (gate->blocked.count > 0)
        review.blocked = arena_printf(
            arena, "whet kept the program from changing %s, as %s; %s", gate->blocked.items[0],
            sandbox->kind == SANDBOX_OVERLAY ? "no overlay mounts there"
                                             : "on this machine only the current folder is copied, "
                                               "and reached by relative paths",
            ADVICE);
    return review;
}
