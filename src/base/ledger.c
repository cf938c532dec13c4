/* The ledger is a line with its version, and then a line for each file: its SHA-256, two spaces and
 * its name, with C's escapes. While files are being replaced a name has two lines. */
#include "base/ledger.h"

#include "base/draft.h"
#include "base/files.h"
#include "base/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char NAME[] = ".whet-files";
static const char HEADING[] = "whet files, version " G_STRINGIFY(LEDGER_VERSION) "\n";

enum { NAME_COLUMN = 66 };

typedef struct {
    Arena *arena;
    const Delivery *delivery;
    StringList names;      /* that it lists */
    GHashTable *lines;     /* a set */
    GHashTable *inherited; /* a set of names */
    GHashTable *written;   /* from each name of the delivery to its line */
} Ledger;

void delivery_add(Arena *arena, Delivery *delivery, const char *name, const char *text)
{
    VECTOR_PUSH(arena, &delivery->files, (LedgerFile){name, text, strlen(text)});
}

static void release_mapping(void *file)
{
    g_mapped_file_unref(file);
}

const char *delivery_add_copy(Arena *arena, Delivery *delivery, const char *name, const char *path)
{
    GMappedFile *file = g_mapped_file_new(path, FALSE, NULL);
    if (!file)
        return arena_printf(arena, "cannot read %s", path);
    arena_defer(arena, file, release_mapping);
    VECTOR_PUSH(
        arena, &delivery->files,
        (LedgerFile){name, g_mapped_file_get_contents(file), g_mapped_file_get_length(file)});
    return NULL;
}

static const char *path_of(const Ledger *ledger, const char *name)
{
    return path_join(ledger->arena, ledger->delivery->folder, name);
}

static const char *line_of(Arena *arena, const LedgerFile *file)
{
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)file->bytes, file->size);
    g_autofree char *name = g_strescape(file->name, NULL);
    return arena_printf(arena, "%s  %s", sum, name);
}

/* The line of what has that name now: NULL if nothing has, and "" unless it is a plain file. */
static const char *present_line(const Ledger *ledger, const char *name)
{
    struct stat status;
    const char *path = path_of(ledger, name);
    if (lstat(path, &status) != 0)
        return errno == ENOENT ? NULL : "";
    g_autoptr(GMappedFile) file =
        S_ISREG(status.st_mode) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file ? line_of(ledger->arena, &(LedgerFile){name, g_mapped_file_get_contents(file),
                                                       g_mapped_file_get_length(file)})
                : "";
}

static bool is_listed(const Ledger *ledger, const char *line)
{
    return line && g_hash_table_contains(ledger->lines, line);
}

bool ledger_exists(Arena *arena, const char *folder)
{
    return path_exists(path_join(arena, folder, NAME));
}

static Ledger read_ledger(Arena *arena, const Delivery *delivery)
{
    Ledger ledger = {arena, delivery, .lines = arena_string_table(arena),
                     .inherited = arena_string_table(arena), .written = arena_string_table(arena)};
    const char *text = file_read(arena, path_of(&ledger, NAME), NULL);
    g_auto(GStrv) lines = g_strsplit_set(text ? text : "", "\r\n", -1);
    for (char **line = lines; *line; line++) {
        if (strlen(*line) <= NAME_COLUMN)
            continue;
        const char *name = arena_defer(arena, g_strcompress(*line + NAME_COLUMN), g_free);
        if (path_stays_inside(name) && g_hash_table_add(ledger.lines, arena_strdup(arena, *line)))
            VECTOR_PUSH(arena, &ledger.names, name);
    }
    for (int i = 0; !text && i < delivery->inherited.count; i++) {
        const char *name = delivery->inherited.items[i];
        if (path_stays_inside(name) && g_file_test(path_of(&ledger, name), G_FILE_TEST_IS_REGULAR))
            g_hash_table_add(ledger.inherited, (void *)name);
    }
    for (int i = 0; i < delivery->files.count; i++)
        g_hash_table_insert(ledger.written, (void *)delivery->files.items[i].name,
                            (void *)line_of(arena, &delivery->files.items[i]));
    return ledger;
}

static const char *check_name(const Ledger *ledger, const char *name)
{
    const char *line = present_line(ledger, name);
    const char *newer = line ? format_check_older(ledger->arena, path_of(ledger, name)) : NULL;
    if (newer || !line || is_listed(ledger, line) ||
        g_hash_table_contains(ledger->inherited, name) ||
        g_strcmp0(line, g_hash_table_lookup(ledger->written, name)) == 0)
        return newer;
    bool was_own = false;
    for (int i = 0; i < ledger->names.count; i++)
        was_own |= g_str_equal(ledger->names.items[i], name);
    return arena_printf(ledger->arena, "%s has a file %s that %s", ledger->delivery->folder, name,
                        was_own ? "was edited after whet wrote it" : "whet did not write");
}

static const char *find_obstacle(const Ledger *ledger)
{
    const Delivery *delivery = ledger->delivery;
    const char *problem = format_check_older(ledger->arena, path_of(ledger, NAME));
    for (int i = 0; i < delivery->claimed.count && !problem; i++)
        problem = check_name(ledger, delivery->claimed.items[i]);
    for (int i = 0; i < delivery->files.count && !problem; i++)
        problem = check_name(ledger, delivery->files.items[i].name);
    for (int i = 0; !delivery->keeps_others && i < ledger->names.count && !problem; i++)
        problem = check_name(ledger, ledger->names.items[i]);
    return problem;
}

const char *ledger_obstacle(Arena *arena, const Delivery *delivery)
{
    const Ledger ledger = read_ledger(arena, delivery);
    return find_obstacle(&ledger);
}

/* Only a write detects a full quota. */
static const char *try_writing(Arena *arena, const char *folder)
{
    Draft draft;
    const char *problem = draft_write(arena, path_join(arena, path_existing(arena, folder), NAME),
                                      HEADING, strlen(HEADING), false, &draft);
    draft_drop(&draft);
    return problem;
}

const char *delivery_claim(Arena *arena, const Delivery *delivery)
{
    const char *problem = path_check_writable(arena, delivery->folder, true);
    if (!problem)
        problem = try_writing(arena, delivery->folder);
    const char *obstacle = problem ? NULL : ledger_obstacle(arena, delivery);
    return obstacle ? arena_printf(arena, "%s; move it, or choose another place with -o", obstacle)
                    : problem;
}

static const char *draft_ledger(const Ledger *ledger, bool is_final, Draft *draft)
{
    const Delivery *delivery = ledger->delivery;
    GString *text = g_string_append(arena_string(ledger->arena), HEADING);
    g_autoptr(GList) old = g_list_sort(g_hash_table_get_keys(ledger->lines), (GCompareFunc)strcmp);
    for (const GList *line = old; line; line = line->next) {
        g_autofree char *name = g_strcompress((const char *)line->data + NAME_COLUMN);
        if (!is_final || (delivery->keeps_others && !g_hash_table_contains(ledger->written, name)))
            g_string_append_printf(text, "%s\n", (const char *)line->data);
    }
    for (int i = 0; i < delivery->files.count; i++)
        g_string_append_printf(
            text, "%s\n",
            (const char *)g_hash_table_lookup(ledger->written, delivery->files.items[i].name));
    return draft_write(ledger->arena, path_of(ledger, NAME), text->str, text->len, true, draft);
}

static void remove_empty_folders(const Ledger *ledger, const char *name)
{
    name = path_folder(ledger->arena, name);
    while (strchr(name, '/') && rmdir(path_of(ledger, name)) == 0)
        name = path_folder(ledger->arena, name);
}

static const char *move_inherited(const Ledger *ledger)
{
    Arena *arena = ledger->arena;
    const char *folder = path_unused(arena, path_of(ledger, "earlier"));
    g_autoptr(GList) names = g_hash_table_get_keys(ledger->inherited);
    for (const GList *name = names; name; name = name->next) {
        const char *path = path_join(arena, folder, name->data);
        const char *problem = folder_make(arena, path_folder(arena, path));
        if (problem || rename(path_of(ledger, name->data), path) != 0)
            return problem ? problem : file_problem(arena, path, errno);
    }
    return NULL;
}

static void remove_others(const Ledger *ledger)
{
    for (int i = 0; i < ledger->names.count; i++) {
        const char *name = ledger->names.items[i];
        if (!g_hash_table_contains(ledger->written, name) &&
            is_listed(ledger, present_line(ledger, name)) && unlink(path_of(ledger, name)) == 0)
            remove_empty_folders(ledger, name);
    }
}

/* All is on the disk before the first rename. Between any two of those, the ledger is true. */
static const char *write_all(const Ledger *ledger)
{
    Arena *arena = ledger->arena;
    const LedgerFiles *files = &ledger->delivery->files;
    Draft *drafts = ARENA_ARRAY(arena, Draft, files->count + 2), *last = &drafts[files->count + 1];
    const char *problem = draft_ledger(ledger, false, &drafts[0]);
    for (int i = 0; i < files->count && !problem; i++) {
        const LedgerFile *file = &files->items[i];
        if (g_hash_table_contains(ledger->inherited, file->name) ||
            g_strcmp0(present_line(ledger, file->name),
                      g_hash_table_lookup(ledger->written, file->name)) != 0)
            problem = draft_write(arena, path_of(ledger, file->name), file->bytes, file->size, true,
                                  &drafts[i + 1]);
    }
    if (!problem)
        problem = draft_ledger(ledger, true, last);
    if (!problem)
        problem = move_inherited(ledger);
    for (Draft *draft = drafts; draft <= last; draft++) {
        if (!problem && draft == last && !ledger->delivery->keeps_others)
            remove_others(ledger);
        if (!problem && draft->path)
            problem = draft_commit(draft);
        draft_drop(draft);
    }
    return problem;
}

/* Jobs that share a folder take turns, where the file system has locks. */
const char *ledger_write(Arena *arena, const Delivery *delivery)
{
    const char *problem = folder_make(arena, delivery->folder);
    if (problem)
        return problem;
    const int lock = open(delivery->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return file_problem(arena, delivery->folder, errno);
    flock(lock, LOCK_EX);
    const Ledger ledger = read_ledger(arena, delivery);
    problem = find_obstacle(&ledger);
    if (!problem)
        problem = write_all(&ledger);
    flock(lock, LOCK_UN);
    close(lock);
    return problem;
}
