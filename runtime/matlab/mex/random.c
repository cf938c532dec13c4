/* Random numbers, which come from the engine in blocks. What is not used is put back by setting the
 * generator to where the block began, and drawing the used ones again. */
#include "internal.h"

enum { FIRST_BLOCK = 16, LARGEST_BLOCK = 1 << 16 };

typedef struct {
    mxArray *key; /* "state", or "seed" for the old generators; NULL before the first use */
    mxArray *start, *mark; /* its state before the loop, and before the block */
    mxArray *block;
    const double *numbers;
    size_t used, count;
} Stream;

static Stream streams[2];
static const char *const generator_names[] = {[M_rand] = "rand", [M_randn] = "randn"};

void random_reset(void)
{
    memset(streams, 0, sizeof streams);
}

static mxArray *draw_block(Generator generator, size_t count)
{
    mxArray *sizes[] = {mxCreateDoubleScalar(1), mxCreateDoubleScalar((double)count)},
            *block = NULL;
    mexCallMATLAB(1, &block, 2, sizes, generator_names[generator]);
    mxDestroyArray(sizes[0]);
    mxDestroyArray(sizes[1]);
    return block;
}

static void go_back(Generator generator, mxArray *to)
{
    mexCallMATLAB(0, NULL, 2, (mxArray *[]){streams[generator].key, to},
                  generator_names[generator]);
}

/* Only a draw shows which of the engine's two generators is in use. */
static void open_stream(Generator generator)
{
    Stream *stream = &streams[generator];
    const char *name = generator_names[generator];
    mxArray *keys[] = {mxCreateString("state"), mxCreateString("seed")};
    mxArray *before[] = {exchange_call(name, 1, &keys[0]), exchange_call(name, 1, &keys[1])};
    draw_block(generator, 1);
    bool is_old = memcmp(mxGetData(before[0]), mxGetData(exchange_call(name, 1, &keys[0])),
                         mxGetNumberOfElements(before[0]) * mxGetElementSize(before[0])) == 0;
    stream->key = keys[is_old];
    stream->start = before[is_old];
    go_back(generator, stream->start);
}

static void close_block(Generator generator)
{
    Stream *stream = &streams[generator];
    if (!stream->block)
        return;
    if (stream->used < stream->count) {
        go_back(generator, stream->mark);
        mxDestroyArray(draw_block(generator, stream->used));
    }
    mxDestroyArray(stream->block);
    mxDestroyArray(stream->mark);
    stream->block = NULL;
    stream->used = stream->count = 0;
}

double m_random(Generator generator)
{
    Stream *stream = &streams[generator];
    if (stream->used == stream->count) {
        size_t count = stream->count == 0 ? FIRST_BLOCK : 4 * stream->count;
        if (!stream->key)
            open_stream(generator);
        close_block(generator);
        stream->mark = exchange_call(generator_names[generator], 1, &stream->key);
        stream->count = count < LARGEST_BLOCK ? count : LARGEST_BLOCK;
        stream->block = draw_block(generator, stream->count);
        stream->numbers = mxGetData(stream->block);
    }
    return stream->numbers[stream->used++];
}

Value *m_randomized(Generator generator, Value *zeros)
{
    if (zeros->kind != M_DOUBLE || zeros->count == 0)
        m_hand_over("random numbers are not of class double, or none are asked for");
    for (size_t i = 0; i < zeros->count; i++)
        zeros->data[i] = m_random(generator);
    return zeros;
}

Value *m_draw_with(const char *function, int count, Value **arguments)
{
    if (!streams[M_rand].key)
        open_stream(M_rand);
    close_block(M_rand);
    return m_call_with(function, count, arguments);
}

void random_finish(bool is_kept)
{
    for (Generator generator = M_rand; generator <= M_randn; generator++)
        if (is_kept)
            close_block(generator);
        else if (streams[generator].key)
            go_back(generator, streams[generator].start);
}
