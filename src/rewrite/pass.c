/* The two verdicts of a pass: a refusal or a proposal. */
#include "rewrite/pass.h"

Verdict pass_refuse(const Site *site, Span span, const char *code, const char *format, ...)
{
    Arena *arena = site->unit->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return (Verdict){
        .refusal = refusal_new(arena, span.source ? span : site->stmt->span, code, "%s", message)};
}

Verdict pass_accept(const Site *site, const Stmt *replacement, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *summary = arena_vprintf(site->unit->arena, format, arguments);
    va_end(arguments);
    return (Verdict){.replacement = replacement, .summary = summary};
}

/* gcc and clang stop at 32 bytes on most processors that have 64. */
int pass_wide_lanes(const PassContext *context, int element_size)
{
    const bool divides = element_size > 0 && context->vector_bytes % element_size == 0;
    return context->vector_bytes > 32 && divides ? context->vector_bytes / element_size : 0;
}
