// run: apply --passes borders
// expect: fired borders 11
// expect: contains a[i] = b[i + 1] - b[i - 1];
// expect: refused nothing-to-do
// expect: refused not-normal
#include "../../data/check.h"

static double periodic(int n)
{
    int i;
    for (i = 0; i < n; i++)
        a[i] = b[(i + 1) % n] - b[(i + n - 1) % n];
    return i;
}

static double directions(int n)
{
    static const int step[] = {0, 1, -1, 2};
    for (int x = 0; x < n; x++)
        for (int q = 0; q < 4; q++) {
            int from = (x - step[q] + 2 * n - n) % n;
            grid[x][q] = b[from + 2];
        }
    return 0;
}

static double negative_remainders(int n)
{
    int shift = 4 - n;
    for (int i = -5; i <= n; i++)
        if (n != 0)
            a[i + 5] = (i + shift) % n + (i - 2) % -n;
    return 0;
}

static double clamped(int n)
{
    int radius = n / 4;
    for (int i = 0; i < n; i++)
        for (int k = -radius; k <= radius; k++) {
            int j = i + k;
            if (j < 0)
                j = 0;
            if (j > n - 1)
                j = n - 1;
            a[i] += b[j];
        }
    return 0;
}

static double chosen(int n)
{
    for (int i = 0; i < n; i++) {
        int left = i == 0 ? n - 1 : i - 1, right = i + 1 < n ? i + 1 : 0;
        a[i] = a[left] + 2 * a[right] + (i != n - 1) + (0 >= i) + (n - i <= 2);
    }
    return 0;
}

static double unsigned_sizes(int n)
{
    size_t size = n < 0 ? 0 : n;
    for (size_t i = 0; i < size; i++)
        a[i] = b[(i + size - 1) % size] + b[(i + 1) % size] + (i - 1) % size + (i - 2 < size);
    return 0;
}

static double wrapping_offset(int n)
{
    unsigned size = n < 0 ? 0 : n, shift = UINT_MAX - 3;
    for (unsigned i = 0; i < size; i++)
        a[i] = (i + shift) % size;
    return 0;
}

static double huge_offset(int n)
{
    long shift = n % 2 ? LONG_MIN : 2;
    for (long i = 0; i < n; i++)
        a[i] = (i + shift) % n;
    return 0;
}

static double near_the_top(int n)
{
    int top = INT_MAX - 1, first = top - (n < 0 ? 0 : n);
    for (int i = first; i < top; i++)
        a[i - first] = (i + 1) % top + (i == first);
    return 0;
}

static double shifted_by(int n, const int *shift)
{
    for (int i = 0; i < n; i++)
        a[i] = b[(i + *shift) % n];
    return 0;
}

static double no_offset(int n)
{
    return shifted_by(n, n > 0 ? keys + 1 : NULL);
}

static double changing_offset(int n)
{
    for (int i = 0; i < n; i++)
        keys[0] = (i + keys[0]) % n;
    return 0;
}

static double offset_under_a_test(int n)
{
    const int *shift = n > 100 ? keys : NULL;
    for (int i = 0; i < n; i++)
        if (shift)
            a[i] = b[(i + *shift) % n];
    return 0;
}

static double offset_in_the_interior_only(int n)
{
    const int *shift = n > 1 ? keys + 1 : NULL;
    for (int i = 0; i < n; i++)
        if (i > 0)
            a[i] = b[(i + *shift) % n];
    return 0;
}

static double downward(int n)
{
    for (int i = n; i > 0; i--)
        a[i] = b[(i + 1) % n];
    return 0;
}

int main(void)
{
    CHECK(periodic);
    CHECK(directions);
    CHECK(negative_remainders);
    CHECK(clamped);
    CHECK(chosen);
    CHECK(unsigned_sizes);
    CHECK(wrapping_offset);
    CHECK(huge_offset);
    CHECK(near_the_top);
    CHECK(no_offset);
    CHECK(changing_offset);
    CHECK(offset_under_a_test);
    CHECK(offset_in_the_interior_only);
    CHECK(downward);
}
