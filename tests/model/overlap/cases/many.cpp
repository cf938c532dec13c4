// Many pointers, tables of rows and vectors are checked together, in the order of their addresses.
// The kernels are called with each array in turn laid over a written one.
// flags: -D_GLIBCXX_ASSERTIONS
// run: apply --passes 'guard(routine=fields),vectorize(routine=fields)'
// expect: fired vectorize
// expect: contains low[8] =
// expect: lacks ||
// run: apply --passes 'interchange(routine=rows)'
// expect: fired interchange
// expect: contains Sort the pieces
// run: apply --passes 'vectorize(routine=vectors)'
// expect: fired vectorize
// expect: contains x.size()
#include <cstdio>
#include <vector>

struct Fields {
    int n;
    double *p, *q, *r, *s, *t, *u, *v, *w, *z;
};

void fields(const Fields *f)
{
    for (int i = 0; i < f->n; i++) {
        f->p[i] = f->s[i] + f->t[i] * f->u[i];
        f->q[i] = f->v[i] - f->w[i];
        f->r[i] = f->z[i] / 3;
    }
}

void rows(int n, double **to, double **from)
{
    for (int j = 0; j < 8; j++)
        for (int i = 1; i < n; i++)
            to[i][j] = from[i - 1][j] / 2 + to[i][j];
}

void vectors(std::vector<double> &y, const std::vector<double> &x, const std::vector<int> &index)
{
    for (int i = 0; i < 12; i++)
        y[i] = x[index[i]] + 1;
}

static double pool[1000];

static void show()
{
    double sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += pool[i] * (i % 17 + 1), pool[i] = i % 23;
    std::printf("%a\n", sum);
}

int main()
{
    for (int moved = 0; moved < 9; moved++)
        for (int onto = 0; onto < 4; onto++)
            for (int shift : {-20, -19, -1, 1, 19, 20}) {
                double *at[9];
                for (int k = 0; k < 9; k++)
                    at[k] = pool + 50 + k * 5 % 9 * 100;
                at[moved] = at[onto] + shift;
                Fields f = {20, at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8]};
                fields(&f);
                show();
            }
    for (int n : {0, 1, 2, 3, 30})
        for (int moved = 0; moved < 61; moved += 3) {
            double *all[61];
            for (int k = 0; k < 61; k++)
                all[k] = pool + k * 37 % 61 * 16;
            all[moved] = all[2] + moved % 9;
            rows(n, all, all + 30);
            show();
        }
    std::vector<double> x(12, 1), y(12, 2);
    std::vector<int> index = {3, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11};
    vectors(y, x, index);
    vectors(y, y, index);
    for (double value : y)
        std::printf("%a\n", value);
}
