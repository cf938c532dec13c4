// A template keeps its old text for other instances, so its labels would stand twice.
// flags: -std=c++17
// run: apply --passes reverse
// expect: remark would repeat its labels
// expect: unchanged
#include <cstdio>
template <class T> void fill(T *x, int n)
{
    for (int i = 0; i < n; i++) {
        int j = 0;
    again:
        if (j < n) {
            x[j] += i;
            j++;
            goto again;
        }
        for (int k = 0; k < n; k++)
            x[k] *= 2;
    }
}
int main()
{
    double x[3] = {0};
    fill(x, 3);
    std::printf("%g\n", x[2]);
}
