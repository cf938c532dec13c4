/* Its hot nest is in a header that only a macro names, in the other file. */
#include <stdio.h>

double step(int n);

int main(void)
{
    double sum = 0;
    for (int i = 0; i < 4000; i++)
        sum += step(128);
    printf("%.1f\n", sum);
    return 0;
}
