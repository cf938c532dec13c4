/* planted: allocation */
#include <cstdio>
#include <memory>
#include <vector>

struct Particle {
    double position[3];
};

struct Cloud {
    std::vector<std::unique_ptr<Particle>> particles{2000};

    void renew(int step)
    {
        for (auto &particle : particles)
            particle = nullptr;
        for (auto &particle : particles)
            particle.reset(new Particle{{1.0 * step, 0, 0}});
    }
};

int main()
{
    Cloud cloud;
    for (int step = 0; step < 15000; step++)
        cloud.renew(step);
    std::printf("%g\n", cloud.particles[7]->position[0]);
}
