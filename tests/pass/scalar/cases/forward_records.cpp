// A pointer to an element of an array of records.
// run: apply --passes forward
// expect: contains cells[i].f[1] += 
// expect: contains node = node->next;
#include <cstdio>
#define FIRST(cell) ((cell)->f[0])
struct Cell {
    double f[2];
    Cell *next;
    double sum() const { return f[0] + f[1]; }
};

void relax(int n, Cell *cells, const Cell *old)
{
    for (int i = 0; i < n; i++) {
        Cell *c = &cells[i];
        const Cell *before = old + i;
        c->f[1] += FIRST(c) - before->sum();
        c->f[0] = c->sum();
    }
    for (int i = 0; i < n; i++) {
        Cell *node = &cells[i];
        while (node->next)
            node = node->next;
        Cell *own = cells[i].next;
        cells[i].next = nullptr;
        node->f[0] += own ? own->f[1] : 1;
    }
}

int main()
{
    for (int n = 0; n <= 3; n++) {
        Cell cells[3] = {{{1, 2}, &cells[1]}, {{3, 4}, &cells[2]}, {{5, 0.5}, nullptr}};
        relax(n, cells, cells);
        std::printf("%a %a %a\n", cells[0].f[1], cells[1].f[0], cells[2].f[0]);
    }
}
