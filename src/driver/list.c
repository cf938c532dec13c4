/* Reading a list of passes, from the command line or from a file. */
#include "driver/arguments.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Source *source;
    Diag *diag;
    int at;
} Reader;

static char peek(const Reader *reader)
{
    return reader->source->text[reader->at];
}

static bool take(Reader *reader, char wanted)
{
    bool is_there = peek(reader) == wanted;
    reader->at += is_there;
    return is_there;
}

static bool fail(const Reader *reader, int at, const char *message)
{
    diag_error(reader->diag, (Span){reader->source, at, at}, "%s", message);
    return false;
}

/* Skips blanks, comments and the given separators. */
static void skip(Reader *reader, const char *separators)
{
    for (char c = peek(reader); c; c = peek(reader)) {
        if (c == '#')
            reader->at += (int)strcspn(reader->source->text + reader->at, "\r\n");
        else if (strchr(" \t\f", c) || strchr(separators, c))
            reader->at++;
        else
            return;
    }
}

static const char *read_until(Reader *reader, const char *ends)
{
    const char *start = reader->source->text + reader->at;
    size_t length = strcspn(start, ends);
    reader->at += (int)length;
    return arena_strndup(reader->arena, start, length);
}

static const char *read_word(Reader *reader)
{
    return read_until(reader, " \t\r\f\n,()=#");
}

/* value: word | 'text' | "text". NULL if the quote is not closed. */
static const char *read_value(Reader *reader)
{
    char quote = peek(reader);
    if (!take(reader, '\'') && !take(reader, '"'))
        return read_word(reader);
    const char *text = read_until(reader, (char[]){quote, '\n', '\0'});
    return take(reader, quote) ? text : NULL;
}

/* argument: name '=' value | name of a switch | number for the first parameter */
static bool read_argument(Reader *reader, PassCall *call, const PassList *known)
{
    int start = reader->at;
    const char *name = read_word(reader), *value = "on";
    if (!*name)
        return fail(reader, start, "expected an argument, as NAME=VALUE");
    skip(reader, "");
    if (take(reader, '=')) {
        skip(reader, "");
        value = read_value(reader);
        if (!value)
            return fail(reader, start, "this value's quote is not closed");
    } else if (g_ascii_isdigit(*name) && call->pass->parameters[0].name) {
        value = name;
        name = call->pass->parameters[0].name;
    } else if (pass_list_find(known, name) && pass_call_set(reader->arena, call, name, value)) {
        return fail(reader, start, "passes are separated by commas or line breaks");
    }
    const char *problem = pass_call_set(reader->arena, call, name, value);
    return !problem || fail(reader, start, problem);
}

/* arguments: '(' {argument [',']} ')' | {argument} */
static bool read_arguments(Reader *reader, PassCall *call, const PassList *known)
{
    skip(reader, "");
    int start = reader->at;
    if (!take(reader, '(')) {
        for (; peek(reader) && !strchr(",\r\n", peek(reader)); skip(reader, ""))
            if (!read_argument(reader, call, known))
                return false;
        return true;
    }
    for (skip(reader, ",\r\n"); !take(reader, ')'); skip(reader, ",\r\n")) {
        if (!peek(reader))
            return fail(reader, start, "this '(' is not closed");
        if (!read_argument(reader, call, known))
            return false;
    }
    return true;
}

/* list: {name arguments (',' | newline)} */
bool pass_calls_parse(Arena *arena, const Source *text, const PassList *known, PassCalls *calls,
                      Diag *diag)
{
    Reader reader = {arena, text, diag, source_mark_size(text->text)};
    for (skip(&reader, ",\r\n"); peek(&reader); skip(&reader, ",\r\n")) {
        int start = reader.at;
        const char *name = read_word(&reader);
        const Pass *pass = pass_list_find(known, name);
        if (!pass)
            return fail(&reader, start,
                        *name ? pass_list_unknown(arena, known, name) : "expected a pass's name");
        PassCall call = pass_call_new(arena, pass);
        if (!read_arguments(&reader, &call, known))
            return false;
        VECTOR_PUSH(arena, calls, call);
    }
    return true;
}
