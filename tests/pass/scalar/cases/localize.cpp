// run: apply --passes 'localize(routine=brighten),vectorize(routine=brighten)'
// expect: fired localize
// expect: contains pixels_data[k] += by
// run: apply --passes 'localize(routine=clear)'
// expect: fired localize
// expect: contains k < buffer_size
// run: apply --passes 'localize(routine=count)'
// expect: fired localize
// run: apply --passes 'localize(routine=shrink),localize(routine=maybe_null),localize(routine=reals)'
// expect: unchanged
// expect: refused nothing-to-do
// expect: refused not-affine
#include <cstddef>
#include <cstdio>
#include <vector>

struct Buffer {
    unsigned char *bytes;
    int *counts;
    int size;
};

static void brighten(std::vector<unsigned char> &pixels, int by)
{
    for (std::size_t k = 0; k < pixels.size(); k++)
        pixels[k] += by;
}

static void clear(Buffer *buffer)
{
    for (int k = 0; k < buffer->size; k++)
        buffer->bytes[k] = 0;
}

static void count(Buffer &buffer)
{
    for (int k = 0; k < buffer.size; k++)
        buffer.counts[k] = k;
}

static void shrink(Buffer *buffer)
{
    for (int k = 0; k < buffer->size; k++) {
        buffer->bytes[k] += 1;
        buffer->size--;
    }
}

static void maybe_null(Buffer *buffer, int n)
{
    for (int k = 0; k < n; k++)
        buffer->bytes[k] += 2;
}

static void reals(std::vector<double> &values)
{
    for (std::size_t k = 0; k < values.size(); k++)
        values[k] += 1;
}

int main()
{
    for (int n : {0, 1, 7, 70}) {
        std::vector<unsigned char> pixels(n, 250);
        std::vector<int> counts(n);
        std::vector<double> values(n);
        Buffer buffer = {pixels.data(), counts.data(), n / 2};
        brighten(pixels, 9);
        clear(&buffer);
        count(buffer);
        shrink(&buffer);
        maybe_null(n ? &buffer : nullptr, n);
        reals(values);
        for (int k = 0; k < n; k++)
            std::printf("%d %d %g\n", pixels[k], counts[k], values[k]);
    }
    // The first store ends each of these loops.
    Buffer own = {nullptr, nullptr, 200};
    own.bytes = reinterpret_cast<unsigned char *>(&own.size);
    own.counts = &own.size;
    clear(&own);
    std::printf("%d\n", own.size);
    own.size = 200;
    count(own);
    std::printf("%d\n", own.size);
}
