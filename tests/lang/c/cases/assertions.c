// An assertion that only reads moves with its iteration, and is never evaluated early.
// other-build: -DNDEBUG
// run: apply --passes interchange
// expect: fired interchange 1
// expect: refused opaque
// run: apply --passes 'unroll(factor=2),hoist,if-convert,mask,dead-code'
// expect: contains assert(at[i + 1] < LIMIT
// run: apply --passes dead-code
// expect: contains double unused = total(n);
#include <assert.h>
#include <stdio.h>
#define LIMIT 5
double a[LIMIT][LIMIT];
int at[LIMIT] = {4, 2, 0, 1, 3}, checks;

void checked(int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) {
            assert(at[i] < LIMIT && "in range");
            a[i][j] += at[i] * j;
        }
}

void counting(int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) {
            assert(++checks > 0);
            a[i][j] += checks;
        }
}

void guarded(int n, int by)
{
    for (int i = 0; i < n; i++)
        if (at[i] > 0 && by) {
            assert(at[i] != 0 && by != 0);
            a[0][i] = 7;
        }
}

static double total(int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++) {
        assert(at[i] >= 0);
        sum += at[i];
    }
    return sum;
}

void only_checks(int n)
{
    for (int i = 0; i < n; i++) {
        double unused = total(n);
        a[1][i] += 1;
    }
}

int main(void)
{
    for (int n = 0; n <= LIMIT; n++) {
        checked(n), counting(n), guarded(n, n % 2), only_checks(n);
        printf("%a %a %a\n", a[0][3], a[2][1], a[4][4]);
    }
}
