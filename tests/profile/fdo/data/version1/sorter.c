/* sorter ROUNDS SHARE: SHARE in 256 of the numbers go left, and the rest go right. */
int atoi(const char *text);
int printf(const char *format, ...);

#define APART __attribute__((noinline))

volatile unsigned seen;

APART static unsigned left(unsigned sum, unsigned x)
{
    if (x % 1009 != 0)
        seen = x;
    if (x % 1013 != 0)
        seen = sum;
    if (x % 1019 != 0)
        seen = 0;
    return x % 3 ? sum * 31 + x : sum ^ (x >> 3);
}

APART static unsigned right(unsigned sum, unsigned x)
{
    for (int i = 0; i < (int)(x >> 30); i++)
        sum = sum * 17 + (x >> i);
    return sum + 1;
}

APART static void tally(void)
{
    seen++;
}

static unsigned next(unsigned x)
{
    return x * 1664525 + 1013904223;
}

int main(int count, char **words)
{
    if (count != 3)
        return 3;
    unsigned sum = 0, x = 1, share = atoi(words[2]);
    for (int round = atoi(words[1]); round > 0; round--) {
        x = next(x);
        tally();
        if ((x >> 12 & 255) < share)
            sum = left(sum, x);
        else
            sum = right(sum, x) * 3;
    }
    printf("%u\n", sum);
    return 0;
}
