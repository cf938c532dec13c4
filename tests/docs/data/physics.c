double force(double x) { return x * x; }
