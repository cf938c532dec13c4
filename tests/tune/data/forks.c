/* Runs the case that its argument names under the probes of runtime/replay/bits.c, and prints the
 * verdicts on its calls and the program's own state afterwards. */
#include "replay_format.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void whet_compare(long, long), whet_range(long, long, long, long), whet_slot(long, long, long),
    whet_join(void);
long whet_fork(long);

enum { N = 100000 };
const char *name;
double *heap, *shared, *kept, table[N], spare[N];
#define IS(word) (strcmp(name, word) == 0)

static double nest(int is_variant, double *stack)
{
    double *buffer = malloc(sizeof *buffer * (is_variant ? N : 8));
    buffer = realloc(buffer, sizeof *buffer * 9);
    buffer[0] = is_variant;
    free(buffer);
    free(kept);
    kept = calloc(is_variant ? 3 : 300, sizeof *kept);
#pragma omp parallel for
    for (int i = 0; i < N / 2; i++)
        heap[i] += i;
    spare[7] = is_variant;
    heap[0] = is_variant ? NAN : -NAN;
    stack[1] += IS("stack") && is_variant;
    if (IS("last-bit") && is_variant)
        heap[777] = nextafter(heap[777], 0);
    if (IS("stray") && is_variant)
        heap[N - 1] = 1;
    if (IS("missed") && !is_variant)
        heap[N - 1] = 1;
    if ((IS("static") || IS("own-static")) && is_variant)
        table[N / 2] = 1;
    if (IS("varying"))
        heap[5] = getpid();
    if (IS("shared"))
        *shared += 1;
    if (IS("recursive") && stack[2]++ == 0) {
        whet_compare(0, 0);
        whet_fork(0);
        whet_join();
        heap[N - 1] = is_variant;
    }
    return IS("scalar") ? is_variant : 0;
}

int main(int count, char **words)
{
    double stack[4] = {0};
    name = words[count - 1];
    heap = calloc(N, sizeof *heap);
    shared = mmap(NULL, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    printf("%s:", name);
    for (int call = 0; call < 2; call++) {
        whet_compare(0, IS("own-static"));
        whet_range((long)stack, (long)&stack[3], sizeof *stack, DATA_WRITTEN);
        whet_range((long)spare, (long)&spare[N - 1], sizeof *spare, 0);
        const double result = nest(whet_fork(0) == 1, stack);
        whet_slot((long)&result, sizeof result, DATA_REAL);
        whet_join();
    }
    static const char *const verdicts[] = {"same", "same-results", "different", "varying", "failed"};
    BitsDigest digest;
    FILE *file = fopen("0.bits", "rb");
    if (!file || fread(&digest, sizeof digest, 1, file) != 1)
        return 1;
    for (int i = 0; i < BITS_VERDICTS; i++)
        if (digest.verdicts[i])
            printf(" %d %s", (int)digest.verdicts[i], verdicts[i]);
    printf("; %g %g\n", heap[9], *shared);
    return remove("0.bits");
}
