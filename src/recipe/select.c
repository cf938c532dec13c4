/* Finding a nest by its lines and its fingerprint. */
#include "recipe/select.h"

#include "driver/filter.h"
#include "recipe/recipe.h"

#include <stdlib.h>
#include <string.h>

enum { FINGERPRINT_DIGITS = 8 };

/* A nest that has moved is not looked for in runs of many more lines than it had. */
enum { MOST_GROWTH = 4, SPARE_LINES = 20 };

/* An edited nest may be this many lines longer or shorter, or half of its length. */
enum { LEAST_CHANGE = 3 };

const char *recipe_fingerprint(Arena *arena, Span span)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = span.begin; i < span.end; i++)
        if (!g_ascii_isspace(span.source->text[i]))
            g_string_append_c(text, span.source->text[i]);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    return arena_strndup(arena, digest, FINGERPRINT_DIGITS);
}

Span select_text(const Stmt *stmt)
{
    return stmt->covers.source ? stmt->covers : stmt->span;
}

typedef struct {
    const Wanted *wanted;
    bool is_anywhere; /* looks for the fingerprint alone, not for the lines */
    Selection best;
    int rank; /* of best; higher is better */
} Search;

static bool is_on_lines(const Wanted *wanted, Span span, int count)
{
    return span_line(span) == wanted->line &&
           (wanted->last_line ? span_last_line(span) == wanted->last_line : count == 1);
}

/* Of the runs that share their lines, one from a loop to a loop is meant; of those, the outermost,
 * which comes first, and then the longest. */
static void consider(Search *search, Selection run)
{
    const Wanted *wanted = search->wanted;
    const Stmt *first = stmt_child(run.parent.stmt, run.first);
    const Stmt *last = stmt_child(run.parent.stmt, run.first + run.count - 1);
    bool is_nest = stmt_loop_depth(first) > 0 && stmt_loop_depth(last) > 0;
    if (search->is_anywhere ? !is_nest : !is_on_lines(wanted, run.span, run.count))
        return;
    bool is_same =
        !wanted->fingerprint ||
        strcmp(recipe_fingerprint(run.parent.unit->arena, run.span), wanted->fingerprint) == 0;
    bool is_scope = first->kind == STMT_BLOCK && first->as.block.is_scope;
    int rank = search->is_anywhere ? INT_MAX - abs(span_line(run.span) - wanted->line)
                                   : 1 + !is_scope + 2 * is_nest + 4 * is_same;
    bool is_longer = rank == search->rank && run.parent.stmt == search->best.parent.stmt &&
                     run.first == search->best.first;
    if ((is_same || !search->is_anywhere) && (rank > search->rank || is_longer)) {
        run.found = is_same ? FOUND_SAME : FOUND_CHANGED;
        search->best = run;
        search->rank = rank;
    }
}

static bool reaches_line(Span span, int line)
{
    return span_line(span) <= line && line <= span_last_line(span);
}

static bool is_too_long(const Wanted *wanted, Span span)
{
    int64_t lines = MAX(0, (int64_t)wanted->last_line - wanted->line);
    return span_last_line(span) - span_line(span) > MOST_GROWTH * lines + SPARE_LINES;
}

static void search_in(Search *search, const Site *parent)
{
    const Stmt *stmt = parent->stmt;
    int children = stmt_child_count(stmt);
    for (int first = stmt->kind == STMT_WHILE ? children - 1 : 0; first < children; first++) {
        const Stmt *child = stmt_child(stmt, first);
        Span span = select_text(child);
        if (search->is_anywhere ? stmt_loop_depth(child) == 0
                                : !reaches_line(span, search->wanted->line))
            continue;
        int end = stmt->kind == STMT_BLOCK ? children : first + 1;
        for (int last = first; last < end; last++) {
            span = span_join(span, select_text(stmt_child(stmt, last)));
            if (last > first && is_too_long(search->wanted, span))
                break;
            consider(search, (Selection){FOUND_NOTHING, *parent, first, last - first + 1, span});
        }
        Site below = site_child(parent, first);
        if (child->text != TEXT_GENERATED)
            search_in(search, &below);
    }
}

static Selection search_unit(Unit *unit, const Wanted *wanted, bool is_anywhere)
{
    Search search = {.wanted = wanted, .is_anywhere = is_anywhere};
    PassFilter filter = {.routine = wanted->routine};
    for (int i = 0; i < unit->routines.count; i++) {
        Site body = site_of_routine(unit, &unit->routines.items[i]);
        if (filter_admits_routine(&filter, unit, body.routine))
            search_in(&search, &body);
    }
    return search.best;
}

typedef struct {
    const Wanted *wanted;
    Selection best;
    int candidates;
} Likeness;

static void find_alike(Likeness *likeness, const Site *parent)
{
    const Stmt *stmt = parent->stmt;
    const int length = likeness->wanted->last_line - likeness->wanted->line;
    for (int first = 0, count = stmt_child_count(stmt); first < count; first++) {
        const Stmt *child = stmt_child(stmt, first);
        if (stmt_loop_depth(child) == 0 || child->text == TEXT_GENERATED)
            continue;
        Span span = NOWHERE;
        bool is_near = false;
        for (int last = first; last < (stmt->kind == STMT_BLOCK ? count : first + 1); last++) {
            span = span_join(span, select_text(stmt_child(stmt, last)));
            const int difference = abs(span_last_line(span) - span_line(span) - length);
            if (!stmt_is_loop(child) || !stmt_is_loop(stmt_child(stmt, last)) ||
                difference > MAX(LEAST_CHANGE, length / 2))
                continue;
            is_near |= last == first;
            likeness->candidates++;
            likeness->best = (Selection){FOUND_CHANGED, *parent, first, last - first + 1, span};
        }
        const Site below = site_child(parent, first);
        if (!is_near)
            find_alike(likeness, &below);
    }
}

/* A nest that was both edited and moved is known only if no other in its routine is about as long.
 */
static Selection search_alike(Unit *unit, const Wanted *wanted)
{
    Likeness likeness = {.wanted = wanted};
    PassFilter filter = {.routine = wanted->routine};
    for (int i = 0; wanted->routine && wanted->last_line && i < unit->routines.count; i++) {
        const Site body = site_of_routine(unit, &unit->routines.items[i]);
        if (filter_admits_routine(&filter, unit, body.routine))
            find_alike(&likeness, &body);
    }
    return likeness.candidates == 1 ? likeness.best : (Selection){0};
}

Selection select_run(Unit *unit, const Wanted *wanted)
{
    Selection there = search_unit(unit, wanted, false);
    if (there.found == FOUND_SAME || !wanted->fingerprint)
        return there;
    Selection moved = search_unit(unit, wanted, true);
    if (moved.found == FOUND_SAME)
        return moved;
    const Selection alike = search_alike(unit, wanted);
    return there.found ? there : alike;
}

static Selection within(const Site *parent, Span text)
{
    Selection run = {FOUND_SAME, .parent = *parent}, below = {0};
    for (int i = 0; i < stmt_child_count(parent->stmt); i++) {
        const Span span = select_text(stmt_child(parent->stmt, i));
        if (parent->stmt->kind == STMT_BLOCK && span_contains(text, span)) {
            run.first = run.count ? run.first : i;
            run.count = i - run.first + 1;
            run.span = span_join(run.span, span);
        } else if (!below.count && span.begin < text.end && text.begin < span.end) {
            const Site child = site_child(parent, i);
            below = within(&child, text);
        }
    }
    return run.count ? run : below;
}

Selection select_within(Unit *unit, Span text)
{
    Selection run = {0};
    for (int i = 0; i < unit->routines.count && !run.count; i++) {
        const Site body = site_of_routine(unit, &unit->routines.items[i]);
        run = within(&body, text);
    }
    return run;
}

Site select_group(const Selection *selection)
{
    return selection->count == 1
               ? site_child(&selection->parent, selection->first)
               : unit_group(&selection->parent, selection->first, selection->count);
}
