/* The sums of a table's columns, taken one column at a time.
 *
 *     whet optimize examples/columns.c
 */
#include <stdio.h>
#include <stdlib.h>

static void add_columns(int n, double table[n][n], double *sums)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            sums[j] += table[i][j];
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 2000;
    double(*table)[n] = malloc(sizeof(double[n][n]));
    double *sums = calloc(n, sizeof *sums);
    if (!table || !sums)
        return 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            table[i][j] = (i + 3 * j) % 7;
    for (int pass = 0; pass < 20; pass++)
        add_columns(n, table, sums);
    printf("%g\n", sums[n / 2]);
    free(table);
    free(sums);
    return 0;
}
