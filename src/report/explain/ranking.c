/* Joins the times of statements with what the passes say of loops. */
#include "report/explain/ranking.h"

#include "report/loops/interpreted.h"

#include <string.h>

static const double NOTICEABLE = 0.02;

/* With its timer, a statement on single numbers takes less than this; one on large arrays more. */
static const double SHORT_SECONDS = 60e-6;

typedef struct {
    const PassContext *context;
    const Clocking *clocking;
    Ranking ranking;
} Ranker;

double ranking_share(const Clocking *clocking, const Stmt *stmt)
{
    const Clocked *clocked = clock_find(clocking, stmt);
    return clocked && clocking->seconds > 0 ? MIN(clocked->seconds / clocking->seconds, 1) : 0;
}

bool ranking_stands_out(const Clocking *clocking, const Ranked *ranked)
{
    return clocking->seconds == 0 || ranked->share >= NOTICEABLE;
}

const char *ranking_heading(Arena *arena, const Stmt *stmt)
{
    char *text = span_text(arena, stmt->span);
    text[strcspn(text, "\r\n")] = '\0';
    return g_strchomp(text);
}

static const Clocked *longest_in(const Clocking *clocking, const Stmt *loop)
{
    for (int i = 0; i < clocking->statements.count; i++) {
        const Clocked *one = &clocking->statements.items[i];
        if (!stmt_is_loop(one->stmt) && span_contains(loop->span, one->stmt->span))
            return one;
    }
    return NULL;
}

static const char *describe_refusal(Arena *arena, const char *verb, const Refusal *refusal,
                                    const Stmt *loop)
{
    const int line = span_line(refusal->span);
    return line > 0 && line != span_line(loop->span)
               ? arena_printf(arena, "it cannot be %s: line %d: %s", verb, line, refusal->message)
               : arena_printf(arena, "it cannot be %s: %s", verb, refusal->message);
}

static void add_ways_out(Arena *arena, const InterpretedLoop *found, const Stmt *loop,
                         StringList *reasons)
{
    if (!found->no_vectors) {
        VECTOR_PUSH(arena, reasons, "`whet optimize` can turn it into operations on arrays");
        return;
    }
    VECTOR_PUSH(arena, reasons, describe_refusal(arena, "vectorized", found->no_vectors, loop));
    if (!found->no_compiling)
        VECTOR_PUSH(arena, reasons, "`whet optimize` can compile it");
    else if (!g_str_equal(found->no_compiling->code, "no-compile") &&
             !g_str_equal(found->no_compiling->message, found->no_vectors->message))
        VECTOR_PUSH(arena, reasons, describe_refusal(arena, "compiled", found->no_compiling, loop));
}

static StringList reasons_for(const Ranker *ranker, const Site *site)
{
    Arena *arena = site->unit->arena;
    const InterpretedLoop found = interpreted_loop_examine(ranker->context, site);
    const Clocked *whole = clock_find(ranker->clocking, site->stmt),
                  *longest = longest_in(ranker->clocking, site->stmt);
    const bool is_known = whole && longest, is_heavy = is_known && whole->each > SHORT_SECONDS;
    StringList reasons = {0};
    if (is_heavy)
        VECTOR_PUSH(arena, &reasons,
                    arena_printf(arena,
                                 "its statements are slow in themselves: line %d takes %.3g ms "
                                 "each time, and %.0f%% of the loop",
                                 span_line(longest->stmt->span), 1000 * longest->each,
                                 100 * MIN(longest->seconds / whole->seconds, 1)));
    else if (is_known)
        VECTOR_PUSH(arena, &reasons,
                    "it runs many short statements, so the time goes to interpreting them");
    const StringList wastes = interpreted_loop_wastes(arena, &found);
    for (int i = 0; i < wastes.count; i++)
        VECTOR_PUSH(arena, &reasons, wastes.items[i]);
    if (!is_heavy || !found.no_vectors)
        add_ways_out(arena, &found, site->stmt, &reasons);
    return reasons;
}

/* After all that take as long or longer. */
static void insert(Arena *arena, Ranking *ranking, Ranked ranked)
{
    VECTOR_PUSH(arena, ranking, ranked);
    for (int i = ranking->count - 1; i > 0 && ranking->items[i - 1].share < ranked.share; i--) {
        ranking->items[i] = ranking->items[i - 1];
        ranking->items[i - 1] = ranked;
    }
}

static void visit(Ranker *ranker, const Site *site)
{
    Ranked ranked = {site->stmt, .share = ranking_share(ranker->clocking, site->stmt)};
    if (stmt_is_loop(site->stmt))
        ranked.reasons = reasons_for(ranker, site);
    if (stmt_is_loop(site->stmt) || ranked.share >= NOTICEABLE)
        insert(site->unit->arena, &ranker->ranking, ranked);
    for (int i = 0; i < stmt_child_count(site->stmt); i++) {
        const Site child = site_child(site, i);
        visit(ranker, &child);
    }
}

Ranking ranking_make(const PassContext *context, Unit *unit, const Clocking *clocking)
{
    Ranker ranker = {context, .clocking = clocking};
    for (int i = 0; i < unit->routines.count; i++) {
        const Site body = site_of_routine(unit, &unit->routines.items[i]);
        visit(&ranker, &body);
    }
    return ranker.ranking;
}
