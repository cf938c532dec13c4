#!/bin/bash
# A program that frees its temporaries in every step is told to keep them; one that does not is not.
. "$(dirname "$0")/../support/lib.sh"

cat >churn.cpp <<'END'
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <vector>

static double step()
{
    std::vector<std::vector<double>> work(16, std::vector<double>(30000, 1));
    return work[rand() % 16][rand() % 30000];
}

int main()
{
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    double sum = 0;
    for (int t = 0; t < 100 || clock() < CLOCKS_PER_SEC / 3; t++)
        sum += step();
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    std::puts(sum > 0 && usage.ru_minflt > 20000 ? "many faults" : "few faults");
}
END

run whet plan churn.cpp --paths-k 0 -o churn.lua
assert_contains churn.lua 'by_runs = true'
run whet apply churn.cpp --recipe churn.lua -o kept.cpp
assert_contains stderr 'freed memory'
c++ churn.cpp -o churn
c++ kept.cpp -o kept
assert_equal "$(./churn)" 'many faults'
assert_equal "$(./kept)" 'few faults'

run whet plan kept.cpp --paths-k 0
assert_lacks stdout keep-memory

# The request goes where every configuration gets it.
sed -i 's/^    prctl.*/#ifdef PARALLEL\n&\n#else\n&\n#endif/' churn.cpp
run whet apply churn.cpp --passes keep-memory -o kept.cpp
assert_contains <(c++ -E -DPARALLEL kept.cpp | tail -20) mallopt
