/* What a pass is. Each is one file, pass/GROUP/NAME.c, that defines `const Pass pass_NAME`; the
 * build makes the table from the files.
 *
 * The IL is immutable, so a pass is a single function that changes nothing: it refuses, or it
 * proposes a replacement. The driver installs the proposal, which cannot fail. */
#ifndef WHET_REWRITE_PASS_H
#define WHET_REWRITE_PASS_H

#include "il/refusal.h"
#include "il/unit.h"
#include "model/analysis.h"

/* Where the driver offers a pass when it applies it to a routine or a nest. It never looks into a
 * fallback, a finished statement, or what this same application has just produced. */
typedef enum {
    REACH_OUTERMOST,  /* each outermost loop and, where that is refused, the loops inside it */
    REACH_INNERMOST,  /* each loop that holds no other */
    REACH_EVERY_LOOP, /* every loop, inner ones first */
    REACH_RUN,        /* each run of adjacent loops, as one sequence; where that is refused, its
                         shorter runs and then the runs inside them */
    REACH_NEST,       /* the target as a whole if it is a nest or a sequence; else, or where that is
                         refused, as REACH_OUTERMOST */
    REACH_STATEMENT, /* every statement, inner ones first; refusals coded "not-applicable" are quiet
                      */
    REACH_ROUTINE,   /* the target as a whole, once */
    REACH_DIRECTIVE, /* each outermost loop under a directive of the user's, together with that;
                        only such a pass may replace the two */
} Reach;

typedef enum {
    ARGUMENT_INTEGER,
    ARGUMENT_INTEGERS, /* one or more: size=32, size=32:32:256 */
    ARGUMENT_SWITCH,
    ARGUMENT_CHOICE,
    ARGUMENT_TEXT,
} ArgumentKind;

typedef struct {
    const char *name;
    ArgumentKind kind;
    const char *fallback; /* the default, as a user would write it; NULL leaves it to the pass */
    int64_t least, most;  /* of integers */
    const char *choices;  /* "a|b|c" */
    const char *help;
} PassParameter;

enum { PASS_MAX_PARAMETERS = 10, PASS_MAX_INTEGERS = 8 };

typedef struct {
    bool is_set; /* given, or it has a fallback */
    int count;
    int64_t integers[PASS_MAX_INTEGERS]; /* a switch is 0 or 1, and a choice its index */
    const char *text;
} PassValue;

/* Checked values, in the order of the pass's parameters. */
typedef struct {
    PassValue values[PASS_MAX_PARAMETERS];
} PassArgs;

/* What holds for a whole run of passes. */
typedef struct {
    Analysis *analysis;
    GHashTable *suspects; /* the driver's: see driver/output_check.h */
    bool may_reassociate;
    bool keeps_language; /* no pass may hand back code in another one: --no-compile */
    bool has_fast_math;  /* that, and library functions and quotients may round differently */
    int threads;         /* 0 unless the user asked for threads */
    int vector_bytes;    /* of the machine */
    bool only_asks;      /* whether it is legal: a verdict that accepts may then be empty */
} PassContext;

typedef struct {
    const Refusal *refusal; /* if set, the rest is empty */
    const Stmt *replacement;
    const char *summary; /* what was done, for the user: "tiled i, j by 32" */
    Guard needs; /* checks and buffers that the replacement relies on, without fast and fallback.
                    The driver joins them to an enclosing guard, or makes one that falls back on
                    the statement as it was */
    bool is_respelling; /* the same statements and values, only respelled, so tuned code and the
                           modes of loops stay valid */
} Verdict;

typedef struct Pass Pass;
struct Pass {
    const char *name;
    const char *summary; /* one line */
    Reach reach;
    PassParameter parameters[PASS_MAX_PARAMETERS]; /* ends at the first without a name */
    const char *before, *after;                    /* a sketch, for the reference */
    bool
        takes_arrays_that_grow; /* is right where Rules.arrays_grow; others are not offered there */
    bool takes_any_loop;        /* is also offered the loops that are STMT_WHILE */
    Verdict (*propose)(const PassContext *context, const Site *site, const PassArgs *args);
};

/* How many elements of a size fill this machine's vectors, if compilers do not fill them unless
 * they are asked to; else 0. */
int pass_wide_lanes(const PassContext *context, int element_size);

/* A refusal in the site's arena. */
Verdict pass_refuse(const Site *site, Span span, const char *code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A replacement that needs no guard, with its summary. */
Verdict pass_accept(const Site *site, const Stmt *replacement, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
