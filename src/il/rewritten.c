/* Finding the statements below whet's own comments. */
#include "il/rewritten.h"

#include <string.h>

typedef struct {
    int after;
    Span found;
} Follower;

static bool find_follower(const Stmt *stmt, void *context)
{
    Follower *follower = context;
    const bool is_own = stmt->kind != STMT_BLOCK || stmt->as.block.is_scope;
    if (is_own && stmt->span.source && stmt->span.begin >= follower->after &&
        (!follower->found.source || stmt->span.begin < follower->found.begin))
        follower->found = stmt->span;
    return true;
}

/* The mark follows the one or two characters that open the comment, and a blank. */
static bool is_mark(Span comment)
{
    const char *text = comment.source->text + comment.begin;
    const int length = MIN(comment.end - comment.begin, (int)strlen("/* " REWRITTEN_MARK));
    return g_strstr_len(text, length, " " REWRITTEN_MARK) != NULL;
}

bool rewritten_holds(const Unit *unit, const Routine *routine, Span text)
{
    for (int i = 0; i < unit->comments.count && unit->comments.items[i].begin < text.begin; i++) {
        const Span comment = unit->comments.items[i];
        if (!span_contains(routine->span, comment) || !is_mark(comment))
            continue;
        Follower follower = {.after = comment.end};
        stmt_walk(routine->body, find_follower, &follower);
        if (span_contains(follower.found, text))
            return true;
    }
    return false;
}
