/* Why some code is left alone. */
#include "il/refusal.h"

const Refusal *refusal_new(Arena *arena, Span span, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Refusal refusal = {span, code, arena_vprintf(arena, format, arguments)};
    va_end(arguments);
    return arena_copy(arena, &refusal, sizeof refusal);
}
