/* What a rewrite of MATLAB code relies on. Whatever cannot be proven is tested at run time, with
 * the statement as it was for a fallback. */
#ifndef WHET_MATLAB_REWRITE_CHECKS_H
#define WHET_MATLAB_REWRITE_CHECKS_H

#include "lang/language.h"
#include "matlab/analysis/traits.h"
#include "matlab/rewrite/code.h"
#include "rewrite/pass.h"

typedef struct {
    const Expr *value;
    ValueTraits wanted, tested;
} Requirement;

typedef struct {
    const Site *site;
    Arena *arena;
    Known known; /* before the site */
    VECTOR(Requirement) requirements;
    ExprList early, late; /* conditions to test before the requirements, and after them */
    Guard guard;          /* with the conditions that have been settled, and new variables */
} Checks;

Checks checks_new(const Site *site);

/* Whether it is a variable, or a chain of fields of one. */
bool checks_is_place(const Expr *expr);

/* Takes VALUE_ARRAY, VALUE_REAL, VALUE_DOUBLE and VALUE_SCALAR. */
void checks_require(Checks *checks, const Expr *value, ValueTraits traits);

/* That a variable, or a chain of fields, has a value. A parameter is taken to have one if the
 * statement is sure to read it. */
void checks_require_defined(Checks *checks, const Expr *place, bool is_surely_read);

/* That each variable in the expression is an array, so that evaluating it calls nothing of the
 * user's. */
void checks_require_arrays(Checks *checks, const Expr *expr);

/* That a scalar has no fraction. */
void checks_require_whole(Checks *checks, const Expr *value);

/* A condition that may count on the requirements made up to the next checks_settle. */
void checks_add(Checks *checks, const Expr *condition);
void checks_settle(Checks *checks);

/* exist('name', 'var') */
const Expr *checks_exists(const Checks *checks, const Symbol *symbol);

/* That it is none of Octave's diagonal and permutation matrices, which compute in their own ways.
 */
void checks_require_ordinary(Checks *checks, const Expr *matrix);

/* A name for a new variable. A script shares its variables with others, which whet does not see. */
const char *checks_name(const Checks *checks, const char *hint);

/* A new variable, which is gone after the statement. */
const Expr *checks_fresh(Checks *checks, const char *name);

/* `fast` behind the checks that have been settled. */
const Stmt *checks_guarded(const Checks *checks, const Stmt *fast);

/* Accepts `fast` behind the checks, unless the user has taken the name of a function it calls. */
Verdict checks_accept(Checks *checks, const Stmt *fast, const char *summary);

/* Why errors in the site must be raised exactly where they were, or NULL. */
const Refusal *checks_catcher(const Site *site);

/* As checks_catcher, for a pass that takes only a counted loop or a `while`. */
const Refusal *checks_plain_loop(const Site *site);

#endif
