// run: apply --passes 'split-fields(routine=drift)'
// expect: fired split-fields
// expect: contains p_x[i] += dt * p_v[i];
// expect: remark with up to 50% more memory
// run: apply --passes 'split-fields(routine=everything)'
// expect: refused memory
// expect: unchanged
// run: apply --passes 'tile(routine=everything, size=4:0),split-fields(routine=everything),vectorize'
// expect: fired split-fields
// expect: remark at most 64 KB
// run: apply --passes 'split-fields(share=100)'
// expect: fired split-fields 6
// expect: contains p[2 * i].x
// expect: contains p[i] = p[i - 1];
// expect: contains if (valid[i % 9] > 0 && i < valid[0]) p[i].x
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef struct { double x, v, f[3]; float mass; int hits; } Particle;

void drift(int n, int steps, Particle *p, double dt)
{
    for (int t = 0; t < steps; t++)
        for (int i = 0; i < n; i++) {
            p[i].x += dt * p[i].v;
            if (p[i].x > 2) p[i].v = -p[i].v;
        }
}

void everything(int n, int steps, Particle *p)
{
    for (int t = 0; t < steps; t++)
        for (int i = 0; i < n; i++) {
            Particle *own = &p[i];
            for (int k = 0; k < 3; k++)
                own->f[k] = own->f[k] * 0.5 + own->x * k;
            own->v += own->f[2] / own->mass;
            own->x += own->v;
            own->hits++;
        }
}

// The other array may lie inside the records.
void neighbours(int n, int steps, Particle *p, double *out)
{
    for (int t = 0; t < steps; t++)
        for (int i = 1; i < n - 1; i++) {
            p[i].v += p[i - 1].x - p[i + 1].x;
            out[0] += p[i].v;
        }
}

void pair(int n, int steps, Particle *p, const Particle *q)
{
    for (int t = 0; t < steps; t++)
        for (int i = 0; i < n; i++)
            p[i].x = 0.5 * q[i].x + t;
}

void grid(int rows, int columns, int steps, Particle *p)
{
    for (int t = 0; t < steps; t++)
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++)
                p[y * columns + x].v += p[y * columns + x].mass * x;
}

// A store that may never run goes back only where it could have.
void late(int n, int steps, Particle *p)
{
    for (int t = 0; t < steps; t++)
        for (int i = 0; i < n; i++) {
            p[i].v += p[i].x;
            if (t > 1 && i > 2) p[i].x = t;
        }
}

// Gaps, whole records, and elements that may not exist.
void left(int n, int steps, Particle *p, const int *valid)
{
    for (int t = 0; t < steps; t++)
        for (int i = 0; i < n / 2; i++)
            p[2 * i].x += t;
    for (int t = 0; t < steps; t++)
        for (int i = 1; i < n; i++) {
            p[i] = p[i - 1];
            p[i].v += 1;
        }
    for (int t = 0; t < steps; t++)
        for (int i = 0; i < n + 1000; i++)
            if (valid[i % 9] > 0 && i < valid[0]) p[i].x *= valid[i];
}

int main(void)
{
    for (int n = 0; n <= 9; n++)
        for (int steps = 0; steps <= 3; steps++) {
            Particle *p = malloc(n * sizeof *p + 1);
            int valid[9] = {n, 2, 3, 1, 2, 3, 1, 2, 3};
            double out = 0;
            for (int i = 0; i < n; i++)
                p[i] = (Particle){0.3 * i, 1.0 / (i + 1), {1, 2, i}, i + 0.5f, i};
            drift(n, steps, p, 0.7), everything(n, steps, p), neighbours(n, steps, p, &out);
            if (n > 3) neighbours(n, steps, p, &p[3].x), pair(n - 1, steps, p + 1, p);
            pair(n / 2, steps, p, p + n / 2), grid(n / 3, 3, steps, p), late(n, steps, p);
            for (int i = 0; i < n; i++)
                printf("%a %a %a %d %a\n", p[i].x, p[i].v, p[i].f[1], p[i].hits, out);
            left(n, steps, p, valid);
            for (int i = 0; i < n; i++)
                printf("%a %a\n", p[i].x, p[i].v);
            free(p);
        }
}
