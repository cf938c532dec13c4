// What follows the branch must not run before the destructor.
// run: apply --passes structure
// expect: refused no-target
// expect: unchanged
#include <cstdio>
int depth;
struct G {
    G()
    {
        depth++;
    }
    ~G()
    {
        depth--;
    }
};
int a[4];
int main()
{
    for (int i = 0; i < 4; i++) {
        if (i < 3) {
            G g;
            if (i == 1)
                continue;
        }
        a[i] = depth;
    }
    printf("%d\n", a[0]);
}
