// run: apply --passes 'outer-lanes(width=8, wide=true)'
// expect: fired outer-lanes 1
// expect: contains own_x
// flags: -march=native
#include "../../data/check.h"

#include <cmath>
#include <vector>

namespace physics {

struct Body {
    double x, mass, force;
};

struct System {
    std::vector<Body> bodies;
    double softening = 0.25;

    void attract()
    {
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            double force = 0;
            for (std::size_t j = 0; j < bodies.size(); ++j) {
                if (i == j)
                    continue;
                const Body &other = bodies[j];
                const double distance = other.x - bodies[i].x;
                force += other.mass / std::sqrt(distance * distance + softening);
            }
            bodies[i].force = force;
        }
    }
};

} // namespace physics

static double bodies(int n)
{
    physics::System system;
    for (int i = 0; i < n; i++)
        system.bodies.push_back({a[i], c[i], 0});
    system.attract();
    for (int i = 0; i < n; i++)
        d[i] = system.bodies[i].force;
    return 0;
}

int main()
{
    CHECK(bodies);
}
