// run: apply --passes induction
// expect: fired induction 1
#include <stdio.h>
int main(void)
{
    int k = 1, u[9] = {0}, h[9] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#pragma omp parallel for reduction(+ : h[:k])
    for (int j = 0; j < 30; j++)
        h[3] += j;
    printf("%d %d\n", h[3], u[7]);
}
