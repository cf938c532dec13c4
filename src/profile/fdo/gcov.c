/* The formats of gcc/gcov-io.h. A file is a header and then records: a tag, a length and the data,
 * in 32-bit words. From gcc 12 on the header has one more word, lengths are in bytes instead of
 * words, and strings are not padded. */
#include "profile/fdo/gcov.h"

#include <string.h>

static const uint32_t NOTES_MAGIC = 0x67636e6f, COUNTS_MAGIC = 0x67636461;
static const uint32_t TAG_FUNCTION = 0x01000000, TAG_BLOCKS = 0x01410000, TAG_ARCS = 0x01430000,
                      TAG_ARC_COUNTS = 0x01a10000, TAG_SUMMARY = 0xa1000000;

enum { WORD = 4, ARC_ON_TREE = 1, ARC_FAKE = 2, FIRST_IN_BYTES = 12, MOST_COUNTERS = 1 << 24 };

/* No run counts this far, and sums of such totals still fit. */
static const uint64_t LARGEST_TOTAL = (uint64_t)1 << 52;

static const char DAMAGED[] = "it is damaged or cut short";

typedef struct {
    const char *at, *end;
    size_t unit; /* bytes in one of a length */
    bool has_failed;
} Reader;

static Reader take(Reader *reader, size_t size)
{
    reader->has_failed |= size > (size_t)(reader->end - reader->at);
    const char *start = reader->at;
    reader->at = reader->has_failed ? reader->end : start + size;
    return (Reader){reader->has_failed ? reader->end : start, reader->at, reader->unit,
                    reader->has_failed};
}

static uint32_t read_word(Reader *reader)
{
    uint32_t word = 0;
    Reader bytes = take(reader, WORD);
    if (!bytes.has_failed)
        memcpy(&word, bytes.at, WORD);
    return word;
}

static const char *read_string(Arena *arena, Reader *reader)
{
    Reader bytes = take(reader, read_word(reader) * reader->unit);
    return arena_strndup(arena, bytes.at, strnlen(bytes.at, (size_t)(bytes.end - bytes.at)));
}

static GcovKey read_key(Reader *reader)
{
    GcovKey key;
    key.ident = read_word(reader);
    key.line_checksum = read_word(reader);
    key.graph_checksum = read_word(reader);
    return key;
}

/* "B22*" is 12.2. */
static int major_version(uint32_t version)
{
    int tens = (int)(version >> 24), ones = (int)((version >> 16) & 0xff);
    return g_ascii_isupper(tens) && g_ascii_isdigit(ones) ? (10 * (tens - 'A')) + ones - '0' : 0;
}

static const char *read_header(Arena *arena, Reader *reader, uint32_t magic, uint32_t *version,
                               uint32_t *stamp)
{
    if (read_word(reader) != magic)
        return magic == NOTES_MAGIC ? "it is not a .gcno file" : "it is not a .gcda file";
    *version = read_word(reader);
    *stamp = read_word(reader);
    int major = major_version(*version);
    if (reader->has_failed)
        return DAMAGED;
    if (major < GCOV_OLDEST || major > GCOV_NEWEST)
        return arena_printf(
            arena, "its format version, %08x, is unknown: whet reads those of gcc %d to %d",
            *version, GCOV_OLDEST, GCOV_NEWEST);
    reader->unit = major >= FIRST_IN_BYTES ? 1 : WORD;
    if (major >= FIRST_IN_BYTES)
        read_word(reader);
    return NULL;
}

static GcovRoutine read_routine(Arena *arena, Reader *record)
{
    GcovRoutine routine = {.key = read_key(record), .flow = {.blocks = FLOW_EXIT + 1, .unit = 1}};
    routine.name = read_string(arena, record);
    read_word(record); /* whether the compiler made it */
    routine.file = read_string(arena, record);
    routine.line = read_word(record);
    return routine;
}

static void read_arcs(Arena *arena, Reader *record, Flow *flow)
{
    uint32_t from = read_word(record), blocks = (uint32_t)flow->blocks;
    while (record->at < record->end) {
        uint32_t to = read_word(record), flags = read_word(record);
        record->has_failed |=
            from >= blocks || to >= blocks || from == FLOW_EXIT || to == FLOW_ENTRY;
        if (!record->has_failed)
            VECTOR_PUSH(arena, &flow->arcs,
                        (FlowArc){(int)from, (int)to, .is_counted = !(flags & ARC_ON_TREE),
                                  .is_fake = flags & ARC_FAKE});
    }
}

const char *gcov_read_notes(Arena *arena, const char *bytes, size_t size, GcovUnit *unit)
{
    Reader reader = {bytes, bytes + size, 1, false};
    const char *problem = read_header(arena, &reader, NOTES_MAGIC, &unit->version, &unit->stamp);
    if (problem)
        return problem;
    read_string(arena, &reader); /* the compiler's folder */
    read_word(&reader);          /* whether it marks blocks that did not run */
    Flow *flow = NULL;
    size_t blocks_left = size / WORD; /* each block has a record */
    for (uint32_t tag; reader.at < reader.end && (tag = read_word(&reader));) {
        Reader record = take(&reader, read_word(&reader) * reader.unit);
        if (tag == TAG_FUNCTION) {
            VECTOR_PUSH(arena, &unit->routines, read_routine(arena, &record));
            flow = &unit->routines.items[unit->routines.count - 1].flow;
        } else if (tag == TAG_BLOCKS) {
            uint32_t blocks = read_word(&record);
            if (!flow || flow->arcs.count > 0 || blocks <= FLOW_EXIT || blocks > blocks_left)
                return DAMAGED;
            blocks_left -= blocks;
            flow->blocks = (int)blocks;
        } else if (tag == TAG_ARCS && flow) {
            read_arcs(arena, &record, flow);
        }
        reader.has_failed |= record.has_failed;
    }
    return reader.has_failed ? DAMAGED : NULL;
}

static void read_counters(Arena *arena, Reader *data, GcovRecord *record)
{
    record->count = (int)((data->end - data->at) / (2 * WORD));
    record->counts = ARENA_ARRAY(arena, int64_t, record->count + 1);
    uint64_t total = 0;
    for (int i = 0; i < record->count; i++) {
        uint64_t count = read_word(data);
        count |= (uint64_t)read_word(data) << 32;
        total += MIN(count, LARGEST_TOTAL);
        data->has_failed |= total >= LARGEST_TOTAL;
        record->counts[i] = data->has_failed ? 0 : (int64_t)count;
    }
}

/* A negative length stands for that many zeroes, and an empty function record for a routine of
 * which the linker took another file's copy. */
const char *gcov_read_counts(Arena *arena, const char *bytes, size_t size, GcovCounts *counts)
{
    Reader reader = {bytes, bytes + size, 1, false};
    const char *problem =
        read_header(arena, &reader, COUNTS_MAGIC, &counts->version, &counts->stamp);
    GcovRecord *record = NULL;
    for (uint32_t tag; !problem && reader.at < reader.end && (tag = read_word(&reader));) {
        int64_t length = (int32_t)read_word(&reader) * (int64_t)reader.unit;
        Reader data = take(&reader, (size_t)MAX(length, 0));
        if (tag == TAG_SUMMARY) {
            counts->runs = read_word(&data);
        } else if (tag == TAG_FUNCTION && length == 0) {
            record = NULL;
        } else if (tag == TAG_FUNCTION) {
            VECTOR_PUSH(arena, &counts->records, (GcovRecord){.key = read_key(&data)});
            record = &counts->records.items[counts->records.count - 1];
        } else if (tag == TAG_ARC_COUNTS && record) {
            *record = (GcovRecord){.key = record->key, .values = data.end};
            if (length >= 0)
                read_counters(arena, &data, record);
            else
                record->count = (int)MIN(-length / (2 * WORD), MOST_COUNTERS);
        } else if (record && record->values) {
            record->values_size = (size_t)(data.end - record->values);
        }
        reader.has_failed |= data.has_failed;
    }
    return reader.has_failed ? DAMAGED : problem;
}

static int counter_count(const Flow *flow)
{
    int count = 0;
    for (int i = 0; i < flow->arcs.count; i++)
        count += flow->arcs.items[i].is_counted;
    return count;
}

static void *checksums_of(GcovKey key)
{
    return GSIZE_TO_POINTER(((uint64_t)key.line_checksum << 32) | key.graph_checksum);
}

/* Not by the ident, which depends on the name of the object file. */
const GcovRecord **gcov_match(Arena *arena, const GcovUnit *unit, const GcovCounts *counts)
{
    const GcovRecord **matches = ARENA_ARRAY(arena, const GcovRecord *, unit->routines.count + 1);
    g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < counts->records.count; i++)
        g_hash_table_insert(records, checksums_of(counts->records.items[i].key),
                            &counts->records.items[i]);
    for (int i = 0; i < unit->routines.count; i++) {
        const GcovRoutine *routine = &unit->routines.items[i];
        const GcovRecord *record = g_hash_table_lookup(records, checksums_of(routine->key));
        matches[i] = record && record->count == counter_count(&routine->flow) ? record : NULL;
    }
    return matches;
}

void gcov_add(GcovRoutine *routine, const GcovRecord *record, int weight)
{
    for (int i = 0, next = 0; i < routine->flow.arcs.count && record->counts; i++)
        if (routine->flow.arcs.items[i].is_counted)
            routine->flow.arcs.items[i].count += weight * record->counts[next++];
}

static void write_words(GString *file, const uint32_t *words, size_t count)
{
    g_string_append_len(file, (const char *)words, (gssize)(count * WORD));
}

static void write_routine(GString *file, const GcovRoutine *routine, uint32_t word,
                          const GcovRecord *old)
{
    const GcovKey *key = &routine->key;
    uint32_t head[] = {TAG_FUNCTION,
                       3 * word,
                       key->ident,
                       key->line_checksum,
                       key->graph_checksum,
                       TAG_ARC_COUNTS,
                       2 * word * (uint32_t)counter_count(&routine->flow)};
    write_words(file, head, G_N_ELEMENTS(head));
    bool keeps_values = old && old->values;
    for (int i = 0, next = 0; i < routine->flow.arcs.count; i++) {
        const FlowArc *arc = &routine->flow.arcs.items[i];
        if (!arc->is_counted)
            continue;
        write_words(file, (uint32_t[]){(uint32_t)arc->count, (uint32_t)(arc->count >> 32)}, 2);
        keeps_values = keeps_values && arc->count == (old->counts ? old->counts[next++] : 0);
    }
    if (keeps_values)
        g_string_append_len(file, old->values, (gssize)old->values_size);
}

GString *gcov_write_counts(Arena *arena, const GcovUnit *unit, double hot_count,
                           const GcovCounts *old)
{
    GString *file = arena_string(arena);
    bool is_in_bytes = major_version(unit->version) >= FIRST_IN_BYTES;
    uint32_t word = is_in_bytes ? WORD : 1;
    uint32_t largest = (uint32_t)MIN((hot_count * FLOW_HOT_FRACTION) + 0.5, UINT32_MAX);
    write_words(file, (uint32_t[]){COUNTS_MAGIC, unit->version, unit->stamp, 0}, 3 + is_in_bytes);
    write_words(file, (uint32_t[]){TAG_SUMMARY, 2 * word, old ? old->runs : 1, largest}, 4);
    const GcovRecord **records = old ? gcov_match(arena, unit, old) : NULL;
    for (int i = 0; i < unit->routines.count; i++)
        write_routine(file, &unit->routines.items[i], word, records ? records[i] : NULL);
    write_words(file, (uint32_t[]){0}, 1);
    return file;
}

/* gcc's CRC-32, highest bit first, over a string and its NUL. */
static uint32_t add_checksum(uint32_t sum, const char *text)
{
    for (size_t i = 0, length = strlen(text); i <= length; i++) {
        sum ^= (uint32_t)(uint8_t)text[i] << 24;
        for (int bit = 0; bit < 8; bit++)
            sum = (sum << 1) ^ (sum >> 31 ? 0x04c11db7 : 0);
    }
    return sum;
}

static uint32_t line_checksum(const GcovRoutine *routine, const char *file)
{
    return add_checksum(add_checksum(routine->line, file), routine->name);
}

/* A prefix map may already have respelled the name in the notes, but never the checksum. */
void gcov_respell(Arena *arena, GcovUnit *unit, const char *from, const char *to)
{
    for (int i = 0; i < unit->routines.count; i++) {
        GcovRoutine *routine = &unit->routines.items[i];
        const char *prefix = g_str_has_prefix(routine->file, from) ? from : to;
        if (!g_str_has_prefix(routine->file, prefix))
            continue;
        const char *rest = routine->file + strlen(prefix);
        const char *old = arena_printf(arena, "%s%s", from, rest);
        if (line_checksum(routine, old) != routine->key.line_checksum)
            continue;
        routine->file = arena_printf(arena, "%s%s", to, rest);
        routine->key.line_checksum = line_checksum(routine, routine->file);
    }
}
