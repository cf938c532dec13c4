/* A routine for each kind of advice that asks for an edit. A comment that starts with "advised:" is
 * what the line becomes when the user follows it. */
#include <cstdio>
#include <vector>

enum { N = 12 };
static int a[N][N], b[N][N], order[N] = {3, 1, 7, 0, 2, 6, 5, 4, 11, 9, 10, 8};
int c, limit = N;

void checked(std::vector<int> &v, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            v.at(j * N + i) += i; /* advised: v[j * N + i] += i; */
}

void between(int n)
{
    /* advised: int t[n + 1]; */
    for (int i = 0; i < n; i++) {
        int t[n + 1]; /* advised: */
        for (int j = 0; j < n; j++) {
            t[j] = i;
            a[j][i] += t[j];
        }
    }
}

void reused(int n)
{
    int j; /* advised: int j, k; */
    for (int i = 0; i < n; i++) {
        j = order[i]; /* advised: k = order[i]; */
        b[0][i] += j; /* advised: b[0][i] += k; */
        for (j = 0; j < n; j++)
            a[j][i] += 1;
    }
}

void exposed(int n, int *p)
{
    /* advised: int c; */
    for (int i = 0; i < n; i++)
        for (c = 0; c < n; c++)
            p[c * N + i] += 1;
}

void bounded(int *p)
{
    /* advised: const int limit = ::limit; */
    for (int j = 0; j < limit; j++)
        p[p[j] & 3] += 1;
}

void skewed(int n)
{
    for (int i = 0; i < n; i++) {
        b[1][i] = 0;
        for (int j = 1; j < n; j++)
            a[i][j] += a[i][j - 1];
    }
}

void rows(int n, int **row, int *all)
{
    /* advised: for (int i = 0; i < n; i++) row[i] = all + i * N; */
    for (int i = 0; i < n; i++) {
        row[i] = all + i * N; /* advised: */
        for (int j = 0; j < n; j++)
            row[i][j] += j;
    }
}

int main()
{
    std::vector<int> v(N * N);
    int *row[N];
    for (int n = 0; n <= N; n += 4) {
        checked(v, n);
        between(n);
        reused(n);
        exposed(n, v.data());
        bounded(v.data());
        skewed(n);
        rows(n, row, v.data());
        long sum = 0;
        for (int k = 0; k < N * N; k++)
            sum = sum * 3 % 1000003 + v[k] + a[k / N][k % N] + b[k / N][k % N];
        printf("%ld\n", sum);
    }
}
