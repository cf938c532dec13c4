#include "shapes.h"

namespace {
struct Shape {
    virtual long area(long size) const = 0;
};
struct Square : Shape {
    long area(long size) const override { return size * size; }
};
struct Wedge : Shape {
    long area(long size) const override
    {
        if (size % 100003 == 0)
            throw size;
        return size * size / 2;
    }
};
}

long measure(long rounds)
{
    Square square;
    Wedge wedge;
    const Shape *volatile shapes[] = {&square, &wedge, &wedge};
    long sum = 0;
    for (long i = 0; i < rounds; i++)
        try {
            sum += clamped(shapes[i % 3]->area(i), 1000L);
        } catch (long size) {
            sum -= size;
        }
    return sum;
}
