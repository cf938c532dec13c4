// run: apply --passes reverse
// expect: fired reverse 1
#include <cstdio>
struct Buffer {
    double small[8] = {1}, *data;
    Buffer() : data(small) {}
};
int main()
{
    Buffer b;
    for (int i = 1; i < 8; i++)
        b.data[i] = b.small[i - 1] * 2;
    std::printf("%g\n", b.small[7]);
}
