/* What the preprocessor and C's corners can do to a reader. It prints the same however it is
 * printed again. */
#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define N 5
#define REAL float
#define LOOSE 2 + 3
#define PAIR 1, 2
#define AT(i, j) cells[(i) * N + (j)]
#define SQUARE(x) x *x
#define SUFFIXED(x) x##f
#define FIELD(name) (point.name + name)
#define SHOW(x) printf(#x " = %d\n", x)
#define SWAP(a, b) do { int kept = a; a = b; b = kept; } while (0)
#define TWO(a) a += 1; a *= 2
#define ENDED(a) a += 3;
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define GRID(i, j) EACH(i, N) EACH(j, N)
#define CLAMP(a) a -= 1; if (a > 50) { a = 50; }
#define BEGIN {
#define END }
#define NOTHING(x)
#define LEAVE_IF(c) if (c) break
#define LARGER(a, b) ({ int first = (a), second = (b); first > second ? first : second; })
#define UNROLLED _Pragma("GCC unroll 2")

struct point { int x, y : 5; union { int whole; char bytes[4]; }; };
typedef int Row[N];
enum { LOW = -1, HIGH = 1 << 4 };
static int cells[N * N];

static int add(int a, int b) { return a + b; }

static int offset = 4;
#define offset (offset + 1)

static int total(int count, ...)
{
    va_list list;
    int sum = 0;
    va_start(list, count);
    while (count--)
        sum += va_arg(list, int);
    va_end(list);
    return sum;
}

static void expressions(int x, int y)
{
    struct point point = {.x = 3, .y = 4};
    int list[] = {x, y + 1, [3] = 9}, *cursor = list, plain[2] = {x, -y};
    int nested[2][2] = {{x, 1}, {2, y}};
    REAL third = SUFFIXED(1.0) / 3;
    point.whole = 0x01020304;
    printf("%d %d %d\n", x * LOOSE, add(PAIR), SQUARE(x + 1));
    printf("%d %d %d\n", FIELD(x), LARGER(x, y), point.bytes[0]);
    SHOW(x + y + nested[1][1]);
    printf("%d\n", offset * x);
    printf("%d %d %d %d\n", - -x, 1[list], *++cursor, plain[1] - -1);
    printf("%.9f %g %zu\n", third, sqrt((REAL)x), sizeof list / sizeof *list);
    printf("%lu %d %c%s\n", 18446744073709551615UL, LOW * HIGH, 'a' + 1, "b" "\tc\"");
    printf("%d %d\n", x ?: y, _Generic(third, float: 1, default: 2));
    x = y = (x++, x << 2 | 1);
    assert(x == y);
    printf("%d %d\n", x, total(3, x, y, ((int[]){4, 5})[1]));
}

static int statements(int n)
{
    int a = 1, b = 2, i, j;
    static int calls;
    Row rows[2] = {{0}};
    GRID(r, c) AT(r, c) = r - c;
    EACH(k, n) BEGIN
        SWAP(a, b);
        if (k & 1)
            TWO(a);
        ENDED(b)
        ENDED(b);
        CLAMP(b);
        NOTHING(a = 0);
        LEAVE_IF(a > 90);
    END
    for (i = 0, j = n; i < j; i++, j--)
        rows[i & 1][j % N] += AT(i % N, 1);
    for (i = 0;; i++)
        if (i > 2) break; else continue;
    for (; i; ) i--;
    for (i = n; 0 < i; i = i - 2) ;
    do a++; while (a % 4);
    if (a > 0)
        for (i = 0; i < 2; i++) {
            if (b < 0)
                b = 0;
        }
    else
        b = -1;
    switch (n) {
    case 0:
    case 1 ... 3:
        a++; /* falls through */
    default: {
        int n = 7;
        b += n;
    } break;
    case HIGH:
        goto done;
    }
    calls++;
done:
    return a + b + rows[0][1] + rows[1][2] + calls;
}

static int directives(int n)
{
    int sum = 0, i, j;
#pragma scop
    for (i = 0; i < n; i++)
#pragma GCC ivdep
        for (j = 0; j < N; j++)
            cells[j] += i;
#pragma endscop
#ifdef _OPENMP
#pragma omp parallel for collapse(2) reduction(+ : sum)
#endif
    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++)
            for (int k = 0; k < 2; k++)
                sum += AT(i, j) * k;
    UNROLLED
    for (i = 0; i < n; i++) {
#if N > 9
        sum -= 1;
#else
        sum += 1;
#endif
    }
    for (i = 0; i < n
#if N < 9
         - 1
#endif
         ; i++)
        for (j = 0; j < n; j++)
            sum += j;
#pragma omp parallel num_threads(1)
    {
        for (int k = 0; k < n; k++) {
#pragma omp atomic
            sum += k;
#pragma omp barrier
        }
    }
    return sum;
}

int main(void)
{
    expressions(2, 7);
    for (int n = 0; n < 20; n += 4)
        printf("%d %d\n", statements(n), directives(n));
    return 0;
}
