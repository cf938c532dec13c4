#define SIZE 24
typedef double real;
struct Grid {
    int n;
    real cells[SIZE][SIZE];
};
extern const real weights[2];
real blend(real a, real b);
void unrelated(void);
