// run: apply --passes skip-sums
// expect: fired skip-sums 5
// expect: refused nothing-to-do
// expect: refused jump
#include "../../data/check.h"

static double read_after_the_last(int n)
{
    double error = -1;
    int step;
    for (step = n; step > 0; step -= 2) {
        error = 0;
        for (int i = 0; i < 9; i++) {
            error += a[i];
            a[i] = 0.5 * a[i] + b[i];
        }
        error = sqrt(fabs(error));
    }
    return error + step;
}

static double printed_now_and_then(int n)
{
    int every = 3;
    for (int step = 0; step < n; step++) {
        int total = 0, share;
        for (int i = 0; i < 9; i++)
            total += 1 + keys[i + step];
        share = 1000 / total;
        if (step % every == 0)
            printf("%d\n", share);
    }
    return 0;
}

static double both(int n)
{
    double error = -1;
    for (int step = 1; step <= n; step++) {
        error = 0;
        for (int i = 0; i < 9; i++)
            error += a[i] * step;
        if (step % 4 == 0)
            b[step] = error;
    }
    return error;
}

static double never_read(int n)
{
    double error;
    while (n-- > 0) {
        error = 0;
        for (int i = 0; i < 9; i++)
            error += a[i];
    }
    return 0;
}

static double one_of_two(int n)
{
    double error = 0, total = 0;
    for (int step = 0; step < n; step++) {
        error = 0;
        for (int i = 0; i < 9; i++) {
            error += a[i] * step;
            total += b[i];
        }
    }
    return error + total;
}

static double not_set_in_the_last(int n)
{
    double error = 0;
    for (int step = 0; step < n; step++)
        if (step % 2 == 0) {
            error = 0;
            for (int i = 0; i < 9; i++)
                error += a[i] * step;
        }
    return error;
}

static double ends_early(int n)
{
    double error = 0;
    for (int step = 0; step < n; step++) {
        error = 0;
        for (int i = 0; i < 9; i++)
            error += a[i] * step;
        if (step == 4)
            break;
    }
    return error;
}

static double read_after_a_jump(int n)
{
    double error = 0;
    for (int step = 0; step < n; step++) {
        error = 0;
        for (int i = 0; i < 9; i++)
            error += a[i] * step;
        if (step == 4)
            goto report;
    }
    return 0;
report:
    return error;
}

static double test_changes(int n)
{
    for (int step = 0; step < n; step++) {
        double error = 0;
        for (int i = 0; i < 9; i++) {
            error += a[i];
            b[0] = -b[0];
        }
        if (b[0] > 0)
            c[step] = error;
    }
    return 0;
}

static double read_through_a_pointer(int n)
{
    double error = 0, *seen = &error;
    for (int step = 0; step < n; step++) {
        error = 0;
        for (int i = 0; i < 9; i++)
            error += a[i];
        c[step] = *seen;
    }
    return 0;
}

int main(void)
{
    CHECK(read_after_the_last);
    CHECK(printed_now_and_then);
    CHECK(both);
    CHECK(never_read);
    CHECK(one_of_two);
    CHECK(not_set_in_the_last);
    CHECK(ends_early);
    CHECK(read_after_a_jump);
    CHECK(test_changes);
    CHECK(read_through_a_pointer);
}
