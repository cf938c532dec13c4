// A destructor reads the last value of a temporary.
// run: apply --passes privatize
// expect: refused nothing-to-do
// expect: unchanged
#include <stdio.h>
struct Report {
    const int &v;
    ~Report()
    {
        printf("%d\n", v);
    }
};
int a[8][8];
void f()
{
    int last = 0;
    Report r{last};
    for (int i = 0; i < 8; i++) {
        last = i + 3;
        a[i][0] = i;
    }
}
int main()
{
    f();
}
