/* The probes that compare a nest with its variant inside the program, on the same memory.
 *
 *     whet_compare(nest, has_own_statics); whet_range(...)...; whet_rows(...)...;
 *     if (whet_fork(nest) == 1) THE VARIANT else THE ORIGINAL
 *     whet_slot(...)...; whet_join();
 *
 * For some calls whet_fork makes a copy of the process, the judge, which keeps the memory as it
 * was. The judge forks the two sides. Each runs its version of the nest, and at whet_join sends its
 * scalars and every page that it has changed. The program itself waits, and then runs the variant.
 *
 * A range with DATA_WRITTEN holds results, and is compared even on the stack. Any other is scratch
 * space, and is not compared. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "probe.h"
#include "replay_format.h"
#include "side_heap.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Every call is taken until so many bytes have been sent, and then the 2nd, 8th, 32nd and so on. */
enum { FREE_BYTES = 32 << 20, MOST_BYTES = 128 << 20, FORK_COST = 4 << 20 };
enum { PAGE = 4096, PAGES_AT_ONCE = 512, MAPS_BYTES = 1 << 20, MOST_GIB = 256 };
enum { PATH_BYTES = 4200, MOST_FILES = 4096, MOST_SCALAR_BYTES = 1 << 14 };

/* Kinds of range beside whet's own, which are DATA_WRITTEN or 0. */
enum { RANGE_MAPPED = -1, RANGE_STATIC = -2, RANGE_STACK = -3 };

int omp_get_level(void) __attribute__((weak));
void omp_set_num_threads(int count) __attribute__((weak));
void omp_set_max_active_levels(int levels) __attribute__((weak));

typedef struct {
    BitsDigest *digest;
    uint64_t calls;
} Follower;

typedef struct {
    uint64_t count, size;
    unsigned char bytes[MOST_SCALAR_BYTES];
} Scalars;

typedef struct {
    uint64_t address; /* UINT64_MAX after the last */
    unsigned char bytes[PAGE];
} Page;

/* The judge's end of a side. */
typedef struct {
    pid_t process;
    int pipe;
    bool is_broken;
    Scalars scalars;
    Page page;
} Side;

typedef struct {
    Follower followers[CAPTURE_MAX_NESTS];
    bool is_taken; /* the call that is being described */
    Range *ranges;
    size_t count, capacity;
    uint64_t elements;
    bool has_own_statics;

    int depth; /* in a side: how many nests it has entered since its own */
    int pipe;
    Scalars scalars;
    Side sides[2];
    char maps[MAPS_BYTES];
} State;

/* What the judge found in one pair of sides. */
typedef struct {
    bool has_failed[2], differs, strays, has_changed;
    uint64_t bytes;
} Finding;

static State *state(void)
{
    return thread_state(sizeof(State));
}

static void add_range(uint64_t address, uint64_t size, int64_t kind)
{
    State *own = state();
    if (own->count == own->capacity) {
        own->capacity = (2 * own->capacity) + 64;
        Range *larger = realloc(own->ranges, sizeof(Range) * own->capacity);
        if (!larger)
            abort();
        own->ranges = larger;
    }
    own->ranges[own->count++] = (Range){.address = address, .size = size, .flags = kind};
}

static bool meets(uint64_t address, uint64_t size, int64_t kind)
{
    const State *own = state();
    for (size_t i = 0; i < own->count; i++) {
        const Range *range = &own->ranges[i];
        if (range->flags == kind && address < range->address + range->size &&
            range->address < address + size)
            return true;
    }
    return false;
}

static long setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

static void send_bytes(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t more = write(state()->pipe, (const char *)bytes + done, size - done);
        if (more <= 0 && errno != EINTR)
            _exit(1);
        done += more > 0 ? (size_t)more : 0;
    }
}

/* A page that the side has not written is still shared with the judge. Where the kernel does not
 * tell, every page counts as written. */
static void send_changes(int pagemap, const Range *mapping)
{
    const uint64_t exclusive = UINT64_C(1) << 56, swapped = UINT64_C(1) << 62;
    const uint64_t size = (uint64_t)sysconf(_SC_PAGESIZE), end = mapping->address + mapping->size;
    for (uint64_t address = mapping->address; address < end;) {
        uint64_t entries[PAGES_AT_ONCE];
        const off_t place = (off_t)(address / size * sizeof *entries);
        if (pread(pagemap, entries, sizeof entries, place) != (ssize_t)sizeof entries)
            memset(entries, UINT8_MAX, sizeof entries);
        for (uint64_t done = 0; done < PAGES_AT_ONCE * size && address < end;
             done += PAGE, address += PAGE)
            if (entries[done / size] & (exclusive | swapped)) {
                send_bytes(&address, sizeof address);
                send_bytes(at(address), PAGE);
            }
    }
}

PROBE(whet_join, (void))
{
    State *own = state();
    if (!side_heap.is_on || own->pipe == 0 || own->depth-- > 0)
        return;
    const int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    send_bytes(&own->scalars, sizeof own->scalars);
    for (size_t i = 0; i < own->count; i++)
        if (own->ranges[i].flags == RANGE_MAPPED)
            send_changes(pagemap, &own->ranges[i]);
    send_bytes(&(Page){.address = UINT64_MAX}, sizeof(Page));
    _exit(0);
}

/* The program's threads are not forked with it, so a side starts its own or does without. */
static void become_side(int pipe)
{
    static const int fatal[] = {SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGPIPE};
    const long threads = setting(BITS_THREADS_VARIABLE);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        signal(fatal[i], SIG_DFL);
    alarm((unsigned)setting(BITS_SECONDS_VARIABLE));
    state()->pipe = pipe;
    state()->scalars.count = state()->scalars.size = 0;
    if (threads > 1 && omp_set_num_threads)
        omp_set_num_threads((int)threads);
    else if (omp_set_max_active_levels)
        omp_set_max_active_levels(0);
}

static void receive(Side *side, void *bytes, size_t size)
{
    for (size_t done = 0; done < size && !side->is_broken;) {
        const ssize_t more = read(side->pipe, (char *)bytes + done, size - done);
        side->is_broken = more == 0 || (more < 0 && errno != EINTR);
        done += more > 0 ? (size_t)more : 0;
    }
}

static void next_page(Side *side)
{
    receive(side, &side->page, sizeof side->page);
    if (side->is_broken)
        side->page.address = UINT64_MAX;
}

/* A compiler may swap the operands of a sum, and so choose the sign of a NaN. The upper half of a
 * double's NaN is a float's too. */
static bool is_same_half(uint32_t a, uint32_t b)
{
    return a == b || ((a ^ b) == 0x80000000U && (a & 0x7fffffffU) > 0x7f800000U);
}

static bool is_same_word(const unsigned char *left, const unsigned char *right)
{
    uint64_t a = 0, b = 0;
    memcpy(&a, left, sizeof a);
    memcpy(&b, right, sizeof b);
    return (is_same_half((uint32_t)a, (uint32_t)b) &&
            is_same_half((uint32_t)(a >> 32), (uint32_t)(b >> 32))) ||
           (side_heap_holds(a) && side_heap_holds(b));
}

/* For a word that differs. Static memory that one side leaves alone may be the other's temporary.
 */
static void weigh_word(uint64_t address, const unsigned char *a, const unsigned char *b,
                       Finding *finding)
{
    const size_t size = sizeof(uint64_t);
    const bool is_one_sided = !memcmp(a, at(address), size) || !memcmp(b, at(address), size);
    for (size_t i = 0; i < size; i++) {
        const uint64_t byte = address + i;
        if (a[i] == b[i] || meets(byte, 1, 0))
            continue;
        if (meets(byte, 1, DATA_WRITTEN))
            finding->differs = true;
        else if (!meets(byte, 1, RANGE_STACK))
            finding->strays |=
                !(is_one_sided && state()->has_own_statics && meets(byte, 1, RANGE_STATIC));
    }
}

static void compare_page(uint64_t address, const unsigned char *a, const unsigned char *b,
                         Finding *finding)
{
    if (!finding->has_changed && !meets(address, PAGE, 0) && !meets(address, PAGE, RANGE_STACK))
        finding->has_changed = memcmp(a, at(address), PAGE) != 0;
    if (memcmp(a, b, PAGE) == 0)
        return;
    for (size_t i = 0; i < PAGE && !finding->differs; i += sizeof(uint64_t))
        if (!is_same_word(a + i, b + i))
            weigh_word(address + i, a + i, b + i, finding);
}

/* Both send their pages by rising address. For a page that one does not send, it has the judge's.
 */
static Finding compare_sides(Side *sides)
{
    Finding finding = {0};
    for (int i = 0; i < 2; i++) {
        receive(&sides[i], &sides[i].scalars, sizeof(Scalars));
        next_page(&sides[i]);
    }
    for (uint64_t i = 0; i < sides->scalars.size && !sides->is_broken; i += sizeof(uint64_t))
        finding.differs |= !is_same_word(sides[0].scalars.bytes + i, sides[1].scalars.bytes + i);
    for (;;) {
        const Page *a = &sides[0].page, *b = &sides[1].page;
        const uint64_t address = a->address < b->address ? a->address : b->address;
        if (address == UINT64_MAX)
            break;
        compare_page(address, a->address == address ? a->bytes : at(address),
                     b->address == address ? b->bytes : at(address), &finding);
        finding.bytes += PAGE;
        for (int i = 0; i < 2; i++)
            if (sides[i].page.address == address)
                next_page(&sides[i]);
    }
    for (int i = 0; i < 2; i++) {
        finding.has_failed[i] = sides[i].is_broken;
        close(sides[i].pipe);
        waitpid(sides[i].process, NULL, 0);
    }
    return finding;
}

/* Returns in each side the version that it is to run, and in the judge -1, with the finding. */
static long hold_trial(long second_version, Finding *finding)
{
    Side *sides = state()->sides;
    for (int i = 0; i < 2; i++) {
        int ends[2];
        if (pipe(ends) != 0 || (sides[i].process = fork()) < 0)
            _exit(1);
        if (sides[i].process == 0) {
            close(ends[0]);
            become_side(ends[1]);
            return i * second_version;
        }
        close(ends[1]);
        sides[i].pipe = ends[0];
        sides[i].is_broken = false;
    }
    *finding = compare_sides(sides);
    return -1;
}

static bool is_language_runtime(const char *path)
{
    static const char *const names[] = {"libc.so",  "libm.so",     "ld-",       "ld64.so",
                                        "libgomp",  "libomp",      "libiomp",   "libpthread",
                                        "libgcc_s", "libgfortran", "libstdc++", "libc++"};
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strncmp(name, names[i], strlen(names[i])) == 0)
            return true;
    return false;
}

/* What the language's own libraries keep, errno among it, is no result. */
static int add_statics(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    const int64_t kind = is_language_runtime(object->dlpi_name) ? 0 : RANGE_STATIC;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            add_range(object->dlpi_addr + segment->p_vaddr, segment->p_memsz, kind);
        if (segment->p_type == PT_TLS && object->dlpi_tls_data)
            add_range((uintptr_t)object->dlpi_tls_data, segment->p_memsz, kind);
    }
    return 0;
}

static bool read_maps(char *maps)
{
    const int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    size_t size = 0;
    for (ssize_t more; (more = read(file, maps + size, MAPS_BYTES - 1 - size)) > 0;)
        size += (size_t)more;
    close(file);
    maps[size] = 0;
    return size > 0 && maps[size - 1] == '\n' && size < MAPS_BYTES - 1;
}

/* Lists the private memory, and keeps the sides from changing what is shared with the program. */
static bool add_mappings(char *maps, const BitsDigest *digest)
{
    const uint64_t stack = (uintptr_t)__builtin_frame_address(0);
    uint64_t total = 0;
    for (char *line = maps; *line; line = strchr(line, '\n') + 1) {
        const uint64_t begin = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);
        if (line[2] != 'w' || begin == (uintptr_t)digest)
            continue;
        if (line[4] != 'p') {
            mprotect((void *)at(begin), end - begin, PROT_READ);
            continue;
        }
        add_range(begin, end - begin, RANGE_MAPPED);
        if (begin <= stack && stack < end)
            add_range(begin, end - begin, RANGE_STACK);
        total += end - begin;
    }
    return total >> 30 < MOST_GIB;
}

/* If memory runs out, the kernel is to end these copies and nothing of the user's. */
static bool become_judge(const BitsDigest *digest)
{
    enum { THREAD_RECORD_BYTES = 2560 };
    for (int file = 0; file < MOST_FILES; file++)
        close(file);
    for (int file = 0; file <= STDERR_FILENO; file++)
        (void)!open("/dev/null", O_RDWR);
    const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    (void)!write(score, "1000", strlen("1000"));
    close(score);
    if (!read_maps(state()->maps) || !side_heap_open() || !add_mappings(state()->maps, digest))
        return false;
    dl_iterate_phdr(add_statics, NULL);
    add_range((uintptr_t)state(), sizeof(State), 0);
    add_range((uintptr_t)&side_heap, sizeof side_heap, 0);
    add_range((uintptr_t)pthread_self(), THREAD_RECORD_BYTES, 0);
    return true;
}

/* OpenMP keeps its own books on the heap, where they cannot be told from the program's data. */
static BitsVerdict verdict_on(const Finding *finding)
{
    const bool has_team = setting(BITS_THREADS_VARIABLE) > 1 || (omp_get_level && omp_get_level());
    if (finding->has_failed[0] || finding->has_failed[1])
        return BITS_FAILED;
    if (finding->differs || (finding->strays && !has_team))
        return BITS_DIFFERENT;
    return finding->strays ? BITS_SAME_RESULTS : BITS_SAME;
}

/* Returns only in a side. A difference counts unless the original differs from itself too. */
static long judge(BitsDigest *digest)
{
    Finding finding = {0}, control = {0};
    if (!become_judge(digest))
        _exit(1);
    long version = hold_trial(1, &finding);
    if (version < 0 && verdict_on(&finding) == BITS_DIFFERENT)
        version = hold_trial(0, &control);
    if (version >= 0)
        return version;
    const BitsVerdict verdict =
        verdict_on(&control) == BITS_DIFFERENT ? BITS_VARYING : verdict_on(&finding);
    digest->elements += state()->elements + state()->sides->scalars.count;
    digest->changing_calls += finding.has_changed;
    digest->bytes += finding.bytes;
    digest->verdicts[verdict]++;
    _exit(0);
}

static BitsDigest *open_digest(long nest)
{
    const char *folder = getenv(CAPTURE_FOLDER_VARIABLE);
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%ld.bits", folder ? folder : "", nest);
    const int file = folder ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    void *mapping = MAP_FAILED;
    if (file >= 0 && posix_fallocate(file, 0, sizeof(BitsDigest)) == 0)
        mapping = mmap(NULL, sizeof(BitsDigest), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (file >= 0)
        close(file);
    return mapping == MAP_FAILED ? NULL : mapping;
}

static bool is_due(const Follower *follower)
{
    const BitsDigest *digest = follower->digest;
    const uint64_t call = follower->calls;
    if (!digest || digest->verdicts[BITS_DIFFERENT] + digest->verdicts[BITS_FAILED] > 0)
        return false;
    const uint64_t cost = digest->bytes + (FORK_COST * digest->begun);
    const bool is_rare = (call & (call - 1)) == 0 && __builtin_ctzll(call) % 2 == 1;
    return call <= 2 || cost < FREE_BYTES || (is_rare && cost < MOST_BYTES);
}

/* Inside a side, the nests that it calls stay as they were. */
PROBE(whet_compare, (long nest, long has_own_statics))
{
    if (side_heap.is_on)
        return;
    const int saved_errno = errno;
    State *own = state();
    Follower *follower = &own->followers[nest];
    if (follower->calls++ == 0)
        follower->digest = open_digest(nest);
    own->is_taken = is_due(follower);
    own->has_own_statics = has_own_statics;
    own->count = own->elements = 0;
    errno = saved_errno;
}

/* An empty range also ends before it begins; only a section with a negative stride is lost. */
PROBE(whet_range, (long first, long last, long element_size, long flags))
{
    if (side_heap.is_on || !state()->is_taken || last < first)
        return;
    const uint64_t size = (uint64_t)(last - first + element_size);
    add_range((uint64_t)first, size, flags & DATA_WRITTEN);
    state()->elements += flags & DATA_WRITTEN ? size / (uint64_t)element_size : 0;
}

PROBE(whet_rows,
      (long first, long last, long entry_size, long from, long to, long element_size, long flags))
{
    if (!side_heap.is_on && state()->is_taken)
        each_row(whet_range, first, last, entry_size, from, to, element_size, flags);
}

static long fork_judge(BitsDigest *digest)
{
    digest->begun++;
    const pid_t process = fork();
    if (process == 0)
        return judge(digest);
    while (process > 0 && waitpid(process, NULL, 0) < 0 && errno == EINTR)
        continue;
    return -1;
}

TIMER_PROBE(whet_fork)
{
    if (side_heap.is_on) {
        state()->depth++;
        return 0;
    }
    const int saved_errno = errno;
    BitsDigest *digest = state()->followers[nest].digest;
    const long version = state()->is_taken ? fork_judge(digest) : -1;
    state()->is_taken = false;
    errno = saved_errno;
    if (version >= 0)
        return version;
    return digest && digest->verdicts[BITS_DIFFERENT] + digest->verdicts[BITS_FAILED] == 0;
}

/* For Fortran, in which a function would have to be declared. */
PROBE(whet_fork_into, (long nest, long *variant))
{
    *variant = whet_fork(nest);
}

PROBE(whet_slot, (long address, long size, long flags))
{
    enum { X87_BYTES = 10 };
    Scalars *scalars = &state()->scalars;
    const uint64_t room = ((uint64_t)size + sizeof(uint64_t) - 1) & -sizeof(uint64_t);
    if (!side_heap.is_on || state()->depth > 0 || scalars->size + room > MOST_SCALAR_BYTES)
        return;
    const bool is_padded = __LDBL_MANT_DIG__ == 64 && size == sizeof(long double) &&
                           (flags & (DATA_REAL | DATA_QUAD)) == DATA_REAL;
    memset(scalars->bytes + scalars->size, 0, room);
    memcpy(scalars->bytes + scalars->size, at((uint64_t)address),
           is_padded ? X87_BYTES : (size_t)size);
    scalars->size += room;
    scalars->count++;
}
