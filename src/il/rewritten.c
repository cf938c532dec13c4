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
    const bool is_own =
        stmt_loop_depth(stmt) > 0 && (stmt->kind != STMT_BLOCK || stmt->as.block.is_scope);
    if (is_own && stmt->span.source && stmt->span.begin >= follower->after &&
        (!follower->found.source || stmt->span.begin < follower->found.begin))
        follower->found = stmt->span;
    return true;
}

/* The mark follows what opens the comment, and blanks. */
static bool is_mark(Span comment)
{
    const char *text = comment.source->text + comment.begin;
    text += strcspn(text, " \t\n");
    return g_str_has_prefix(text + strspn(text, " \t"), REWRITTEN_MARK);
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
