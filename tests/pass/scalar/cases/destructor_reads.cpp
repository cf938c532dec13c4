// A destructor reads the counter at the end of the scope.
// run: apply --passes induction
// expect: fired induction
#include <stdio.h>
struct Report {
    const long &v;
    ~Report()
    {
        printf("%ld\n", v);
    }
};
int a[8];
void f(int n)
{
    long done = 0;
    Report r{done};
    for (int i = 0; i < n; i++) {
        done += 2;
        a[i] = i;
    }
}
int main()
{
    f(8);
}
