/* planted: memory main chased */
#include <stdio.h>

enum { N = 1 << 21 };

typedef struct Cell {
    struct Cell *next;
    long payload[7];
} Cell;

static Cell cells[N];

int main(void)
{
    for (long i = 0; i < N; i++)
        cells[i] = (Cell){&cells[(i * 1664525 + 1013904223) % N], {i}};
    long sum = 0;
    const Cell *cell = cells;
    for (int step = 0; step < 5000000; step++) {
        sum += cell->payload[0];
        cell = cell->next;
    }
    printf("%ld\n", sum);
}
