/* Reading a ring buffer. */
#include "profile/events/ring.h"

#include <string.h>

/* A record after its header. Past the end, words read as zero. */
typedef struct {
    const uint64_t *words;
    size_t count, at;
} Body;

/* Every record but a sample ends with the thread, the time and the event's id. */
enum { TRAILER_WORDS = 3, MAP_PATH_WORD = 8 };

static uint64_t next_word(Body *body)
{
    return body->at < body->count ? body->words[body->at++] : 0;
}

static void next_pair(Body *body, uint32_t *first, uint32_t *second)
{
    uint64_t word = next_word(body);
    uint32_t halves[2];
    memcpy(halves, &word, sizeof halves);
    *first = halves[0];
    *second = halves[1];
}

static bool parse_sample(const Ring *ring, unsigned misc, Body *body, RingRecord *record)
{
    uint64_t id = next_word(body);
    uint64_t address = next_word(body);
    next_pair(body, &record->pid, &record->tid);
    record->time = next_word(body);
    record->kind = RECORD_SAMPLE;
    if (ring->places) {
        const int *place = g_hash_table_lookup(ring->places, &id);
        if (!place)
            return false;
        record->kind = *place == 0 ? RECORD_SAMPLE : RECORD_COUNT;
        record->sample.counts[*place] = next_word(body);
    } else {
        uint64_t count = next_word(body);
        if (count > MOST_EVENTS)
            return false;
        next_word(body); /* the time running */
        for (uint64_t i = 0; i < count; i++)
            record->sample.counts[i] = next_word(body);
        record->sample.is_cumulative = true;
    }
    uint64_t user_address = next_word(body) == PERF_SAMPLE_REGS_ABI_NONE ? 0 : next_word(body);
    record->sample.in_kernel = (misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER;
    record->sample.address = record->sample.in_kernel ? user_address : address;
    record->sample.processor = ring->processor;
    return true;
}

static bool parse_map(Body *body, RingRecord *record)
{
    if (body->count <= MAP_PATH_WORD)
        return false;
    record->kind = RECORD_MAP;
    record->map = (MapRecord){.start = body->words[1],
                              .size = body->words[2],
                              .offset = body->words[3],
                              .inode = body->words[5],
                              .path = g_strndup((const char *)(body->words + MAP_PATH_WORD),
                                                (body->count - MAP_PATH_WORD) * sizeof(uint64_t))};
    return true;
}

static RecordKind switch_kind(unsigned misc)
{
    if (!(misc & PERF_RECORD_MISC_SWITCH_OUT))
        return RECORD_SWITCH_IN;
    return misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? RECORD_PREEMPTED : RECORD_ASLEEP;
}

static bool parse(const Ring *ring, struct perf_event_header header, Body *body, RingRecord *record)
{
    if (header.type == PERF_RECORD_SAMPLE)
        return parse_sample(ring, header.misc, body, record);
    if (body->count < TRAILER_WORDS)
        return false;
    body->count -= TRAILER_WORDS;
    Body trailer = {body->words + body->count, TRAILER_WORDS, 0};
    next_pair(&trailer, &record->pid, &record->tid);
    record->time = next_word(&trailer);
    uint32_t parent_thread = 0;
    switch (header.type) {
    case PERF_RECORD_SWITCH:
        record->kind = switch_kind(header.misc);
        return true;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        record->kind = header.type == PERF_RECORD_FORK ? RECORD_FORK : RECORD_EXIT;
        next_pair(body, &record->pid, &record->parent);
        next_pair(body, &record->tid, &parent_thread);
        return true;
    case PERF_RECORD_COMM:
        record->kind = RECORD_EXEC;
        return header.misc & PERF_RECORD_MISC_COMM_EXEC;
    case PERF_RECORD_MMAP2:
        return parse_map(body, record);
    case PERF_RECORD_LOST:
        next_word(body); /* the event's id */
        G_GNUC_FALLTHROUGH;
    case PERF_RECORD_LOST_SAMPLES:
        record->kind = RECORD_LOST;
        record->lost = next_word(body);
        return true;
    case PERF_RECORD_THROTTLE:
    case PERF_RECORD_UNTHROTTLE:
        record->kind = header.type == PERF_RECORD_THROTTLE ? RECORD_THROTTLE : RECORD_UNTHROTTLE;
        return true;
    default:
        return false;
    }
}

/* A record may run over the end of the buffer and go on at its start. */
static void copy_out(const Ring *ring, uint64_t position, void *to, size_t size)
{
    size_t start = position & (ring->size - 1);
    size_t first = MIN(size, ring->size - start);
    memcpy(to, ring->data + start, first);
    memcpy((uint8_t *)to + first, ring->data, size - first);
}

void ring_drain(const Ring *ring, GArray *records)
{
    uint64_t words[(UINT16_MAX + 1) / sizeof(uint64_t)];
    uint64_t head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
    struct perf_event_header header;
    for (uint64_t tail = ring->control->data_tail; tail < head; tail += header.size) {
        copy_out(ring, tail, &header, sizeof header);
        if (header.size < sizeof header || header.size > MIN(head - tail, ring->size))
            break;
        size_t size = header.size - sizeof header;
        copy_out(ring, tail + sizeof header, words, size);
        RingRecord record;
        memset(&record, 0, sizeof record);
        if (parse(ring, header, &(Body){words, size / sizeof(uint64_t), 0}, &record))
            g_array_append_val(records, record);
    }
    __atomic_store_n(&ring->control->data_tail, head, __ATOMIC_RELEASE);
}
