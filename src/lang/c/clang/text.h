/* What the preprocessor saw and the syntax tree does not show: tokens, comments, directives, macro
 * calls and definitions. */
#ifndef WHET_LANG_C_CLANG_TEXT_H
#define WHET_LANG_C_CLANG_TEXT_H

#include "il/unit.h"
#include "lang/c/clang/libclang.h"

/* A preprocessor line, a _Pragma, or a macro call that holds one or depends on the compiler. */
typedef struct {
    Span span;
    StringList words; /* its identifiers and numbers: "pragma", "omp", "for", "collapse", "2" */
    bool is_skipped;  /* by an #if */
} Directive;

typedef struct {
    const char *name;
    bool takes_arguments;
    StringList body;  /* token by token */
    StringList names; /* in this body and in those that an #if skips, but for the parameters */
    bool may_bind;    /* one of those steps an argument or takes its address */
    bool may_vanish;  /* one of those uses none of its arguments */
    bool is_compiler_dependent; /* the user's compiler sees another definition */
} Macro;

typedef struct {
    const Clang *clang;
    const Source *source;
    SpanList tokens;    /* the code: neither comments nor directives nor what an #if skips */
    SpanList any_build; /* those and the ones that an #if skips */
    SpanList calls;     /* of macros, outermost only */
    SpanList skipped;   /* by an #if */
    VECTOR(Directive) directives;
    GHashTable *macros;    /* by name */
    GHashTable *constants; /* the macros that are one token or one parenthesis, by where that is */
} Text;

/* `top` is the children of the translation unit. `confirmed` is c_compiler_macros's, or NULL. Fills
 * in the unit's comments and names. */
Text *text_scan(const Clang *clang, const CursorList *top, GHashTable *confirmed, Unit *unit);

/* A cursor's text, widened to whole macro calls. Nowhere if it lies in another file. */
Span text_extent(const Text *text, CXCursor cursor);

/* The index of the first token, macro call or directive that starts at or after an offset. */
int text_token_at(const Text *text, int offset);
int text_any_token_at(const Text *text, int offset);
int text_call_at(const Text *text, int offset);
int text_directive_at(const Text *text, int offset);

/* Whether the token with this index exists, is no part of a macro call, and is spelled so. */
bool text_token_is(const Text *text, int index, const char *spelling);

/* The tokens in [begin, end), run together. */
const char *text_between(const Text *text, int begin, int end);

/* Whether any macro call overlaps [begin, end). */
bool text_has_call(const Text *text, int begin, int end);

/* The macro without arguments whose whole body is the token, or the parenthesis that opens, at this
 * place. NULL if there is none. */
const Macro *text_constant_at(const Text *text, CXSourceLocation location);

/* Whether a macro that is called in the span turns an argument into a string. */
bool text_stringifies(const Text *text, Span span);

/* 1 for an #if, -1 for an #endif, else 0. */
int directive_nesting(const Directive *directive);

/* Empty past the last. */
const char *directive_word(const Directive *directive, int index);

bool directive_has(const Directive *directive, const char *word);

#endif
