// run: apply --passes 'unroll(factor=2)'
// expect: fired unroll 4
// expect: refused output-invalid
// expect: remark use of undeclared identifier 'Late'
// expect: remark unknown type name 'Later'
// expect: remark 'Secret' is a private member of 'Owner'
// expect: refused output-name
// expect: remark '__is_same(U, Tag) && __is_same(Tag, int)' would not pick the instance that was rewr
// flags: -std=c++17
#include "../data/kernels.h"

template <class T> struct Box { T item; };
template <class B>
double boxed(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += B().item.x;
    return 0;
}
struct Late { double x = 2; };
double later_in_argument(int n) { return boxed<Box<Late>>(n); }

template <class P>
double pointed(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += sizeof(P) + i;
    return 0;
}
struct Later;
double later_pointer(int n) { return pointed<Later *>(n); }

template <class E>
double counted(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += E() + i;
    return 0;
}
enum Last { FIRST };
double later_enumeration(int n) { return counted<Last>(n); }

struct Unit { static constexpr double size = 2; };
namespace p4 {
struct Unit { static constexpr double size = 3; };
template <class U>
double sized(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += U::size * i;
    return 0;
}
}
double hidden_argument(int n) { return p4::sized<Unit>(n) + p4::sized<p4::Unit>(n); }

class Owner {
    struct Secret { static constexpr double size = 4; };
public:
    static double go(int n);
};
template <class U>
double secret(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += U::size * i;
    return 0;
}
double Owner::go(int n) { return secret<Secret>(n); }
double private_argument(int n) { return Owner::go(n); }

template <class U>
double local(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += U().x * i;
    return 0;
}
double local_argument(int n)
{
    struct Inside { double x = 3; };
    return local<Inside>(n);
}

template <class T>
double rounded(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += T(xs[i]) / 2;
    return 0;
}
double two_instances(int n) { return rounded<int>(n) + rounded<float>(n); }

struct Tag { static constexpr int size = 2; };
template <class U, class Tag>
double tagged(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += U::size * i + Tag(1.5);
    return 0;
}
double parameter_hides_argument(int n) { return tagged<Tag, int>(n); }

int main(void)
{
    RUN(later_in_argument);
    RUN(later_pointer);
    RUN(later_enumeration);
    RUN(hidden_argument);
    RUN(private_argument);
    RUN(local_argument);
    RUN(two_instances);
    RUN(parameter_hides_argument);
    return 0;
}
