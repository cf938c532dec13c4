/* The private copy of the user's folder. A file counts as unchanged while its size and its time of
 * modification are, as for make and rsync. */
#include "project/mirror.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SURROUNDING_LEVELS = 4, COPY_CHUNK = 1 << 30, MOST_LINKED_ENTRIES = 200000 };

typedef struct {
    const char *path;   /* relative */
    const char *origin; /* where a file's bytes are kept, or a link's target */
    mode_t mode;
    off_t size;
    struct timespec modified;
} Entry;

struct MirrorState {
    VECTOR(const Entry *) entries; /* a folder comes before what is in it */
    GHashTable *by_path;
    bool is_partial;
};

static MirrorState *state_new(Arena *arena)
{
    MirrorState *state = ARENA_NEW(arena, MirrorState);
    state->by_path = arena_string_table(arena);
    return state;
}

static void state_add(Arena *arena, MirrorState *state, Entry entry)
{
    Entry *kept = arena_copy(arena, &entry, sizeof entry);
    VECTOR_PUSH(arena, &state->entries, kept);
    g_hash_table_insert(state->by_path, (void *)kept->path, kept);
}

static bool entry_read(Arena *arena, const char *root, const char *path, Entry *entry)
{
    struct stat status;
    const char *full = path_join(arena, root, path);
    if (lstat(full, &status) != 0)
        return false;
    *entry = (Entry){path, full, status.st_mode, status.st_size, status.st_mtim};
    if (S_ISLNK(status.st_mode))
        entry->origin = arena_defer(arena, g_file_read_link(full, NULL), g_free);
    return entry->origin != NULL;
}

static bool entry_is_in(const Entry *entry, const MirrorState *state)
{
    const Entry *other = g_hash_table_lookup(state->by_path, entry->path);
    if (!other || (entry->mode & S_IFMT) != (other->mode & S_IFMT))
        return false;
    if (S_ISLNK(entry->mode))
        return strcmp(entry->origin, other->origin) == 0;
    return S_ISDIR(entry->mode) ||
           (entry->size == other->size && entry->modified.tv_sec == other->modified.tv_sec &&
            entry->modified.tv_nsec == other->modified.tv_nsec);
}

/* May change the entry, or return false to leave it out. */
typedef bool EntryFilter(Arena *arena, Entry *entry, void *context);

/* Breadth first, so that limits cut off what is deepest. */
static MirrorState *scan(Arena *arena, const char *root, EntryFilter *filter, void *context)
{
    MirrorState *state = state_new(arena);
    for (int i = -1; i < state->entries.count; i++) {
        if (i >= 0 && !S_ISDIR(state->entries.items[i]->mode))
            continue;
        const char *folder = i < 0 ? "" : state->entries.items[i]->path;
        StringList names = folder_list(arena, path_join(arena, root, folder));
        for (int j = 0; j < names.count; j++) {
            Entry entry;
            if (entry_read(arena, root, path_join(arena, folder, names.items[j]), &entry) &&
                (!filter || filter(arena, &entry, context)))
                state_add(arena, state, entry);
        }
    }
    return state;
}

typedef struct {
    const Mirror *mirror;
    MirrorLimits left;
    bool is_partial;
} Survey;

/* A link keeps its meaning: into the copy if it led into the user's folder, else to where it led.
 */
static void retarget(Arena *arena, const Mirror *mirror, Entry *link)
{
    const char *full = path_join(arena, mirror->home, link->path);
    const char *target = path_real(arena, full);
    if (!target)
        target = path_absolute(arena, path_folder(arena, full), link->origin);
    const char *inside = path_inside(mirror->home, target);
    link->origin = inside ? path_join(arena, mirror->path, inside) : target;
}

static bool fits(Survey *survey, const Entry *entry)
{
    MirrorLimits *left = &survey->left;
    if (--left->entries < 0)
        return false;
    if (S_ISDIR(entry->mode))
        return true;
    if (entry->size > left->file_bytes || entry->size > left->bytes)
        return false;
    left->bytes -= entry->size;
    return true;
}

static bool survey_entry(Arena *arena, Entry *entry, void *context)
{
    Survey *survey = context;
    if (S_ISLNK(entry->mode)) {
        retarget(arena, survey->mirror, entry);
        return true;
    }
    for (int i = 0; i < survey->left.skipped.count; i++)
        if (strcmp(entry->origin, survey->left.skipped.items[i]) == 0)
            return false;
    bool is_plain = (S_ISREG(entry->mode) || S_ISDIR(entry->mode)) &&
                    access(entry->origin, R_OK) == 0 && strcmp(path_name(entry->path), ".git") != 0;
    if (is_plain && fits(survey, entry))
        return true;
    survey->is_partial |= is_plain;
    entry->mode = S_IFLNK;
    return true;
}

const MirrorState *mirror_survey(Arena *arena, const Mirror *mirror, const MirrorLimits *limits)
{
    Survey survey = {mirror, *limits, false};
    MirrorState *state = scan(arena, mirror->home, survey_entry, &survey);
    state->is_partial = survey.is_partial;
    return state;
}

/* Returns false with errno set. A source that has vanished, as temporary files do, is no fault. One
 * that is being written, as logs are, keeps its recorded size, lest it pass for a result of the
 * program. */
static bool copy_file(const Entry *entry, const char *to)
{
    int source = open(entry->origin, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return errno == ENOENT;
    int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (entry->mode & 0777) | S_IWUSR);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(copy, source, NULL, COPY_CHUNK);
    bool is_copied = sent == 0 && ftruncate(copy, entry->size) == 0 &&
                     futimens(copy, (struct timespec[]){entry->modified, entry->modified}) == 0;
    int error = errno;
    close(source);
    if (copy >= 0)
        close(copy);
    errno = error;
    return is_copied;
}

static const char *entry_create(Arena *arena, const Entry *entry, const char *path)
{
    bool is_made;
    if (S_ISDIR(entry->mode))
        is_made = mkdir(path, 0777) == 0;
    else if (S_ISLNK(entry->mode))
        is_made = symlink(entry->origin, path) == 0;
    else
        is_made = copy_file(entry, path);
    if (is_made)
        return NULL;
    return arena_printf(arena, "cannot make the scratch copy %s: %s; TMPDIR chooses where it goes",
                        path, g_strerror(errno));
}

typedef struct {
    const Mirror *mirror;
    const MirrorState *wanted;
} Pruning;

static bool prune_entry(Arena *arena, Entry *entry, void *context)
{
    const Pruning *pruning = context;
    if (entry_is_in(entry, pruning->wanted))
        return true;
    folder_remove(path_join(arena, pruning->mirror->path, entry->path));
    return false;
}

const char *mirror_restore(Arena *arena, const Mirror *mirror, const MirrorState *state)
{
    Arena *work = arena_new();
    const char *problem = folder_make(arena, mirror->path);
    const MirrorState *kept = scan(work, mirror->path, prune_entry, &(Pruning){mirror, state});
    for (int i = 0; i < state->entries.count && !problem; i++) {
        const Entry *entry = state->entries.items[i];
        if (!g_hash_table_contains(kept->by_path, entry->path))
            problem = entry_create(arena, entry, path_join(work, mirror->path, entry->path));
    }
    arena_free(work);
    return problem;
}

typedef struct {
    const MirrorState *before;
    const char *store, *problem;
    int stored;
} Saving;

static bool save_entry(Arena *arena, Entry *entry, void *context)
{
    Saving *saving = context;
    if (!S_ISREG(entry->mode))
        return S_ISDIR(entry->mode) || S_ISLNK(entry->mode);
    if (entry_is_in(entry, saving->before)) {
        *entry = *(const Entry *)g_hash_table_lookup(saving->before->by_path, entry->path);
        return true;
    }
    const char *kept = arena_printf(arena, "%s/%d", saving->store, saving->stored++);
    if (!saving->problem)
        saving->problem = entry_create(arena, entry, kept);
    entry->origin = kept;
    return true;
}

const MirrorState *mirror_save(Arena *arena, const Mirror *mirror, const MirrorState *before,
                               const char *store, const char **problem)
{
    Saving saving = {before, store, folder_make(arena, store), 0};
    const MirrorState *state = scan(arena, mirror->path, save_entry, &saving);
    *problem = saving.problem;
    return saving.problem ? NULL : state;
}

static StringList files_not_in(Arena *arena, const MirrorState *state, const MirrorState *other)
{
    StringList paths = {0};
    for (int i = 0; i < state->entries.count; i++) {
        const Entry *entry = state->entries.items[i];
        if (S_ISREG(entry->mode) && !(other && entry_is_in(entry, other)))
            VECTOR_PUSH(arena, &paths, arena_strdup(arena, entry->path));
    }
    return paths;
}

StringList mirror_changes(Arena *arena, const Mirror *mirror, const MirrorState *state)
{
    Arena *work = arena_new();
    StringList paths = files_not_in(arena, scan(work, mirror->path, NULL, NULL), state);
    arena_free(work);
    return paths;
}

StringList mirror_files(Arena *arena, const MirrorState *state)
{
    return files_not_in(arena, state, NULL);
}

bool mirror_is_written_since(const char *path, struct timespec since)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return false;
    return status.st_ctim.tv_sec != since.tv_sec ? status.st_ctim.tv_sec > since.tv_sec
                                                 : status.st_ctim.tv_nsec >= since.tv_nsec;
}

typedef struct {
    const char *skipped;
    int left;
} LinkSearch;

static bool is_searched(Arena *arena, Entry *entry, void *context)
{
    (void)arena;
    LinkSearch *search = context;
    return --search->left >= 0 && strcmp(entry->origin, search->skipped) != 0;
}

StringList mirror_written_behind_links(Arena *arena, const Mirror *mirror, const MirrorState *state,
                                       const char *skipped, struct timespec since)
{
    Arena *work = arena_new();
    StringList paths = {0};
    LinkSearch search = {skipped, MOST_LINKED_ENTRIES};
    for (int i = 0; i < state->entries.count; i++) {
        const Entry *link = state->entries.items[i];
        if (!S_ISLNK(link->mode) || !g_path_is_absolute(link->origin) ||
            path_inside(skipped, link->origin) || strcmp(link->origin, mirror->path) == 0 ||
            strcmp(path_name(link->path), ".git") == 0)
            continue;
        /* Deeper links to other places, as in an environment, lead to what others write. */
        if (!path_inside(mirror->home, link->origin) &&
            strchr(link->path, '/') != strrchr(link->path, '/'))
            continue;
        if (mirror_is_written_since(link->origin, since))
            VECTOR_PUSH(arena, &paths, arena_strdup(arena, link->path));
        const MirrorState *behind = scan(work, link->origin, is_searched, &search);
        for (int j = 0; j < behind->entries.count; j++) {
            const Entry *entry = behind->entries.items[j];
            if (S_ISREG(entry->mode) && mirror_is_written_since(entry->origin, since))
                VECTOR_PUSH(arena, &paths, path_join(arena, link->path, entry->path));
        }
    }
    arena_free(work);
    return paths;
}

bool mirror_is_partial(const MirrorState *state)
{
    return state->is_partial;
}

void mirror_link_entries(Arena *arena, const char *from, const char *to)
{
    StringList names = folder_list(arena, from);
    for (int i = 0; i < names.count; i++) {
        g_autofree char *target = g_build_filename(from, names.items[i], NULL);
        g_autofree char *link = g_build_filename(to, names.items[i], NULL);
        if (symlink(target, link) != 0 && errno != EEXIST)
            return;
    }
}

void mirror_link_surroundings(Arena *arena, const Mirror *mirror)
{
    const char *from = mirror->home, *to = mirror->path;
    for (int level = 0; level < SURROUNDING_LEVELS && strcmp(from, "/") != 0; level++) {
        from = path_folder(arena, from);
        to = path_folder(arena, to);
        mirror_link_entries(arena, from, to);
    }
}

static bool replace_folder(GString *text, const char *from, const char *to)
{
    g_autofree char *escaped = g_regex_escape_string(from, -1);
    g_autofree char *pattern =
        g_strdup_printf("(?:(?<=-[A-Za-z]|-isystem|-iquote)|(?<![\\w./-]))%s(?![\\w.-])", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *replaced = g_regex_replace_literal(regex, text->str, -1, 0, to, 0, NULL);
    if (!replaced || strcmp(replaced, text->str) == 0)
        return false;
    g_string_assign(text, replaced);
    return true;
}

/* Spaces stand plainly, or are escaped for make and the shell, or for Ninja. */
static bool relocate_from(const char *home, const char *copy, GString *text)
{
    static const char *const spaces[] = {" ", "\\ ", "$ "};
    bool is_changed = false;
    size_t forms = strchr(home, ' ') ? G_N_ELEMENTS(spaces) : 1;
    for (size_t i = 0; i < forms && strcmp(home, "/") != 0; i++) {
        g_autoptr(GString) from = g_string_new(home);
        g_string_replace(from, " ", spaces[i], 0);
        if (strstr(text->str, from->str))
            is_changed |= replace_folder(text, from->str, copy);
    }
    return is_changed;
}

bool mirror_relocate(const Mirror *mirror, GString *text)
{
    bool is_changed = relocate_from(mirror->home, mirror->path, text);
    if (strcmp(mirror->alias, mirror->home) != 0)
        is_changed |= relocate_from(mirror->alias, mirror->path, text);
    return is_changed;
}
