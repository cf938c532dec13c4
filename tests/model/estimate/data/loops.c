static double a[2000][2000], x[2000], y[2000];

/* An iteration costs 4: the loop, a load, an addition and a store. */
void independent(int n)
{
    for (int i = 0; i < n; i++)
        x[i] = y[i] + 1;
}

void recurrence(int n)
{
    int last = n - 1;
    for (int i = last; i > 0; i--)
        x[i - 1] = x[i] + 1;
}

void triangle(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            a[j][i] = 0;
}

void mixed(int n)
{
    for (int i = 1; i < n; i++) {
        x[i] = x[i - 1] + 1;
        y[i] = y[i] / 3;
    }
}

void columns(int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            a[i][j] = 1;
}

int main(void)
{
    independent(640);
    independent(1280);
    triangle(300);
    return 0;
}
