/* Counting loops and statements against the limits of docs/limits.md. */
#include "model/limits.h"

enum { MOST_LOOPS = 2000, DEEPEST_LOOPS = 32, MOST_STATEMENTS = 2000 };

typedef struct {
    int loops, statements;
} Counts;

static bool count(const Stmt *stmt, void *context)
{
    Counts *counts = context;
    counts->loops += stmt_is_loop(stmt);
    counts->statements += stmt->kind != STMT_BLOCK;
    return true;
}

static Counts counts_of(const Stmt *stmt)
{
    Counts counts = {0};
    stmt_walk(stmt, count, &counts);
    return counts;
}

const Refusal *limits_check_routine(const Unit *unit, const Routine *routine)
{
    if (counts_of(routine->body).loops > MOST_LOOPS)
        return refusal_new(unit->arena, routine->span, "too-large",
                           "'%s' has more than %d loops, which is whet's limit; split it",
                           routine->symbol->name, MOST_LOOPS);
    if (stmt_loop_depth(routine->body) > DEEPEST_LOOPS)
        return refusal_new(unit->arena, routine->span, "too-large",
                           "the loops of '%s' nest more than %d deep, which is whet's limit",
                           routine->symbol->name, DEEPEST_LOOPS);
    return NULL;
}

const Refusal *limits_check_loop(const Site *loop)
{
    if (!stmt_is_loop(loop->stmt) || counts_of(loop->stmt).statements <= MOST_STATEMENTS)
        return NULL;
    return refusal_new(loop->unit->arena, loop->stmt->span, "too-large",
                       "this loop has more than %d statements, which is whet's limit",
                       MOST_STATEMENTS);
}
