/* So many arrays, each with sizes of its own, need a long guard. */
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    float *cells;
    int columns, depth;
} Grid;

#define AT(g, i, j, k) g->cells[(i) * g->columns * g->depth + (j) * g->depth + (k)]

void blend(int n, Grid *sum, Grid *other, Grid *a, Grid *b, Grid *c, Grid *d, Grid *e, Grid *f)
{
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
            for (int k = 1; k < n; k++) {
                AT(sum, i, j, k) = AT(a, i, j, k) * AT(b, i, j, k) + AT(c, i, j, k) * AT(d, i, j, k);
                AT(other, i, j, k) = AT(e, i, j, k) * AT(f, i, j, k) - AT(a, i, j, k);
            }
}

int main(void)
{
    enum { SIDE = 21, CELLS = SIDE * SIDE * SIDE };
    Grid g[8];
    for (int m = 0; m < 8; m++) {
        g[m] = (Grid){malloc(CELLS * sizeof(float)), SIDE, SIDE};
        for (int i = 0; i < CELLS; i++)
            g[m].cells[i] = (float)((i * (m + 3)) % 17) / 8;
    }
    for (int n = 0; n <= SIDE; n += 7) {
        blend(n, &g[0], &g[1], &g[2], &g[3], &g[4], &g[5], &g[6], &g[7]);
        blend(n, &g[2], &g[1], &g[2], &g[3], &g[4], &g[0], &g[6], &g[7]);
        double total = 0;
        for (int i = 0; i < CELLS; i++)
            total += g[0].cells[i] + 2 * g[1].cells[i] + 3 * g[2].cells[i];
        printf("%a\n", total);
    }
    for (int m = 0; m < 8; m++)
        free(g[m].cells);
    return 0;
}
