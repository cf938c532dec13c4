// run: apply --passes allocate-once
// expect: fired allocate-once 4
// expect: refused nothing-to-do
#include "../../data/check.h"

#include <cstdlib>
#include <vector>

#define SIDES 3

static double filled(int n)
{
    const std::vector<double> given(n < 0 ? 0 : n / 2, 2.0);
    int i;
    for (i = 0; i < n; i++) {
        std::vector<double> row(given.size(), -0.0);
        std::vector<int> counts(SIDES);
        counts[i % SIDES] += i;
        for (size_t k = 0; k < row.size(); k += 2)
            row[k] += a[i];
        a[i] = counts[0] + (row.size() > 1 ? 1 / row[1] + row[0] : 0);
    }
    return i;
}

static double negative_size_without_trips(int n)
{
    for (int i = 0; i < n; i++) {
        std::vector<double> row(n);
        row[i] += b[i];
        a[i] = row[0] + row[i];
    }
    return 0;
}

static double grown(int n)
{
    for (int i = 0; i < n; i++) {
        std::vector<int> near;
        for (int k = 0; k < i; k++)
            if (keys[k] < 9)
                near.push_back(k);
        if (near.empty())
            continue;
        a[i] = near.size() + near[0];
    }
    return 0;
}

static double with_malloc(int n)
{
    for (int i = 0; i < n; i++) {
        double *row = (double *)malloc(n * sizeof(double));
        for (int k = 0; k < n; k++)
            row[k] = b[k] * i;
        a[i] = row[i];
        free(row);
    }
    return 0;
}

static double left_alone(int n)
{
    std::vector<double> other(4, 1.0);
    other[1] = 2;
    for (int i = 0; i < n; i++) {
        std::vector<double> longer(i + 1);
        std::vector<double> copy(other);
        std::vector<double> resized(2);
        resized.push_back(1);
        longer[i] = copy[1] + resized[0] + resized.size();
        a[i] = longer[i];
    }
    for (int i = 0; i < n; i++) {
        double *row = (double *)malloc(8);
        row[0] = a[i];
        if (i == 2) {
            free(row);
            break;
        }
        free(row);
    }
    for (int i = 0; i < n; i++) {
        b[i] = other[1];
        std::vector<double> other(3);
        c[i] = other[1];
    }
    return 0;
}

int main()
{
    CHECK(filled);
    CHECK(negative_size_without_trips);
    CHECK(grown);
    CHECK(with_malloc);
    CHECK(left_alone);
}
