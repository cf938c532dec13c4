/* Small steps that the passes on the tree share. */
#ifndef WHET_REWRITE_REWRITE_H
#define WHET_REWRITE_REWRITE_H

#include "effects/effects.h"
#include "il/build.h"
#include "rewrite/pass.h"

/* The statements in order, without those that are NULL: a scope if one of them is a declaration,
 * else a sequence. */
Stmt *rewrite_block(Arena *arena, const StmtList *items);
#define REWRITE_BLOCK(arena, ...)                                                                  \
    rewrite_block((arena), &(StmtList){.items = (const Stmt *[]){__VA_ARGS__},                     \
                                       .count = sizeof((const Stmt *[]){__VA_ARGS__}) /            \
                                                sizeof(const Stmt *)})

/* A loop with another body. */
Stmt *rewrite_with_body(Arena *arena, const Stmt *loop, const StmtList *items);

/* A block like this one, or a scope if it is no block, with other items. */
Stmt *rewrite_with_items(Arena *arena, const Stmt *block, const StmtList *items);

/* Items [first, end) of a list, to be read or pushed to. */
StmtList rewrite_slice(const StmtList *items, int first, int end);
void rewrite_append(Arena *arena, StmtList *items, const StmtList *more);

Stmt *rewrite_set(Arena *arena, const Symbol *symbol, const Expr *value);

/* The variable that an assignment or a declaration with a value sets as a whole, else NULL. */
const Symbol *rewrite_defined(const Stmt *stmt);

/* What such a statement, or any assignment, stores, before it is converted: a + b for a += b. */
const Expr *rewrite_stored(Arena *arena, const Stmt *stmt);

/* The opposite of a condition; comparisons of reals keep their answer to NaN. */
const Expr *rewrite_negate(Arena *arena, const Expr *condition);

/* The comparison that gives the same answer with its operands swapped. */
Operator rewrite_mirror(Operator op);

/* Substitutions that fold the integer arithmetic around the new value, which they convert to the
 * variable's type. */
const Expr *rewrite_substitute_expr(Arena *arena, const Expr *expr, const Symbol *symbol,
                                    const Expr *value);
const Stmt *rewrite_substitute(Arena *arena, const Stmt *stmt, const Symbol *symbol,
                               const Expr *value);

/* Replaces each expression that is expr_equal to `from`. */
const Stmt *rewrite_replace_equal(Arena *arena, const Stmt *stmt, const Expr *from, const Expr *to);

/* A new variable for the value of an expression, named after it: a_value for a[i] and "value". */
const Symbol *rewrite_temporary(Arena *arena, const Expr *expr, const char *suffix);

/* Whether a variable can be declared to hold a value of this type. */
bool rewrite_can_hold(const Type *type);

/* Whether an expression is an element, a member or a dereference. */
bool rewrite_is_access(const Expr *expr);

/* Whether all that a statement does besides its own assignment is to read. */
bool rewrite_is_simple(const Unit *unit, const Stmt *stmt);

/* How many nodes an expression has, and how often a statement's expressions hold one. */
int rewrite_size(const Expr *expr);
int rewrite_count(const Stmt *stmt, const Expr *expr);

/* Whether the statement is the other, or holds it. */
bool rewrite_holds(const Stmt *stmt, const Stmt *inner);

/* Whether the variable is local, and nothing in the routine mentions it outside the site. */
bool rewrite_is_confined(const Site *site, const Symbol *symbol);

/* Whether the expression mentions something that the statement declares. */
bool rewrite_uses_local(const Stmt *stmt, const Expr *expr);

/* Whether code with these effects leaves an access naming the same place. */
bool rewrite_address_is_fixed(const Unit *unit, const Effects *effects, const Expr *access);

/* expr_walk on what every run of the statement evaluates, if nothing jumps; parents first. */
void rewrite_walk_certain(const Stmt *stmt, ExprVisitor *visit, void *context);
bool rewrite_always_evaluates(const Stmt *stmt, const Expr *expr);

/* Whether the statement touches the variable by its name alone, and only as a value or as the
 * target of an assignment: then another expression or variable can take its place. */
bool rewrite_is_plain(const Unit *unit, const Stmt *stmt, const Symbol *symbol);

/* As rewrite_is_plain, but the variable may also be passed to calls that keep no pointer to it:
 * then only another variable can take its place. */
bool rewrite_can_rename(const Unit *unit, const Stmt *stmt, const Symbol *symbol);

/* Why the oracle's answers are not enough to move the statement's parts, or NULL: jumps, labels,
 * directives, references, volatile accesses, calls and other code that is not understood. */
const Refusal *rewrite_motion_obstacle(const Unit *unit, const Stmt *stmt);

/* Why its accesses cannot be replaced freely either, or NULL: an address is taken, or a callee
 * makes some of them. */
const Refusal *rewrite_obstacle(const Unit *unit, const Stmt *stmt);

/* Why the statement cannot appear twice in its routine, or NULL. */
const Refusal *rewrite_copy_obstacle(const Unit *unit, const Stmt *stmt);

/* Whether a loop or a directive around the site may run it on several threads or lanes. */
bool rewrite_is_concurrent(const Site *site);

/* Whether a call at the site that does not return may land in a handler of this routine. */
bool rewrite_may_be_caught(const Site *site);

/* The site in a fork of its unit where `replacement` stands, for asking what would hold then. */
Site rewrite_trial(const Site *site, const Stmt *replacement);

/* The refusal of a pass that has found nothing to work on in a loop: "the loop over i" and what. */
Verdict rewrite_nothing_to_do(const Site *site, const char *what);

/* The quiet refusal of a pass that is offered every statement. */
Verdict rewrite_not_applicable(const Site *site);

/* Adds a name to a list for a summary: "a, b". The list may be NULL. */
const char *rewrite_list(Arena *arena, const char *list, const char *name);

#endif
