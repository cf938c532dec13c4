/* Carries the comments in replaced text over to its replacement. */
#include "lang/comments.h"

#include <string.h>

typedef struct {
    Span span;
    int follows;  /* the end of the code before it on its line, or -1 */
    int precedes; /* the start of the code after it */
    const Stmt *above, *behind;
    bool is_kept;   /* some copied text holds it */
    bool is_copied; /* and that text is not a fallback's */
} Comment;

struct Comments {
    Arena *arena;
    VECTOR(Comment) all;
};

static void find_neighbours(Comments *comments, const char *text)
{
    Comment *all = comments->all.items;
    for (int i = comments->all.count - 1; i >= 0; i--) {
        int after = all[i].span.end, before = all[i].span.begin;
        while (g_ascii_isspace(text[after]))
            after++;
        bool is_chained = i + 1 < comments->all.count && all[i + 1].span.begin <= after;
        all[i].precedes = is_chained ? all[i + 1].precedes : after;
        while (before > 0 && (text[before - 1] == ' ' || text[before - 1] == '\t'))
            before--;
        all[i].follows = before > 0 && text[before - 1] != '\n' ? before : -1;
    }
}

static void offer(Comment *comment, const Stmt *stmt, bool is_fallback)
{
    if (stmt->text != TEXT_GENERATED && span_contains(stmt->span, comment->span)) {
        comment->is_kept = true;
        comment->is_copied |= !is_fallback;
    }
    if (is_fallback || stmt->span.source != comment->span.source)
        return;
    bool ends_its_line = stmt_child_count(stmt) == 0 && stmt->kind != STMT_BLOCK;
    if (!comment->behind && ends_its_line && stmt->span.end == comment->follows)
        comment->behind = stmt;
    if (!comment->above && stmt->span.begin == comment->precedes)
        comment->above = stmt;
}

static void find_owners(Comments *comments, const Stmt *stmt, bool is_fallback)
{
    for (int i = 0; i < comments->all.count; i++)
        offer(&comments->all.items[i], stmt, is_fallback);
    if (stmt->text != TEXT_GENERATED)
        return;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        find_owners(comments, stmt_child(stmt, i),
                    is_fallback || (stmt->kind == STMT_GUARD && i == count - 1));
}

typedef struct {
    Comment *comment;
    const Stmt *heading; /* the innermost statement on whose first line it stands */
    const Stmt *ended;   /* the outermost of those that end last before it */
} Neighbours;

static void find_nearest(Neighbours *nearest, const Stmt *stmt)
{
    const Span own = stmt->span, comment = nearest->comment->span;
    if (own.source == comment.source && stmt->kind != STMT_BLOCK && stmt->kind != STMT_GUARD) {
        if (span_line(own) == span_line(comment) && own.begin < comment.begin)
            nearest->heading = stmt;
        if (own.end <= comment.begin && stmt->kind != STMT_LABEL &&
            (!nearest->ended || own.end > nearest->ended->span.end))
            nearest->ended = stmt;
    }
    const int count = stmt->text == TEXT_GENERATED ? stmt_child_count(stmt) : 0;
    for (int i = 0; i < count - (stmt->kind == STMT_GUARD); i++)
        find_nearest(nearest, stmt_child(stmt, i));
}

/* One behind a heading goes above it, and one at the end of a block stays after the statement that
 * it followed. */
static void attach_to_nearest(Comment *comment, const Stmt *replacement)
{
    Neighbours nearest = {.comment = comment};
    find_nearest(&nearest, replacement);
    if (nearest.heading)
        comment->above = nearest.heading;
    else
        comment->behind = nearest.ended;
    comment->is_kept = comment->above || comment->behind;
}

Comments *comments_carry(Arena *arena, const Unit *unit, const Stmt *replacement, Span replaced)
{
    Comments *comments = ARENA_NEW(arena, Comments);
    comments->arena = arena;
    for (int i = 0; i < unit->comments.count; i++)
        if (span_contains(replaced, unit->comments.items[i]))
            VECTOR_PUSH(arena, &comments->all, (Comment){.span = unit->comments.items[i]});
    if (comments->all.count == 0)
        return comments;
    find_neighbours(comments, unit->source->text);
    find_owners(comments, replacement, false);
    for (int i = 0; i < comments->all.count; i++) {
        Comment *comment = &comments->all.items[i];
        if (comment->is_copied)
            comment->behind = NULL;
        if (comment->is_copied || comment->behind)
            comment->above = NULL;
        comment->is_kept |= comment->above || comment->behind;
        if (!comment->is_kept)
            attach_to_nearest(comment, replacement);
    }
    return comments;
}

SpanList comments_left_over(const Comments *comments)
{
    SpanList spans = {0};
    for (int i = 0; i < comments->all.count; i++)
        if (!comments->all.items[i].is_kept)
            VECTOR_PUSH(comments->arena, &spans, comments->all.items[i].span);
    return spans;
}

static SpanList take(Comments *comments, const Stmt *stmt, bool is_above)
{
    SpanList spans = {0};
    for (int i = 0; i < comments->all.count; i++) {
        Comment *comment = &comments->all.items[i];
        const Stmt **owner = is_above ? &comment->above : &comment->behind;
        if (*owner == stmt) {
            *owner = NULL;
            VECTOR_PUSH(comments->arena, &spans, comment->span);
        }
    }
    return spans;
}

SpanList comments_take_above(Comments *comments, const Stmt *stmt)
{
    return take(comments, stmt, true);
}

SpanList comments_take_behind(Comments *comments, const Stmt *stmt)
{
    return take(comments, stmt, false);
}

bool comments_starts_line(Span comment)
{
    const int line = source_line_span(comment.source, span_line(comment)).begin;
    return line + (int)strspn(comment.source->text + line, " \t") >= comment.begin;
}
