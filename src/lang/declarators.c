/* Telling from its tokens what a declaration declares. */
#include "lang/tokens.h"

static int after_angles(const Tokens *tokens, int at, int end)
{
    for (int open = 0; at < end; at = tokens_skip(tokens, at)) {
        open += tokens_is(tokens, at, "<") - tokens_is(tokens, at, ">");
        if (open == 0)
            return at + 1;
    }
    return end;
}

static const char qualifiers[] = "const volatile restrict __restrict __restrict__";
static const char attributes[] = "__attribute__ alignas _Alignas __typeof__ typeof decltype";

/* Where the first declarator of a C declaration starts, or -1. */
static int c_type_end(const Tokens *tokens, TokenRange statement)
{
    int at = statement.first, last_name = -1;
    if (tokens_is(tokens, at, "return goto else case delete new throw do if while for switch"))
        return -1;
    while (at < statement.end && (tokens_is_name(tokens, at) || tokens_is(tokens, at, ":: <"))) {
        if (tokens_is(tokens, at, "<")) {
            at = after_angles(tokens, at, statement.end);
            last_name = -1;
        } else if (tokens_is(tokens, at, attributes)) {
            at = tokens_skip(tokens, at + 1);
        } else {
            last_name = tokens_is(tokens, at - 1, "::") ? -1 : at;
            at++;
        }
    }
    const bool is_nested = tokens_is(tokens, at, "(") && tokens_is(tokens, at + 1, "* &") &&
                           tokens_is(tokens, tokens_skip(tokens, at), "[ (");
    if (at > statement.first && at < statement.end &&
        (is_nested || (tokens_is(tokens, at, "* &") && !tokens_is(tokens, at + 1, "="))))
        return at;
    return last_name > statement.first ? last_name : -1;
}

static int fortran_type_end(const Tokens *tokens, TokenRange statement)
{
    int at = statement.first;
    if (!tokens_is(tokens, at,
                   "integer real double doubleprecision complex logical character type class "
                   "dimension common parameter save target pointer allocatable external use "
                   "contiguous volatile optional intent value procedure enumerator"))
        return -1;
    const int colons = tokens_find_outside(tokens, statement, ":: :");
    if (colons < statement.end)
        return colons + 1;
    if (tokens_find_outside(tokens, statement, "= function") < statement.end)
        return -1;
    if (tokens_is(tokens, at++, "double parameter"))
        return at + 1;
    at += tokens_is(tokens, at, "*");
    const bool has_kind = tokens_is(tokens, at - 1, "*") || tokens_is(tokens, at, "(");
    return has_kind ? tokens_skip(tokens, at) : at;
}

/* The name is the first that is neither a qualifier nor that of a COMMON block. */
static int name_in(const Tokens *tokens, TokenRange shape)
{
    for (int i = shape.first; i < shape.end; i++)
        if (tokens_is_name(tokens, i) && !tokens_is(tokens, i + 1, "/") &&
            !(tokens->syntax == SYNTAX_C &&
              (tokens_is(tokens, i, qualifiers) || tokens_is_name(tokens, i + 1))))
            return i;
    return tokens_is_name(tokens, shape.first) ? shape.first : -1;
}

Declarators tokens_declarators(Arena *arena, const Tokens *tokens, TokenRange statement)
{
    Declarators all = {0};
    const bool is_c = tokens->syntax == SYNTAX_C;
    const int start = is_c                         ? c_type_end(tokens, statement)
                      : tokens_are_fortran(tokens) ? fortran_type_end(tokens, statement)
                                                   : -1;
    for (int at = start; at >= 0 && at < statement.end;) {
        const int end = tokens_find_outside(tokens, (TokenRange){at, statement.end}, ", ; ) \n");
        TokenRange shape = {at, tokens_find_outside(tokens, (TokenRange){at, end}, "= => { :")};
        int name = name_in(tokens, shape);
        if (is_c && tokens_is(tokens, name, attributes))
            name--;
        if (is_c && name >= 0 && tokens_is(tokens, name + 1, "("))
            shape.end = name + 1;
        if (name >= 0)
            VECTOR_PUSH(arena, &all, (Declarator){name, {statement.first, start}, shape, end});
        at = tokens_is(tokens, end, ",") ? end + 1 : -1;
    }
    return all;
}
