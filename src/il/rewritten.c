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
const char *rewritten_words(Span comment)
{
    const char *text = comment.source->text + comment.begin;
    text += strcspn(text, " \t\n");
    text += strspn(text, " \t");
    return g_str_has_prefix(text, REWRITTEN_MARK) && text < comment.source->text + comment.end
               ? text + strlen(REWRITTEN_MARK)
               : NULL;
}

static bool is_above(const Routine *routine, Span comment, Span text)
{
    Follower follower = {.after = comment.end};
    stmt_walk(routine->body, find_follower, &follower);
    return span_contains(follower.found, text);
}

bool rewritten_holds(const Unit *unit, const Routine *routine, Span text)
{
    bool is_added = false, is_open = false;
    for (int i = 0; i < unit->comments.count && unit->comments.items[i].begin < text.end; i++) {
        const Span comment = unit->comments.items[i];
        const char *words = rewritten_words(comment);
        if (!words || g_str_has_prefix(words, REWRITTEN_ADDED))
            continue;
        if (comment.begin >= text.begin)
            return true;
        is_added = g_str_has_prefix(words, REWRITTEN_START);
        is_open = !g_str_has_prefix(words, REWRITTEN_END) && span_contains(routine->span, comment);
        if (is_open && !is_added && is_above(routine, comment, text))
            return true;
    }
    /* Rewritten code may be several nests, up to the comment that ends it. */
    for (int i = 0; is_open && !is_added && i < unit->comments.count; i++) {
        const Span comment = unit->comments.items[i];
        const char *words = comment.begin >= text.end ? rewritten_words(comment) : NULL;
        if (words)
            return g_str_has_prefix(words, REWRITTEN_END);
    }
    return is_added;
}
