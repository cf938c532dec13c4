/* The OpenMP and OpenACC constructs in which a variable may be private. */
#include "lang/fortran/regions.h"

#include <string.h>

static RegionKind kind_of(const char *text)
{
    static const char starters[] = "parallel task target teams kernels serial";
    if (!line_starts_with_any(text, starters) ||
        line_starts_with_any(text, "taskwait taskyield taskgroup targetenter targetexit "
                                   "targetupdate"))
        return REGION_NONE;
    for (int length = 1; length; text += length)
        length = line_word_length(text, starters) + line_word_length(text, "master masked & +");
    return line_starts_with_any(text, "do loop distribute simd") ? REGION_LOOP : REGION_BLOCK;
}

static const char *words_of(const LogicalLine *line)
{
    return line->kind == LINE_DIRECTIVE && line_starts_with_any(line->text, "omp acc")
               ? line->text + strlen("omp")
               : "";
}

RegionKind region_opened(const LogicalLine *line)
{
    return kind_of(words_of(line));
}

const LogicalLine *region_end(const LogicalLine *opening, const LogicalLine *limit)
{
    int depth = 0;
    for (const LogicalLine *line = opening; line < limit; line++) {
        const char *ended = line_after(words_of(line), "end");
        depth += region_opened(line) == REGION_BLOCK;
        if (ended && kind_of(ended) == REGION_BLOCK && --depth == 0)
            return line;
    }
    return limit;
}

const LogicalLine *region_first_statement(const LogicalLine *opening, const LogicalLine *limit)
{
    while (opening < limit && opening->kind != LINE_CODE)
        opening++;
    return opening;
}
