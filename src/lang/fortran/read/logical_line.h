/* A file as logical lines: one for each statement, with continuations joined, macros expanded and
 * included files read. Blanks mean nothing on a logical line, so one parser serves both source
 * forms. */
#ifndef WHET_LANG_FORTRAN_READ_LOGICAL_LINE_H
#define WHET_LANG_FORTRAN_READ_LOGICAL_LINE_H

#include "lang/language.h"

enum { FIXED_MARGIN = 6, FIXED_COLUMNS = 72, FREE_COLUMNS = 132, MOST_MACRO_USES = 64 };

/* What the file's name and the compiler's flags say about its meaning. */
typedef struct {
    bool is_fixed, is_preprocessed;
    int columns;       /* that a line may have; 0 is any number */
    bool has_block;    /* the BLOCK construct may be used */
    bool saves_locals; /* -fno-automatic */
    bool is_strict;    /* no extension may be used */
    bool has_openmp;
    bool is_gfortran, is_flang;
    bool has_vector_math; /* it reads the C library's list of vector routines */
    int integer_kind, real_kind, double_kind;
    int real_4, real_8, integer_4; /* what these kinds are turned into */
    StringList folders;            /* of included files and modules */
    StringList definitions;        /* as the lines "define NAME VALUE" and "undef NAME" */
} Settings;

Settings fortran_settings(Arena *arena, const Source *source, const ReadOptions *options);

typedef struct {
    int at; /* in the source */
    char letter;
    bool is_literal;  /* part of a string or a Hollerith constant */
    bool is_expanded; /* from the body of a macro */
} Glyph;

typedef VECTOR(Glyph) GlyphList;

typedef struct {
    int begin, end; /* the expansion, in the logical line's text */
    Span span;      /* the call; of one in another macro's body, its name in a source of its own */
    const char *name;
    int growth; /* in characters */
    bool is_inner;
} MacroUse;

typedef VECTOR(MacroUse) MacroUseList;

typedef enum {
    LINE_CODE,
    LINE_CONDITIONAL, /* code behind the sentinel !$ */
    LINE_DIRECTIVE,   /* its text starts with the sentinel's word: "omp", "dir$" */
    LINE_PREPROCESSOR,
    LINE_INCLUDE, /* the file's logical lines follow it */
} LineKind;

typedef struct {
    LineKind kind;
    Span span; /* without the label; of an included logical line, that of the INCLUDE line */
    int label;
    Span label_span;
    const char *text; /* lower case and without blanks; a literal is all quotation marks */
    int length;
    int start;           /* where the statement starts in text, after any construct name */
    const Glyph *glyphs; /* one for each character of text */
    GlyphList written;   /* with blanks, and before macros were expanded */
    MacroUseList macros;
    int conditions;      /* how many #if are open after it */
    bool is_included;    /* from another file */
    bool is_missing;     /* an INCLUDE whose file was not found */
    bool is_interrupted; /* by a line that may or may not be compiled */
} LogicalLine;

typedef struct {
    const Source *source;
    Settings settings;
    VECTOR(LogicalLine) lines;
    SpanList comments;
    GHashTable
        *growth; /* by a macro's name: 1 + the most characters that its expansion has added */
} ScannedFile;

/* Adds every word that it meets to `names`. Returns NULL after reporting an error. */
ScannedFile *scanned_scan(Arena *arena, const Source *source, const Settings *settings,
                          GHashTable *names, Diag *diag);

/* The first logical line that ends after an offset; the count of lines if there is none. */
int scanned_find(const ScannedFile *scanned, int offset);

/* Stands for a blank inside a literal in the result of scanned_append_text. */
enum { KEPT_BLANK = 1 };

/* Appends a part of one statement on one line, as the user wrote it. */
void scanned_append_text(const ScannedFile *scanned, Span span, GString *out);

/* Fills in text, glyphs and start from the glyphs after expansion, which `macros` refers to. */
void line_set_text(Arena *arena, LogicalLine *line, const GlyphList *glyphs);

bool line_is_name_letter(char letter);

/* These take a position in a logical line's text, and return the one after what they skip: the same
 * if there is no name, and the end of the text if a bracket is not closed. */
const char *line_skip_name(const char *text);
const char *line_skip_digits(const char *text);
const char *line_skip_group(const char *text);

/* The first of some characters outside brackets; else the closing bracket or the text's end. */
const char *line_find(const char *text, const char *letters);

/* The text after a prefix, or NULL. */
const char *line_after(const char *text, const char *prefix);

/* Whether the text starts with one of some words, which blanks separate; and its length, or 0. */
bool line_starts_with_any(const char *text, const char *words);
int line_word_length(const char *text, const char *words);

/* The = or => of an assignment, or NULL for any other statement. */
const char *line_assignment(const char *text);

/* The logical line's statement if it is code and no assignment, so that it starts with a keyword;
 * else "". */
const char *line_keywords(const LogicalLine *line);

/* A FORMAT, DATA or NAMELIST. These may stand among statements, but are not in the tree. */
bool line_is_unexecuted(const LogicalLine *line);

#endif
