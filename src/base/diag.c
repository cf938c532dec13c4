/* Messages to the user. */
#include "base/diag.h"

#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_QUOTED_LINE = 400 };

Diag diag_to_stderr(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return (Diag){.stream = stderr, .colour = isatty(STDERR_FILENO) && !(no_colour && *no_colour)};
}

G_GNUC_PRINTF(5, 0)
static void report(const Diag *diag, Span span, const char *level, const char *colour,
                   const char *format, va_list arguments)
{
    if (!diag->stream)
        return;
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    if (span.source)
        fprintf(diag->stream, "%s:%d:%d: ", span.source->path, span_line(span),
                source_column(span.source, span.begin));
    else
        fputs("whet: ", diag->stream);
    if (diag->colour)
        fprintf(diag->stream, "\033[%sm%s:\033[0m %s\n", colour, level, message);
    else
        fprintf(diag->stream, "%s: %s\n", level, message);
}

static void point_at(FILE *stream, Span span)
{
    Span line = source_line_span(span.source, span_line(span));
    if (line.end - line.begin > LONGEST_QUOTED_LINE)
        return;
    const char *text = span.source->text;
    fprintf(stream, "%.*s\n", line.end - line.begin, text + line.begin);
    for (int i = line.begin; i < span.begin; i++) {
        bool continues_character = ((unsigned char)text[i] & 0xc0) == 0x80;
        if (!continues_character)
            fputc(text[i] == '\t' ? '\t' : ' ', stream);
    }
    fputs("^\n", stream);
}

void diag_error(Diag *diag, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diag, span, "error", "1;31", format, arguments);
    va_end(arguments);
    if (diag->stream && span.source)
        point_at(diag->stream, span);
    diag->errors++;
}

void diag_warning(Diag *diag, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diag, span, "warning", "1;35", format, arguments);
    va_end(arguments);
}

void diag_remark(Diag *diag, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diag, span, "remark", "1;36", format, arguments);
    va_end(arguments);
}

noreturn void diag_bug(const char *file, int line, const char *what)
{
    fprintf(stderr, "whet: internal error at %s:%d: %s\nThis is a bug in whet.\n", file, line,
            what);
    abort();
}
