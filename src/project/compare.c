/* Compares whole runs: pairs up their outputs and leaves the text to project/stream.h. */
#include "project/compare.h"

#include <inttypes.h>
#include <string.h>

enum { STANDARD_STREAMS = 2, NAMED_STREAMS = 5 };

struct Reference {
    Arena *arena;
    Tolerance tolerance;
    VECTOR(Stream *) streams; /* stdout, stderr, then the files */
    int runs, status;
    double seconds;
    bool has_ranks;
};

Reference *reference_new(Arena *arena, Tolerance tolerance)
{
    return arena_copy(arena, &(Reference){.arena = arena, .tolerance = tolerance},
                      sizeof(Reference));
}

void reference_expect_ranks(Reference *reference)
{
    reference->has_ranks = true;
}

static FileText output_at(const Outcome *outcome, int index)
{
    const ProcessResult *process = &outcome->process;
    if (index >= STANDARD_STREAMS)
        return outcome->files.items[index - STANDARD_STREAMS];
    return index == 0 ? (FileText){"stdout", process->output, process->output_size}
                      : (FileText){"stderr", process->errors, process->errors_size};
}

/* A name may hold a time or a process number. */
static bool differ_in_digits_only(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, G_CSET_DIGITS);
        b += strspn(b, G_CSET_DIGITS);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* The outcome's output for a stream: the file of its name, or else the one that has the same rank
 * among those named alike. Its path is NULL if there is none. */
static FileText find_output(const Reference *reference, const Outcome *outcome, int index)
{
    if (index < STANDARD_STREAMS)
        return output_at(outcome, index);
    const char *name = stream_name(reference->streams.items[index]);
    for (int i = 0; i < outcome->files.count; i++)
        if (strcmp(outcome->files.items[i].path, name) == 0)
            return outcome->files.items[i];
    int rank = 0;
    for (int i = STANDARD_STREAMS; i < index; i++)
        rank += differ_in_digits_only(stream_name(reference->streams.items[i]), name);
    for (int i = 0; i < outcome->files.count; i++)
        if (differ_in_digits_only(outcome->files.items[i].path, name) && rank-- == 0)
            return outcome->files.items[i];
    return (FileText){0};
}

void reference_learn(Reference *reference, const Outcome *outcome)
{
    double seconds = outcome->process.seconds;
    if (seconds > 0 && (reference->seconds == 0 || seconds < reference->seconds))
        reference->seconds = seconds;
    for (int i = 0; i < reference->streams.count; i++) {
        FileText output = find_output(reference, outcome, i);
        stream_learn(reference->streams.items[i], output.path ? &output : NULL);
    }
    if (reference->runs++ > 0)
        return;
    reference->status = outcome->process.status;
    for (int i = 0; i < STANDARD_STREAMS + outcome->files.count; i++) {
        FileText output = output_at(outcome, i);
        VECTOR_PUSH(
            reference->arena, &reference->streams,
            stream_new(reference->arena, &output, reference->has_ranks && i < STANDARD_STREAMS));
    }
}

Reference *reference_like(Arena *arena, const Reference *reference, const Outcome *outcome)
{
    Reference *like = reference_new(arena, reference->tolerance);
    like->runs = reference->runs;
    like->status = reference->status;
    for (int i = 0; i < reference->streams.count; i++) {
        FileText output = find_output(reference, outcome, i);
        Stream *stream = reference->streams.items[i];
        VECTOR_PUSH(arena, &like->streams,
                    output.path ? stream_like(arena, stream, &output) : stream);
    }
    return like;
}

int reference_runs(const Reference *reference)
{
    return reference->runs;
}

double reference_seconds(const Reference *reference)
{
    return reference->seconds;
}

Comparison reference_compare_within(Arena *arena, const Reference *reference,
                                    const Outcome *outcome, Tolerance tolerance)
{
    ASSERT(reference->runs > 0);
    const ProcessResult *process = &outcome->process;
    if (process->end != PROCESS_EXITED || process->status != reference->status)
        return (Comparison){.difference =
                                arena_printf(arena, "it %s", process_describe_end(arena, process))};
    if (outcome->failed_check)
        return (Comparison){.difference =
                                arena_printf(arena, "it fails --check: %s", outcome->failed_check)};
    Comparison comparison = {0};
    for (int i = 0; i < reference->streams.count && !comparison.difference; i++) {
        FileText output = find_output(reference, outcome, i);
        comparison.difference =
            stream_compare(arena, reference->streams.items[i], output.path ? &output : NULL,
                           tolerance, &comparison.moved);
    }
    comparison.may_be_timer = comparison.difference != NULL;
    return comparison;
}

Comparison reference_compare(Arena *arena, const Reference *reference, const Outcome *outcome)
{
    return reference_compare_within(arena, reference, outcome, reference->tolerance);
}

static Coverage coverage_of(const Reference *reference)
{
    Coverage coverage = {0};
    for (int i = 0; i < reference->streams.count; i++)
        stream_add_coverage(reference->streams.items[i], &coverage);
    return coverage;
}

bool reference_is_informative(const Reference *reference)
{
    Coverage coverage = coverage_of(reference);
    return coverage.numbers + coverage.bytes > 0;
}

static const char *list_streams(Arena *arena, const Reference *reference)
{
    GString *names = g_string_append(arena_string(arena), "exit status");
    int count = 0;
    for (int i = 0; i < reference->streams.count; i++) {
        const Stream *stream = reference->streams.items[i];
        if (stream_is_compared(stream) && !stream_is_empty(stream) && count++ < NAMED_STREAMS)
            g_string_append_printf(names, ", %s", stream_name(stream));
    }
    if (count > NAMED_STREAMS)
        g_string_append_printf(names, " and %d more files", count - NAMED_STREAMS);
    return names->str;
}

const char *tolerance_describe(Arena *arena, Tolerance tolerance)
{
    if (tolerance.absolute == 0 && tolerance.relative == 0)
        return "digit for digit";
    return arena_printf(arena, "within %g absolute and %g relative", tolerance.absolute,
                        tolerance.relative);
}

/* "1 number", "7 of 9 numbers" */
static void append_count(GString *text, int64_t compared, int64_t masked, const char *noun)
{
    if (masked > 0)
        g_string_append_printf(text, "%" PRId64 " of ", compared);
    g_string_append_printf(text, "%" PRId64 " %s%s, ", compared + masked, noun,
                           compared + masked == 1 ? "" : "s");
}

/* A file that is left out may be the result, and then the rest is only a log. */
static const char *describe_match(Arena *arena, const Reference *reference, const char *closeness)
{
    Coverage coverage = coverage_of(reference);
    bool is_whole = coverage.masked_numbers <= coverage.numbers + coverage.bytes;
    for (int i = 0; i < reference->streams.count; i++)
        is_whole &= stream_is_compared(reference->streams.items[i]);
    GString *text = arena_string(arena);
    g_string_printf(text, "%s (%s): ",
                    is_whole ? "the whole program's results match"
                             : "only a part of the output could be compared, and it is the same",
                    list_streams(arena, reference));
    if (coverage.bytes > 0)
        append_count(text, coverage.bytes, coverage.masked_bytes, "binary byte");
    if (coverage.numbers + coverage.masked_numbers > 0)
        append_count(text, coverage.numbers, coverage.masked_numbers, "number");
    return g_string_append(text, closeness)->str;
}

void reference_describe_as(Arena *arena, const Reference *reference, const char *closeness,
                           StringList *checks, StringList *assumptions)
{
    if (reference_is_informative(reference))
        VECTOR_PUSH(arena, checks, describe_match(arena, reference, closeness));
    else
        VECTOR_PUSH(arena, assumptions, "the program's output says nothing about its result");
    for (int i = 0; i < reference->streams.count; i++)
        stream_describe_masks(arena, reference->streams.items[i], assumptions);
}

void reference_describe(Arena *arena, const Reference *reference, StringList *checks,
                        StringList *assumptions)
{
    reference_describe_as(arena, reference, tolerance_describe(arena, reference->tolerance), checks,
                          assumptions);
}
