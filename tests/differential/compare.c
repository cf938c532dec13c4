/* compare ORIGINAL.so REWRITTEN.so KERNEL...: calls both versions of each kernel on the same data,
 * at many sizes and with arrays that overlap in many ways, and compares every element. It prints
 * "KERNEL VERDICT DETAILS" for each kernel that is not the same.
 *
 * A name that ends in "_" is Fortran's, "_apart" takes no overlapping arrays, "_whole" takes
 * none that overlap in part, and "_rows" takes its matrices as tables of row pointers. */
#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 32, MATRIX = SIDE * SIDE, CUBE = 18 * 18 * 18, SLACK = 2 * SIDE, CPU_SECONDS = 5 };
enum { A, B, C, X, Y, Z, U, V, W, OUT, ARRAYS };

static const struct {
    const char *name;
    int count;
    char type;
} arrays[ARRAYS] = {
    {"a", MATRIX + SLACK, 'd'}, {"b", MATRIX, 'd'}, {"c", MATRIX, 'd'},
    {"x", SIDE + SLACK, 'd'},   {"y", SIDE, 'd'},   {"z", SIDE, 'f'},
    {"u", SIDE + SLACK, 'i'},   {"v", SIDE, 'i'},   {"w", CUBE, 'd'},
    {"out", 16, 'd'},
};

/* What the real arrays hold: numbers in (-1, 1); those with a few, or many, NaNs, infinities and
 * zeros; or little but zeros of both signs, so that extremes tie. */
typedef enum { ORDINARY, FEW_SPECIAL, MANY_SPECIAL, ZEROS, FILLINGS } Filling;

/* The array `alias` lies `offset` elements into `host`; a in a is no overlap. */
typedef struct {
    int n, m, p;
    int alias, host, offset;
    Filling filling;
} Trial;

static const Trial trials[] = {
    {13, 13, 1, A, A, 0, ORDINARY},       {12, 7, 0, A, A, 0, ORDINARY},
    {5, 13, 3, A, A, 0, ORDINARY},        {8, 9, 2, A, A, 0, ORDINARY},
    {0, 6, 1, A, A, 0, ORDINARY},         {7, 0, 2, A, A, 0, ORDINARY},
    {1, 1, 0, A, A, 0, ORDINARY},         {2, 3, 1, A, A, 0, ORDINARY},
    {4, 4, 3, A, A, 0, ORDINARY},         {3, 2, 0, A, A, 0, ORDINARY},
    {0, 0, 0, A, A, 0, ORDINARY},         {11, 11, 1, B, A, 0, ORDINARY},
    {9, 12, 2, C, A, 1, ORDINARY},        {10, 8, 0, C, B, 0, ORDINARY},
    {12, 9, 1, B, A, SIDE + 1, ORDINARY}, {13, 6, 2, Y, X, 1, ORDINARY},
    {9, 9, 3, Y, X, 0, ORDINARY},         {11, 7, 0, X, A, SIDE + 2, ORDINARY},
    {10, 10, 1, V, U, 2, ORDINARY},       {8, 11, 1, Y, X, 7, ORDINARY},
    {7, 7, 2, C, A, 0, ORDINARY},         {13, 12, 1, A, A, 0, FEW_SPECIAL},
    {9, 10, 2, A, A, 0, MANY_SPECIAL},    {3, 5, 0, A, A, 0, MANY_SPECIAL},
    {11, 13, 3, A, A, 0, ZEROS},          {6, 2, 1, A, A, 0, ZEROS},
};

typedef void Kernel(int, int, int, int, void *, void *, void *, void *, void *, void *, void *,
                    void *, void *, void *);
typedef void FortranKernel(int *, int *, int *, int *, void *, void *, void *, void *, void *,
                           void *, void *, void *, void *, void *);

/* What a child process is doing, in memory that its parent reads if it dies. */
typedef struct {
    Trial trial;
    bool is_rewritten;
} Progress;

typedef struct {
    void *libraries[2];
    void *fillings[FILLINGS][ARRAYS];
    void *data[2][ARRAYS];
    Progress *progress;
} Bench;

static size_t element_size(int array)
{
    return arrays[array].type == 'd' ? 8 : 4;
}

static double element(void *const *data, int array, int index)
{
    if (arrays[array].type == 'i')
        return ((int *)data[array])[index];
    return arrays[array].type == 'f' ? ((float *)data[array])[index]
                                     : ((double *)data[array])[index];
}

static size_t array_size(int array)
{
    return arrays[array].count * element_size(array);
}

static double real_value(Filling filling, int value)
{
    static const double special[] = {NAN, -0.0, INFINITY, 0.0, -INFINITY};
    static const double tying[] = {0.0, -0.0, -0.0, 0.0, -0.5, 0.0, -0.0, 0.5};
    if (filling == ZEROS)
        return tying[abs(value) % 8];
    if (filling != ORDINARY && value % (filling == FEW_SPECIAL ? 17 : 3) == 0)
        return special[abs(value) % 5];
    return value / 901.0;
}

static void allocate(void **data)
{
    for (int array = 0; array < ARRAYS; array++)
        data[array] = malloc(array_size(array));
}

static void fill(void *const *data, Filling filling)
{
    unsigned seed = 1 + filling;
    for (int array = 0; array < ARRAYS; array++)
        for (int i = 0; i < arrays[array].count; i++) {
            seed = seed * 1664525U + 1013904223U;
            int value = (int)((seed >> 8) % 1801) - 900;
            double real = real_value(array == OUT ? ORDINARY : filling, value);
            if (arrays[array].type == 'i')
                ((int *)data[array])[i] = value;
            else if (arrays[array].type == 'f')
                ((float *)data[array])[i] = (float)real;
            else
                ((double *)data[array])[i] = real;
        }
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static void call(void *library, const char *name, Trial t, void *const *data)
{
    union {
        void *address;
        Kernel *c;
        FortranKernel *fortran;
    } kernel = {dlsym(library, name)};
    if (!kernel.address)
        abort();
    void *p[ARRAYS];
    memcpy(p, data, sizeof p);
    if (t.alias != t.host)
        p[t.alias] = (char *)data[t.host] + t.offset * element_size(t.host);

    double *rows[3][SIDE];
    for (int array = A; array <= C && ends_with(name, "_rows"); array++) {
        /* Where only vectors overlap, rows of the matrices do too. */
        for (int row = 0; row < SIDE; row++)
            rows[array][row] = (double *)p[array] + SIDE * (t.alias == Y ? row / 2 : row);
        p[array] = rows[array];
    }
    int ld = SIDE;
    if (ends_with(name, "_"))
        kernel.fortran(&t.n, &t.m, &t.p, &ld, p[A], p[B], p[C], p[X], p[Y], p[Z], p[U], p[V], p[W],
                       p[OUT]);
    else
        kernel.c(t.n, t.m, t.p, ld, p[A], p[B], p[C], p[X], p[Y], p[Z], p[U], p[V], p[W], p[OUT]);
}

static void describe(const char *name, const char *verdict, Trial t)
{
    printf("%s %s at n=%d m=%d p=%d", name, verdict, t.n, t.m, t.p);
    if (t.alias != t.host)
        printf(" %s=%s+%d", arrays[t.alias].name, arrays[t.host].name, t.offset);
    if (t.filling != ORDINARY)
        printf(" with %s", t.filling == ZEROS ? "signed zeros" : "NaNs and infinities");
}

/* All NaNs are the same: which operand's bits one inherits is the compiler's choice. */
static bool is_same(const char *name, Trial trial, void *const *expected, void *const *actual)
{
    for (int array = 0; array < ARRAYS; array++) {
        if (memcmp(expected[array], actual[array], array_size(array)) == 0)
            continue;
        for (int i = 0; i < arrays[array].count; i++) {
            double wanted = element(expected, array, i), got = element(actual, array, i);
            if (isnan(wanted) ? !isnan(got) : wanted != got || !signbit(wanted) != !signbit(got)) {
                describe(name, "differs", trial);
                printf(": element %d of %s is %.17g, not %.17g\n", i, arrays[array].name, got,
                       wanted);
                return false;
            }
        }
    }
    return true;
}

static bool run_trial(const Bench *bench, const char *name, Trial trial)
{
    for (int version = 0; version < 2; version++) {
        *bench->progress = (Progress){trial, version == 1};
        for (int array = 0; array < ARRAYS; array++)
            memcpy(bench->data[version][array], bench->fillings[trial.filling][array],
                   array_size(array));
        call(bench->libraries[version], name, trial, bench->data[version]);
    }
    return is_same(name, trial, bench->data[0], bench->data[1]);
}

static void leave_quietly(int signal_number)
{
    (void)signal_number;
    _exit(0);
}

/* Where the original touches no array, a C caller need not pass any. */
static void run_without_arrays(const Bench *bench, const char *name)
{
    void *data[ARRAYS] = {[OUT] = bench->data[0][OUT]};
    char *forbidden = mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int array = 0; array < OUT; array++)
        data[array] = forbidden + (array + 1) * (1 << 16);
    for (int version = 0; version < 2; version++) {
        *bench->progress = (Progress){{0}, version == 1};
        signal(SIGSEGV, version == 0 ? leave_quietly : SIG_DFL);
        call(bench->libraries[version], name, bench->progress->trial, data);
    }
}

static void run_trials(const Bench *bench, const char *name)
{
    bool may_overlap = !ends_with(name, "_") && !ends_with(name, "_apart");
    bool is_whole = ends_with(name, "_whole");
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        Trial trial = trials[i];
        bool is_allowed =
            trial.alias == trial.host || (may_overlap && (!is_whole || trial.offset == 0));
        if (is_allowed && !run_trial(bench, name, trial))
            return;
    }
    if (may_overlap && !is_whole)
        run_without_arrays(bench, name);
}

int main(int argc, char **argv)
{
    Progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    static Bench bench;
    bench.progress = progress;
    for (int version = 0; version < 2; version++) {
        if (argc < 3 || !(bench.libraries[version] = dlopen(argv[1 + version], RTLD_NOW))) {
            fprintf(stderr, "compare: %s\n", argc < 3 ? "too few arguments" : dlerror());
            return 2;
        }
        allocate(bench.data[version]);
    }
    for (Filling filling = ORDINARY; filling < FILLINGS; filling++) {
        allocate(bench.fillings[filling]);
        fill(bench.fillings[filling], filling);
    }
    setvbuf(stdout, NULL, _IONBF, 0);
    for (int i = 3; i < argc; i++) {
        pid_t child = fork();
        if (child == 0) {
            setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS});
            setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
            alarm(20 * CPU_SECONDS);
            run_trials(&bench, argv[i]);
            _exit(0);
        }
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) < 0)
            return 2;
        if (status != 0) {
            describe(argv[i], progress->is_rewritten ? "crashes" : "invalid", progress->trial);
            printf(": wait status %d\n", status);
        }
    }
    return 0;
}
