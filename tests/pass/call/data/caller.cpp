// Each call is marked with what the pass does: "inlined", or the code of its refusal.
#include "shared.hpp"

#include <cstdio>

static int visits = 40;

int main()
{
    std::vector<double> values = {-0.5, 1.25, 3};
    physics::Cell cells[2] = {{1, {2, 3}}, {4, {5, 6}}};
    double s = 0;
    for (int i = 0; i < 3; i++) {
        s += physics::force(values[i]); /* inlined */
        s += physics::force(i); /* inlined */
        physics::relax(cells[i % 2], cells[0].heat); /* inlined */
        values[i] = physics::total(values); /* inlined */
        s += physics::limited(values[i]); /* inlined */
    }
    std::printf("%a %a %a %d %d\n", s, cells[0].flow[1], cells[1].heat, visits, physics::visits);
}
