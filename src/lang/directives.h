/* The OpenMP directives that share a loop's iterations among threads, in any language: reading the
 * user's, and stating new ones. */
#ifndef WHET_LANG_DIRECTIVES_H
#define WHET_LANG_DIRECTIVES_H

#include "il/refusal.h"
#include "il/unit.h"

/* `omp for`, `omp do`, or either after `parallel`, with the static schedule. */
typedef struct {
    const Refusal *refusal; /* the directive is another, or has a clause that is not listed here */
    bool starts_threads;
    bool waits; /* for all threads, at its end */
    bool reduces;
    int loops;            /* how many it takes in */
    StringList privates;  /* as they are spelt */
    const char *for_team; /* the other clauses that belong to `parallel`, each after a blank */
    ExprList uses;        /* the variables that the reader takes the directive to use */
} Worksharing;

/* The loop at the site, and the lines of its directive where those are statements beside it, as one
 * statement. This groups them, which changes no text. */
Site directives_group(const Site *loop);

/* The directed loop of such a statement; NULL of any other. */
const Stmt *directives_loop(const Stmt *group);

/* Whether a line before or after such a statement may bind to its loop too, in some build. */
bool directives_has_neighbour(const Site *group);

/* A copy in which no statement is directed, for asking what the code does on one thread. */
const Stmt *directives_strip(Arena *arena, const Stmt *stmt);

/* The site, whose statement must hold no directive, in a fork whose constructs are open to the
 * analysis of liveness. With `drops_lines`, clauses read nothing, as in a build without OpenMP. */
Site directives_opened(const Site *site, bool drops_lines);

Worksharing directives_read(const Unit *unit, const Stmt *group);

/* The block as a parallel region. `uses` are the variables in the clauses. */
const Stmt *directives_parallel(const Unit *unit, const char *clauses, ExprList uses, Stmt *block);

/* The loop shared out by the static schedule, with no wait at its end. */
const Stmt *directives_share(const Unit *unit, Stmt *loop);

const Stmt *directives_barrier(const Unit *unit);

/* What follows "omp" in a line that one of these three has made; NULL of any other statement. */
const char *directives_text(const Stmt *stmt);

/* Whether it is a line of the user's with a directive, or a construct with one statement in it. */
bool directives_is_line(const Stmt *stmt);
bool directives_is_construct(const Stmt *stmt);

#define FORM_DIRECTIVE "a directive"
#define FORM_PREPROCESSOR "a preprocessor line"
#define FORM_CONSTRUCT "an OpenMP or OpenACC construct"

#endif
