#pragma once
#include <vector>

namespace physics {
extern const double masses[3];
extern int visits;
struct Cell {
    double heat, flow[2];
};
double force(double x);
double force(int k);
void relax(Cell &cell, const double &by);
double total(const std::vector<double> &values);
double limited(double x);
} // namespace physics
