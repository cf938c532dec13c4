// Where a nest touches no element of an array, the guard's corners lie outside it.
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// run: apply --passes interchange
// expect: fired interchange 2
#include <stdio.h>

static double plane[8][8], other[8][8], cube[8][8][8];

void triangle(int n, double (*p)[8])
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            if (i < j)
                plane[i][j - i - 1] = p[i][j] + 1;
}

void layers(int n, int m, double (*p)[8])
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            if (i < m)
                cube[i][i][j] = p[0][j] + 1;
}

int main(void)
{
    for (int n = 0; n <= 8; n++) {
        triangle(n, other);
        triangle(n, plane);
        layers(n, 0, other);
        layers(n, 3, cube[0]);
    }
    printf("%g %g\n", plane[1][1], cube[2][2][1]);
}
