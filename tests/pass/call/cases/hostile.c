// Calls whose meaning is easy to change. Whatever is inlined must print what the calls did.
// run: apply --passes inline
// expect: fired inline
// run: apply --passes 'inline,adjoin,forward,propagate,hoist,unroll(factor=2)'
// expect: fired inline
// other-build: -O2 -DSTEP=3
#include "../../data/check.h"

#ifndef STEP
#define STEP 1
#endif

typedef struct Link {
    struct Link *next;
    double value, cells[2], after;
    unsigned narrow : 3;
} Link;

static int global, *aimed;
static double *cursor;

static int narrowed(unsigned char k) { int own = k; return own + 1; }
static char wrapped(int k) { k *= 50; return k; }
static _Bool truth(double x) { x *= 0.25; return x; }
static double halves(float x) { double y = x; return y / 2; }
static unsigned widened(unsigned k) { if (k > 5) return k / 2; return k; }
static long shifted(long k) { long own = k << 31; return own; }
static int minus(int k) { global++; return -k; }
static int next(void) { return ++global; }
static int peek(void) { int seen = global; return seen; }
static void set_both(int *one, int *other) { *one = 1; *other = 2; *one += 10; }
static void by_value(int k) { global += 5; keys[0] += k; }
static void through(int k) { *aimed += 5; keys[1] += k; }
static void walks(double *p, int n) { while (n-- > 0) *p++ += 1; }
static void retargets(double *p) { cursor = b; p[0] += 1; }
static void unlink_next(Link *link, double *slot) { link->next = link->next->next; *slot += 1; }
static void backward(double *p) { p[-1] += p[0]; }
static void offset(double *p, unsigned k) { p[k] += 2; }
static void flat(double *p) { for (int k = 0; k < 2 * SIZE; k++) p[k] += 1; }
static void rows_of(int width, double m[][width]) { m[1][1] += 3; }
static int is_same(const double *p, const double *q) { if (p == q) return 1; return 0; }
static double *later(double *p) { p += STEP; return p; }
static void own_address(int k) { int *p = &k; *p += 1; keys[2] += k; }
static double fresh(int k) { double t[2] = {0}; t[k] += 1; return t[0] + 2 * t[1]; }
static void skips(int k) { for (int j = 0; j < 4; j++) { if (j == k) continue; if (j > k + 1) return; keys[j]++; } keys[9]++; }
static int nested(int k) { do { switch (k) { case 1: continue; case 2: return 7; } k += 9; } while (0); return k; }
static int shadows(int k) { int r = k; { int k = r * 2; if (k > 6) return k; } return k + r; }
static void copy_of(Link link) { link.value += 1; a[0] += link.value; }
static void reads_copy(Link link, Link *same) { same->value += 1; a[1] += link.value; }
static int counts(int n) { int j; for (j = 0; j < n; j++) if (keys[j] > 28) break; return j; }
static int bound(void) { int n = keys[3] % 7; return n; }
static int search(int key) { for (int j = 0; j < 9; j++) { keys[10]++; if (keys[j] == key) return j; } return -1; }
static double sized(const double v[SIZE]) { double own = v[1]; return own * 2; }

static double conversions(int n)
{
    Link link = {.narrow = 5};
    for (int i = 0; i < n; i++) {
        a[i] = narrowed(i * 40) + wrapped(i) + truth(b[i]);
        b[i] = halves(c[i]) + widened(-i) + shifted(i);
        c[i] = 3 - minus(-i) + widened(link.narrow) - 6;
    }
    return 0;
}

static double orders(int n)
{
    global = 0;
    for (int i = 0; i < n; i++) {
        global += next();
        global %= 20;
        keys[peek()] = 3;
        a[i] = (next(), peek());
        b[i] = i % 2 ? next() : peek();
        c[i] = next() && peek() > 3 && next();
        d[i] = minus(next());
        int first = next(), second = first + peek();
        switch (next() % 3) {
        case 0:
            a[i] += minus(second);
        case 1:
            b[i] += search(i);
        }
    }
    return global;
}

static double aliases(int n)
{
    int own = 1;
    Link ring[3] = {{ring + 1, 1}, {ring + 2, 2}, {ring, 3}};
    global = 0;
    aimed = &own;
    for (int i = 0; i < n; i++) {
        set_both(&own, &own);
        by_value(global);
        through(own + 1);
        cursor = a;
        retargets(cursor);
        unlink_next(ring, &ring->next->value);
        copy_of(ring[1]);
        reads_copy(ring[2], &ring[2]);
        own_address(own);
        keys[4] += is_same(a, a + i % 2) + is_same(&b[i], b + i);
    }
    aimed = NULL;
    return own + ring[0].value + 2 * ring[1].value + 4 * ring[2].value;
}

static double pointers(int n)
{
    for (int i = 0; i < n; i++) {
        walks(a + i, 2);
        backward(&b[i + 1]);
        backward(c + 40 - i);
        offset(d + 40 + -i, i + 1u);
        flat(grid[i]);
        rows_of(SIZE, grid + i);
        rows_of(4, (double(*)[4])grid[i]);
        *later(a + i) += sized(later(b));
        d[i] += fresh(i % 2);
    }
    return 0;
}

static double jumps(int n)
{
    for (int i = 0; i < n; i++) {
        skips(i % 5);
        if (nested(i % 4) == 7)
            continue;
        a[i] = shadows(i) + counts(i);
        for (int j = 0; j < bound(); j++)
            keys[3]++;
        while (search(i) > 4 && b[i] < 3)
            b[i] += 1;
        if (i > 30)
            return shadows(i);
    }
    return 0;
}

int main(void)
{
    CHECK(conversions);
    CHECK(orders);
    CHECK(aliases);
    CHECK(pointers);
    CHECK(jumps);
    return 0;
}
