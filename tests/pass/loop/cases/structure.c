// run: apply --passes structure
// expect: fired structure 8
// expect: refused unstructured
#include "../../data/check.h"

static double if_else(int n)
{
    for (int i = 0; i < n; i++) {
        if (b[i] < 0)
            goto negative;
        a[i] = c[i];
        goto done;
    negative:
        c[i + 1] = a[i];
    done:;
    }
    return 0;
}

static double nested(int n)
{
    for (int i = 0; i < n; i++) {
        if (a[i] > 0)
            goto high;
        b[i] = -b[i];
        if (b[i] <= a[i])
            goto join;
        c[i] += 1;
        goto join;
    high:
        c[i] = -c[i];
    join:
        a[i] = b[i] + c[i];
    }
    return 0;
}

static double continues(int n)
{
    for (int i = 0; i < n; i++) {
        if (b[i] < 0)
            continue;
        double t = a[i];
        if (t > 1) {
            c[i] = t;
            continue;
        }
        d[i] = t;
    }
    return 0;
}

static double not_a_number(int n)
{
    b[1] = NAN;
    for (int i = 0; i < n; i++) {
        if (b[i] <= 0)
            continue;
        a[i] = 5;
    }
    return 0;
}

static double tests_last(int n)
{
    int i = 0;
again:
    a[i] += 1;
    i++;
    if (i < n)
        goto again;
    return i;
}

static double tests_first(int n)
{
    int i = 0;
top:
    if (i >= n)
        goto out;
    if (b[i] < 0)
        goto next;
    a[i] = 0;
next:
    i++;
    goto top;
out:
    return i;
}

static double shared_tail(int n)
{
    for (int i = 0; i < n; i++) {
        if (a[i] > 0) {
            if (b[i] > 0)
                goto skip;
            c[i] = 1;
        }
        d[i] = 2;
    skip:
        a[i] = d[i];
    }
    return 0;
}

static double shadows(int n)
{
    double t = 1;
    for (int i = 0; i < n; i++) {
        if (b[i] > 0) {
            double t = a[i];
            if (t > 0)
                continue;
        }
        c[i] = t;
    }
    return 0;
}

static double tangled(int n)
{
    int i = 0;
    if (n > 4)
        goto middle;
top:
    a[i] += 1;
middle:
    i++;
    if (i < n)
        goto top;
    return i;
}

int main(void)
{
    CHECK(if_else);
    CHECK(nested);
    CHECK(continues);
    CHECK(not_a_number);
    CHECK(tests_last);
    CHECK(tests_first);
    CHECK(shared_tail);
    CHECK(shadows);
    CHECK(tangled);
    return 0;
}
