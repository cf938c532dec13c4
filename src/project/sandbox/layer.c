/* A layer's base and snapshots. whet itself is not confined, so nothing here writes through a link:
 * a build may have left one that leads anywhere. */
#include "project/sandbox/layer.h"

#include "base/files.h"
#include "project/sandbox/entry.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct Layer {
    Arena *arena;
    const char *root;
    bool is_copy;
    Entries base;
};

struct Snapshot {
    Entries entries;
};

Layer *layer_new(Arena *arena, const char *root, bool is_copy)
{
    return arena_copy(arena, &(Layer){arena, root, is_copy, entries_new(arena)}, sizeof(Layer));
}

const char *layer_path(Arena *arena, const Layer *layer, const char *path)
{
    return arena_printf(arena, "%s%s", layer->root, path);
}

bool layer_has_adopted(const Layer *layer, const char *path)
{
    const Entry *entry = entries_find(&layer->base, path);
    return entry && !entry->is_stand_in;
}

/* In a copy, a link must lead on through the copy, which may hold a newer version of its target. */
static void add_real(Layer *layer, Entry entry)
{
    if (layer->is_copy && S_ISLNK(entry.mode) && entry.origin[0] == '/')
        entry.origin = layer_path(layer->arena, layer, entry.origin);
    entries_add(layer->arena, &layer->base, entry);
}

static void link_contents(Layer *layer, const char *folder)
{
    Arena *arena = layer->arena;
    const StringList names = folder_list(arena, folder);
    for (int i = 0; i < names.count; i++) {
        const char *path = path_join(arena, folder, names.items[i]);
        Entry entry;
        if (entry_read(arena, "", path, &entry) && S_ISLNK(entry.mode))
            add_real(layer, entry);
        else
            entries_add(arena, &layer->base,
                        (Entry){path, path, .mode = S_IFLNK, .is_stand_in = true});
    }
}

bool layer_adopt(Layer *layer, const char *path)
{
    Arena *arena = layer->arena;
    if (strcmp(path, "/") != 0 && !layer_has_adopted(layer, path))
        layer_adopt(layer, path_folder(arena, path));
    Entry entry;
    if (layer_has_adopted(layer, path) || !entry_read(arena, "", arena_strdup(arena, path), &entry))
        return false;
    const bool is_folder = S_ISDIR(entry.mode);
    if (!is_folder && !S_ISLNK(entry.mode) && !(S_ISREG(entry.mode) && access(path, R_OK) == 0))
        return false;
    add_real(layer, entry);
    if (is_folder && layer->is_copy)
        link_contents(layer, path);
    return true;
}

static void add_made_up(Layer *layer, const char *path, Entry entry)
{
    entry.path = arena_strdup(layer->arena, path);
    layer_adopt(layer, path_folder(layer->arena, path));
    entries_add(layer->arena, &layer->base, entry);
}

void layer_add_blank(Layer *layer, const char *path, Blank blank)
{
    static const mode_t modes[] = {[BLANK_FOLDER] = S_IFDIR | S_IRWXU,
                                   [BLANK_FILE] = S_IFREG | S_IRUSR | S_IWUSR,
                                   [BLANK_WHITEOUT] = S_IFCHR};
    if (blank == BLANK_WHITEOUT || !layer_has_adopted(layer, path))
        add_made_up(layer, path, (Entry){.mode = modes[blank], .is_stand_in = blank == BLANK_FILE});
}

void layer_add_link(Layer *layer, const char *path, const char *target)
{
    add_made_up(layer, path,
                (Entry){.origin = arena_strdup(layer->arena, target), .mode = S_IFLNK});
}

void layer_omit(Layer *layer, const char *path)
{
    add_made_up(layer, path, (Entry){0});
}

static const Entry *wanted_at(const Layer *layer, const Snapshot *snapshot, const char *path)
{
    const Entry *entry = snapshot ? entries_find(&snapshot->entries, path) : NULL;
    return entry ? entry : entries_find(&layer->base, path);
}

/* A program may have taken our right to look into a folder. */
static bool unlock(Arena *arena, Entry *entry, void *context)
{
    (void)arena, (void)context;
    if (S_ISDIR(entry->mode) && (entry->mode & S_IRWXU) != S_IRWXU)
        chmod(entry->origin, (entry->mode & ALLPERMS) | S_IRWXU);
    return true;
}

typedef struct {
    Arena *arena, *work;
    const Layer *layer;
    const Snapshot *snapshot;
    Entries present;
} Restoring;

static bool prune(Arena *arena, Entry *entry, void *context)
{
    const Restoring *restoring = context;
    if (entry_equals(entry, wanted_at(restoring->layer, restoring->snapshot, entry->path)))
        return unlock(arena, entry, NULL);
    folder_remove(layer_path(arena, restoring->layer, entry->path));
    return false;
}

static const char *fill(Restoring *restoring, const Entries *entries)
{
    Arena *work = restoring->work;
    const char *problem = NULL;
    for (int i = 0; i < entries->all.count && !problem; i++) {
        const Entry *entry =
            wanted_at(restoring->layer, restoring->snapshot, entries->all.items[i]->path);
        if (entry->mode == 0 || entries_find(&restoring->present, entry->path))
            continue;
        const Entry *folder = entries_find(&restoring->present, path_folder(work, entry->path));
        if (!folder || !S_ISDIR(folder->mode))
            continue;
        problem =
            entry_create(restoring->arena, entry, layer_path(work, restoring->layer, entry->path));
        entries_add(work, &restoring->present, *entry);
    }
    return problem;
}

const char *layer_restore(Arena *arena, Layer *layer, const Snapshot *snapshot)
{
    const char *problem = folder_make(arena, layer->root);
    if (problem)
        return problem;
    Restoring restoring = {arena, arena_new(), .layer = layer, .snapshot = snapshot};
    restoring.present = entries_scan(restoring.work, layer->root, "/", prune, &restoring);
    entries_add(restoring.work, &restoring.present, (Entry){"/", .mode = S_IFDIR});
    problem = fill(&restoring, &layer->base);
    if (!problem && snapshot)
        problem = fill(&restoring, &snapshot->entries);
    arena_free(restoring.work);
    return problem;
}

const char *layer_put(Arena *arena, const Layer *layer, const char *path, const char *text)
{
    const char *place = layer_path(arena, layer, path), *folder = path_folder(arena, place);
    if (g_strcmp0(path_real(arena, folder), folder) != 0)
        return arena_printf(arena, "the build removes or replaces the folder of %s", path);
    Entry entry, real;
    const bool is_there = entry_read(arena, layer->root, path, &entry) && S_ISREG(entry.mode) &&
                          (entry.size > 0 || entry.modified.tv_sec > 0);
    const char *problem = NULL;
    if (text || !is_there)
        folder_remove(place);
    if (text)
        problem = file_write(arena, place, text, -1);
    else if (!is_there && entry_read(arena, "", path, &real) && S_ISREG(real.mode))
        problem = entry_create(arena, &real, place);
    utimensat(AT_FDCWD, place, NULL, AT_SYMLINK_NOFOLLOW);
    return problem;
}

/* An overlay copies a file up as soon as it is opened for writing, which Fortran does even to read
 * it. Such a file joins the base, so that it is copied once. */
static bool is_only_copied_up(Arena *arena, Layer *layer, const Entry *entry, const Entry *wanted)
{
    Entry real;
    if (wanted || layer->is_copy || !entry_read(arena, "", entry->path, &real) ||
        !entry_equals(entry, &real))
        return false;
    layer_adopt(layer, entry->path);
    return true;
}

StringList layer_changes(Arena *arena, Layer *layer, const Snapshot *snapshot)
{
    Arena *work = arena_new();
    const Entries found = entries_scan(work, layer->root, "/", unlock, NULL);
    StringList paths = {0};
    for (int i = 0; i < found.all.count; i++) {
        const Entry *entry = found.all.items[i], *wanted = wanted_at(layer, snapshot, entry->path);
        if (S_ISREG(entry->mode) && !entry_equals(entry, wanted) &&
            !is_only_copied_up(work, layer, entry, wanted))
            VECTOR_PUSH(arena, &paths, arena_strdup(arena, entry->path));
    }
    arena_free(work);
    return paths;
}

const Snapshot *layer_save(Arena *arena, Layer *layer, const Snapshot *before, const char *store,
                           const char **problem)
{
    Snapshot *snapshot = ARENA_NEW(arena, Snapshot);
    snapshot->entries = entries_new(arena);
    const Entries found = entries_scan(arena, layer->root, "/", unlock, NULL);
    *problem = folder_make(arena, store);
    for (int i = 0; i < found.all.count && !*problem; i++) {
        Entry entry = *found.all.items[i];
        const Entry *earlier = wanted_at(layer, before, entry.path);
        if (entry_equals(&entry, entries_find(&layer->base, entry.path)))
            continue;
        if (entry_equals(&entry, earlier)) {
            entry = *earlier;
        } else if (S_ISREG(entry.mode)) {
            const char *kept = arena_printf(arena, "%s/%d", store, i);
            *problem = entry_create(arena, &entry, kept);
            entry.origin = kept;
        }
        entries_add(arena, &snapshot->entries, entry);
    }
    for (int i = 0; i < layer->base.all.count; i++) {
        const Entry *entry = layer->base.all.items[i];
        if (entry->mode && strcmp(entry->path, "/") != 0 && !entries_find(&found, entry->path))
            entries_add(arena, &snapshot->entries, (Entry){.path = entry->path});
    }
    return *problem ? NULL : snapshot;
}

StringList snapshot_new_files(Arena *arena, const Snapshot *snapshot, const Snapshot *before)
{
    StringList paths = {0};
    for (int i = 0; snapshot && i < snapshot->entries.all.count; i++) {
        const Entry *entry = snapshot->entries.all.items[i];
        if (S_ISREG(entry->mode) &&
            !(before && entry_equals(entry, entries_find(&before->entries, entry->path))))
            VECTOR_PUSH(arena, &paths, entry->path);
    }
    return paths;
}

typedef struct {
    Arena *arena;
    const Layer *layer;
    const Snapshot *snapshot;
    const char *root;
    Entries folders; /* those made so far */
} Exposing;

/* Makes a folder and those above it, each with links to what the snapshot leaves as it really is.
 * Returns false if the snapshot has something else there. */
static bool expose_folder(Exposing *exposing, const char *path)
{
    Arena *arena = exposing->arena;
    if (entries_find(&exposing->folders, path))
        return true;
    const Entry *entry = wanted_at(exposing->layer, exposing->snapshot, path);
    const char *above = path_folder(arena, path);
    if ((entry && !S_ISDIR(entry->mode)) ||
        (strcmp(path, "/") != 0 && !expose_folder(exposing, above)))
        return false;
    const char *place = arena_printf(arena, "%s%s", exposing->root, path);
    unlink(place);
    if (mkdir(place, S_IRWXU) != 0)
        return false;
    const Entry *parent = entries_find(&exposing->folders, above);
    const bool hides = (entry && entry->is_opaque) || (parent && parent->is_opaque);
    entries_add(arena, &exposing->folders, (Entry){path, .is_opaque = hides});
    const StringList names = hides ? (StringList){0} : folder_list(arena, path);
    for (int i = 0; i < names.count; i++) {
        const char *real = path_join(arena, path, names.items[i]);
        const char *target = arena_defer(arena, g_file_read_link(real, NULL), g_free);
        if (target && target[0] == '/')
            target = arena_printf(arena, "%s%s", exposing->root, target);
        if (!entries_find(&exposing->snapshot->entries, real) &&
            symlink(target ? target : real, path_join(arena, place, names.items[i])) != 0)
            return false;
    }
    return true;
}

static const char *expose_entry(Exposing *exposing, const Entry *entry)
{
    Arena *arena = exposing->arena;
    const char *place = arena_printf(arena, "%s%s", exposing->root, entry->path);
    if (!expose_folder(exposing,
                       S_ISDIR(entry->mode) ? entry->path : path_folder(arena, entry->path)))
        return NULL;
    if (S_ISREG(entry->mode))
        return link(entry->origin, place) == 0 ? NULL : entry_create(arena, entry, place);
    if (!S_ISLNK(entry->mode))
        return NULL;
    Entry led = *entry;
    const char *in_copy = path_inside(exposing->layer->root, led.origin);
    if (led.origin[0] == '/')
        led.origin = arena_printf(arena, "%s/%s", exposing->root, in_copy ? in_copy : led.origin);
    return entry_create(arena, &led, place);
}

const char *layer_expose(Arena *arena, const Layer *layer, const Snapshot *snapshot,
                         const char *folder)
{
    Exposing exposing = {arena, layer, snapshot, folder, entries_new(arena)};
    const char *problem = NULL;
    expose_folder(&exposing, "/");
    for (int i = 0; i < snapshot->entries.all.count && !problem; i++)
        problem = expose_entry(&exposing, snapshot->entries.all.items[i]);
    return problem ? problem : disk_problem(arena, folder);
}
