#include "shared.hpp"

#include <algorithm>
#include <cmath>

namespace physics {
const double masses[3] = {1.5, 2.5, 4};
int visits;

namespace {
constexpr double stiffness = 1.0 / 3;
double squared(double x)
{
    double y = x * x;
    return y;
}
} // namespace

double force(double x) { return stiffness * squared(x) + std::abs(x); }
double force(int k) { return masses[k % 3]; }

void relax(Cell &cell, const double &by)
{
    visits++;
    cell.heat += by;
    cell.flow[1] = cell.flow[0] * by;
}

double total(const std::vector<double> &values)
{
    double sum = 0;
    for (std::size_t i = 0; i < values.size(); i++)
        sum += values[i];
    return sum;
}

double limited(double x) { return std::min(std::sqrt(x * x + 1), 1.25); }
} // namespace physics
