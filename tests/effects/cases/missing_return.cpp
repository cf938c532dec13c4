// A function that can run off its end is not called where the program skips it.
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// run: apply --passes hoist
// expect: fired hoist 1
// expect: contains = whole(kind)
#include <cstdio>

static int partial(int kind)
{
    if (kind == 1)
        return 4;
}

static int whole(int kind)
{
    if (kind == 1)
        return 4;
    else
        return 2;
}

static void scale(int n, double *a, int kind)
{
    for (int i = 0; i < n; i++) {
        if (a[i] > 5)
            a[i] *= partial(kind);
        if (a[i] > 1)
            a[i] *= whole(kind);
    }
}

int main()
{
    double a[] = {1, 2, 3};
    scale(3, a, 0);
    printf("%g\n", a[2]);
}
