/* planted: io */
#include <stdio.h>

int main(void)
{
    FILE *log = fopen("/dev/null", "w");
    double x = 0.3;
    for (int step = 0; step < 1500000; step++) {
        x = 3.9 * x * (1 - x);
        fprintf(log, "%d %.15g\n", step, x);
    }
    fclose(log);
    printf("%g\n", x);
}
