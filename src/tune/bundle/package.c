/* A folder's worth of files in one: a compressed tar with a checksum for each. */
#include "tune/bundle/package.h"

#include "base/draft.h"
#include "base/files.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16, PEEK_BYTES = 1 << 20 };

/* The last entry: a line for each other one, in order, as sha256sum prints them. */
static const char sums_name[] = "SHA256SUMS";

static void add_sum(GString *sums, GChecksum *checksum, const char *name)
{
    g_string_append_printf(sums, "%s  %s\n", g_checksum_get_string(checksum), name);
}

static bool put_bytes(struct archive *archive, const char *name, const char *bytes, size_t size,
                      bool is_executable)
{
    struct archive_entry *header = archive_entry_new();
    archive_entry_set_pathname(header, name);
    archive_entry_set_filetype(header, AE_IFREG);
    archive_entry_set_perm(header, is_executable ? 0755 : 0644);
    archive_entry_set_size(header, (la_int64_t)size);
    bool is_written = archive_write_header(archive, header) >= ARCHIVE_WARN &&
                      (size == 0 || archive_write_data(archive, bytes, size) == (la_ssize_t)size);
    archive_entry_free(header);
    return is_written;
}

/* Sets *problem only if the entry cannot be read. */
static bool put_entry(Arena *arena, struct archive *archive, const PackageEntry *entry,
                      GString *sums, const char **problem)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file =
        entry->path ? g_mapped_file_new(entry->path, FALSE, &error) : NULL;
    if (error) {
        *problem = arena_strdup(arena, error->message);
        return false;
    }
    const char *bytes = file ? g_mapped_file_get_contents(file) : entry->text;
    size_t size = file ? g_mapped_file_get_length(file) : strlen(entry->text);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    if (size > 0)
        g_checksum_update(checksum, (const guchar *)bytes, (gssize)size);
    add_sum(sums, checksum, entry->name);
    bool is_executable = file && g_file_test(entry->path, G_FILE_TEST_IS_EXECUTABLE);
    return put_bytes(archive, entry->name, bytes, size, is_executable);
}

const char *package_write(Arena *arena, const char *path, const PackageEntries *entries)
{
    const char *real = path_real(arena, path);
    Draft draft;
    const char *problem = draft_open(arena, real ? real : path, &draft);
    if (problem)
        return problem;
    GString *sums = arena_string(arena);
    struct archive *archive = archive_write_new();
    archive_write_set_format_gnutar(archive);
    archive_write_add_filter_zstd(archive);
    bool is_written = archive_write_open_fd(archive, draft.file) == ARCHIVE_OK;
    for (int i = 0; i < entries->count && is_written; i++)
        is_written = put_entry(arena, archive, &entries->items[i], sums, &problem);
    is_written = is_written && put_bytes(archive, sums_name, sums->str, sums->len, false) &&
                 archive_write_close(archive) == ARCHIVE_OK;
    const int error = archive_errno(archive);
    archive_write_free(archive);
    if (!is_written) {
        const char *failure = draft_fail(&draft, error);
        return problem ? problem : failure;
    }
    problem = draft_close(&draft, true);
    return problem ? problem : draft_commit(&draft);
}

static struct archive *new_reader(void)
{
    struct archive *archive = archive_read_new();
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_tar(archive);
    return archive;
}

const char *package_peek(Arena *arena, const char *path, const char *name)
{
    struct archive *archive = new_reader();
    char *text = NULL;
    struct archive_entry *header = NULL;
    const bool is_open = archive_read_open_filename(archive, path, BLOCK_BYTES) == ARCHIVE_OK;
    while (is_open && !text && archive_read_next_header(archive, &header) == ARCHIVE_OK)
        if (g_strcmp0(archive_entry_pathname(header), name) == 0) {
            text = arena_alloc(arena, PEEK_BYTES + 1);
            archive_read_data(archive, text, PEEK_BYTES);
        }
    archive_read_free(archive);
    return text;
}

typedef struct {
    Arena *arena;
    struct archive *archive;
    const char *folder;
    GString *sums;
    int64_t bytes;
} Unpacker;

static const char *damage(const Unpacker *unpacker)
{
    const char *cause = archive_error_string(unpacker->archive);
    return arena_printf(unpacker->arena, "it is damaged, or not a bundle (%s)",
                        cause ? cause : "it ends too soon");
}

static const char *copy_out(Unpacker *unpacker, FILE *file, GChecksum *checksum)
{
    unsigned char block[BLOCK_BYTES];
    for (;;) {
        la_ssize_t size = archive_read_data(unpacker->archive, block, sizeof block);
        if (size <= 0)
            return size < 0 ? damage(unpacker) : NULL;
        g_checksum_update(checksum, block, size);
        if (fwrite(block, 1, (size_t)size, file) != (size_t)size)
            return disk_explain(unpacker->arena, unpacker->folder, errno);
    }
}

static const char *take_entry(Unpacker *unpacker, struct archive_entry *header)
{
    Arena *arena = unpacker->arena;
    const char *name = archive_entry_pathname(header);
    if (!name || !path_stays_inside(name))
        return arena_printf(arena, "the path '%s' leaves its folder", name ? name : "");
    if (archive_entry_filetype(header) == AE_IFDIR)
        return NULL;
    if (archive_entry_filetype(header) != AE_IFREG || archive_entry_hardlink(header))
        return arena_printf(arena, "'%s' is not a plain file", name);
    unpacker->bytes += MIN(archive_entry_size(header), G_MAXINT64 / 2);
    if (unpacker->bytes >> 30 >= PACKAGE_MAX_GIB)
        return arena_printf(arena, "it holds more than %d GiB", PACKAGE_MAX_GIB);
    const char *path = path_join(arena, unpacker->folder, name);
    const char *problem = folder_make(arena, path_folder(arena, path));
    FILE *file = problem ? NULL : fopen(path, "wbx");
    if (!file)
        return problem ? problem
                       : arena_printf(arena, "'%s': %s", name, disk_explain(arena, path, errno));
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    problem = copy_out(unpacker, file, checksum);
    if (fclose(file) != 0 && !problem)
        problem = disk_explain(arena, path, errno);
    if (archive_entry_perm(header) & S_IXUSR)
        g_chmod(path, 0755);
    if (strcmp(name, sums_name) != 0)
        add_sum(unpacker->sums, checksum, name);
    return problem;
}

const char *package_unpack(Arena *arena, const char *path, const char *folder)
{
    Unpacker unpacker = {arena, new_reader(), folder, arena_string(arena), 0};
    const char *problem = NULL;
    if (archive_read_open_filename(unpacker.archive, path, BLOCK_BYTES) != ARCHIVE_OK)
        problem = g_access(path, R_OK) == 0 ? damage(&unpacker) : g_strerror(errno);
    for (struct archive_entry *header = NULL; !problem;) {
        int status = archive_read_next_header(unpacker.archive, &header);
        if (status == ARCHIVE_EOF)
            break;
        problem = status < ARCHIVE_WARN ? damage(&unpacker) : take_entry(&unpacker, header);
    }
    archive_read_free(unpacker.archive);
    const char *sums = problem ? NULL : file_read(arena, path_join(arena, folder, sums_name), NULL);
    if (!problem && g_strcmp0(sums, unpacker.sums->str) != 0)
        problem = "it is damaged, or not a bundle (its files do not match its checksums)";
    return problem;
}
