#include "shared.h"

static const double factor[1] = {2};

double twice(double x) { return x * factor[0] + WIDTH; }
