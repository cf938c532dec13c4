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

static Value *ask_engine(const char *function, int count, Value **arguments)
{
    if (!streams[M_rand].key)
        open_stream(M_rand);
    close_block(M_rand);
    return m_call_with(function, count, arguments);
}

/* Octave takes the first of some uniform numbers that falls into one of `span` equal parts of the
 * integers below 2^53. Unless those parts cover all, it draws more than it is likely to need. */
static double whole_below(double span)
{
    const double part = floor(M_EXACT / span), covered = part * span / M_EXACT;
    const int tries = (int)ceil((1 / covered) + (10 * sqrt((1 / covered) - 1)));
    for (double chosen = -1;;) {
        for (int i = 0; i < tries; i++) {
            const double whole = floor(m_random(M_rand) * M_EXACT);
            chosen = chosen < 0 && whole < part * span ? floor(whole / part) : chosen;
        }
        if (chosen >= 0)
            return chosen;
    }
}

/* Versions of Octave draw in different ways, so the first use holds ours against the engine's. */
static bool draws_as_engine(void)
{
    static const double spans[] = {6, 8, 1, 1000003, 3e9, 2};
    enum { COUNT = sizeof spans / sizeof *spans };
    static bool is_tested, agrees;
    double expected[COUNT];
    if (is_tested)
        return agrees;
    Stream *stream = &streams[M_rand];
    if (!stream->key)
        open_stream(M_rand);
    close_block(M_rand);
    mxArray *before = exchange_call("rand", 1, &stream->key);
    for (int i = 0; i < COUNT; i++)
        expected[i] = m_number(m_call("randi", m_double(spans[i])), M_DOUBLE);
    const double next = m_random(M_rand);
    close_block(M_rand);
    go_back(M_rand, before);
    agrees = true;
    for (int i = 0; i < COUNT; i++)
        agrees &= 1 + whole_below(spans[i]) == expected[i];
    agrees &= m_random(M_rand) == next;
    close_block(M_rand);
    go_back(M_rand, before);
    is_tested = true;
    return agrees;
}

/* Whether it asks for one number, between whole bounds of moderate size. */
static bool is_one_integer(int count, Value **arguments)
{
    const Value *bounds = arguments[0];
    bool is_one = count <= 3 && bounds->kind == M_DOUBLE && bounds->count > 0 && bounds->count <= 2;
    for (size_t i = 0; is_one && i < bounds->count; i++)
        is_one = is_whole(bounds->data[i]) && fabs(bounds->data[i]) < 1e10;
    for (int i = 1; is_one && i < count; i++)
        is_one = arguments[i]->kind == M_DOUBLE && arguments[i]->count == 1 &&
                 arguments[i]->data[0] == 1;
    return is_one && bounds->data[bounds->count - 1] >= (bounds->count == 1 ? 1 : bounds->data[0]);
}

Value *m_draw_with(const char *function, int count, Value **arguments)
{
    if (strcmp(function, "randi") != 0 || !is_one_integer(count, arguments) || !draws_as_engine())
        return ask_engine(function, count, arguments);
    const Value *bounds = arguments[0];
    const double least = bounds->count == 1 ? 1 : bounds->data[0];
    const double drawn = least + whole_below(bounds->data[bounds->count - 1] - least + 1);
    value_drop_all(count, arguments);
    return m_double(drawn);
}

void random_finish(bool is_kept)
{
    for (Generator generator = M_rand; generator <= M_randn; generator++)
        if (is_kept)
            close_block(generator);
        else if (streams[generator].key)
            go_back(generator, streams[generator].start);
}
