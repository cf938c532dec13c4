/* A file as tokens, without parsing it: no compiler, flag or header is needed, all branches of an
 * #if are there, and any text is accepted. */
#ifndef WHET_LANG_TOKENS_H
#define WHET_LANG_TOKENS_H

#include "base/source.h"

typedef enum { SYNTAX_C, SYNTAX_FREE_FORM, SYNTAX_FIXED_FORM, SYNTAX_MATLAB } Syntax;

typedef enum {
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SIGN, /* one character, or one of :: -> => == <= >= != /= ~= */
    TOKEN_END,  /* of a directive, or of a statement that its line ends */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text; /* in lower case where that makes no difference */
    int begin, end;
    int depth;         /* in C, of the braces around it; a brace has that of its outside */
    bool is_directive; /* on a preprocessor line */
} Token;

typedef struct {
    const Source *source;
    Syntax syntax;
    VECTOR(Token) list;
    SpanList comments; /* one that the compiler may obey, such as !$omp, is tokens instead */
} Tokens;

/* The tokens from `first` up to `end`. */
typedef struct {
    int first, end;
} TokenRange;

/* The syntax goes by the file's name and, in Fortran, by the look of its lines. */
Tokens tokens_scan(Arena *arena, const Source *source);

bool tokens_are_fortran(const Tokens *tokens);

/* A token's text; "" outside the list. */
const char *tokens_text(const Tokens *tokens, int index);

/* Whether it is one of some texts, which blanks separate. */
bool tokens_is(const Tokens *tokens, int index, const char *texts);
bool tokens_is_name(const Tokens *tokens, int index);

/* The first token in the range that is one of the texts, or -1. */
int tokens_find(const Tokens *tokens, TokenRange range, const char *texts);

/* The first token that ends after an offset, and the tokens in a piece of the text. */
int tokens_at(const Tokens *tokens, int offset);
TokenRange tokens_in(const Tokens *tokens, Span span);

/* The token after this one or, if it opens a bracket, after the one that closes it. */
int tokens_skip(const Tokens *tokens, int index);

/* As tokens_find, but not inside brackets; the end of the range if there is none. */
int tokens_find_outside(const Tokens *tokens, TokenRange range, const char *texts);

/* One of the things that a declaration declares. */
typedef struct {
    int name;
    TokenRange type;  /* which it shares with the others */
    TokenRange shape; /* its own part, with its name and without its value */
    int end;          /* after its value */
} Declarator;

typedef VECTOR(Declarator) Declarators;

/* Of a statement of C, C++ or Fortran; none unless it looks like a declaration. */
Declarators tokens_declarators(Arena *arena, const Tokens *tokens, TokenRange statement);

#endif
