/* planted: branches */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 18 };
static unsigned char marks[N];
static int low[256], high[256];

int main(void)
{
    for (int i = 0; i < N; i++)
        marks[i] = (unsigned char)(rand() >> 8);
    int lows = 0, highs = 0;
    for (int pass = 0; pass < 500; pass++)
        for (int i = 0; i < N; i++) {
            if (marks[i] < 128)
                low[lows++ & 255] = i;
            else if (marks[i] & 1)
                high[highs++ & 255] ^= pass;
        }
    printf("%d %d\n", low[3], high[5]);
}
