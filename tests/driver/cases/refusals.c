/* Refusals that the driver and the shared checks give. No run changes the file. */
// run: apply --passes 'three-address(routine=takes_address)'
// expect: refused address
// run: apply --passes 'unroll(routine=passes_counter)'
// expect: refused counter-escapes
// run: apply --passes 'vectorize(routine=searches)'
// expect: refused not-counted
// run: apply --recipe ../data/refusals.lua --passes 'always-guarded(routine=has_label)'
// expect: refused cannot-guard
// run: apply --passes 'unroll-jam(routine=two_rows)'
// expect: refused too-short
// run: apply --passes 'tile(routine=side_by_side)'
// expect: refused no-band
// run: apply --passes 'inline(routine=takes_pair)'
// expect: refused type
// run: apply --passes 'schedule(routine=many_statements)'
// expect: refused too-complex
// run: apply --recipe ../data/refusals.lua --passes 'asks-inner(routine=behind_pointers)'
// expect: refused needs-guard
// run: apply --recipe ../data/refusals.lua --passes 'asks-inner(routine=through_temporary)'
// expect: refused shared-scalar
// run: analyze --json --routine two_rows
// expect: json any(.. | objects; .code == "not-innermost")
#define FIVE(statement) statement statement statement statement statement
typedef struct { double x, y; const char *name; } Pair;
double a[9][9], sum;
int peek(const int *at) __attribute__((pure));

void takes_address(double **p, int n)
{
    for (int i = 0; i < n; i++)
        p[i] = &a[0][i];
}

void passes_counter(int n)
{
    for (int i = 0; i < n; i++)
        a[0][i] = peek(&i);
}

void searches(int i)
{
    while (a[0][i] > 0)
        i++;
}

void has_label(double *x, const double *y, int n)
{
    for (int i = 0; i < n; i++) {
        x[i] = y[i];
    unused:;
    }
}

void two_rows(void)
{
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 9; j++)
            a[i][j] = 1;
}

void side_by_side(void)
{
    for (int i = 0; i < 9; i++) {
        sum *= 2;
        for (int j = 0; j < 9; j++)
            sum += a[i][j];
    }
}

static Pair pair_at(int i)
{
    Pair pair = {i, 2, 0};
    return pair;
}

void takes_pair(Pair *pairs, int n)
{
    for (int i = 0; i < n; i++)
        pairs[i] = pair_at(i);
}

void many_statements(void)
{
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 9; j++) {
            FIVE(FIVE(a[i][j] += 1;))
        }
}

void behind_pointers(double *x, const double *y, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            x[j] += y[j];
}

void through_temporary(void)
{
    double t;
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 9; j++) {
            t = i + j;
            a[i][j] = t * t;
        }
}
