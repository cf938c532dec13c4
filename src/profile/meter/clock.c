/* Puts a timer around each statement. A timer costs far more than a scalar statement does, so those
 * in a loop or a function run only while runtime/matlab/whet_clock.m says that they are worth it:
 *
 *     if whet_on_1, whet_run(7); end
 *     y(k) = 2 * x(k);
 *     if whet_on_1, whet_on_1 = whet_clock(-7, 5, 6); end
 *
 * The rest of a loop's time is shared out as the timed part was. */
#include "profile/meter/clock.h"

#include "base/files.h"
#include "matlab/rewrite/code.h"
#include "profile/hot/matlab.h"
#include "project/runtime.h"

#include <stdlib.h>
#include <string.h>

static const EmbeddedFile runtime[] = {
#include "clock_runtime.inc"
};

typedef struct {
    Arena *arena;
    StmtList timed; /* by timer, less 1; NULL for the rest of a loop, and for a function */
} Timers;

/* A loop's body or a routine's. */
typedef struct {
    const Expr *is_on; /* NULL if its statements are always timed */
    int number, rest, depth;
} Scope;

static int add_timer(Timers *timers, const Stmt *stmt)
{
    VECTOR_PUSH(timers->arena, &timers->timed, stmt);
    return timers->timed.count;
}

/* `clear` would take the variable away. */
static const Expr *switch_for(Arena *arena, const Stmt *stmt, int depth)
{
    const bool clears =
        stmt->span.source &&
        g_regex_match_simple("\\bclear(vars)?\\b", span_text(arena, stmt->span), G_REGEX_RAW, 0);
    return clears ? NULL : code_literal(arena, arena_printf(arena, "whet_on_%d", depth));
}

static const Stmt *plain_probe(Arena *arena, int timer)
{
    Stmt *stmt = build_stmt(arena, STMT_EVALUATE);
    stmt->as.evaluate = code_call(arena, "whet_run", EXPRS(build_integer(arena, timer)));
    return stmt;
}

static const Stmt *asking_probe(Arena *arena, int timer, const Scope *scope)
{
    if (!scope->is_on)
        return timer ? plain_probe(arena, timer) : NULL;
    return build_assign(
        arena, scope->is_on,
        code_call(arena, "whet_clock",
                  EXPRS(build_integer(arena, timer), build_integer(arena, scope->number),
                        build_integer(arena, scope->rest))));
}

static const Stmt *while_on(Arena *arena, const Scope *scope, const Stmt *probe)
{
    return scope->is_on ? build_if(arena, scope->is_on, probe, NULL) : probe;
}

static const Stmt *surround(Arena *arena, const Stmt *original, const Stmt *const items[4])
{
    Stmt *all = build_sequence(arena, items, 4);
    all->covers = original->span;
    return all;
}

static const Stmt *with_timers(Timers *timers, const Stmt *stmt, const Scope *scope);

static const Stmt *with_timers_below(Timers *timers, const Stmt *stmt, const Scope *scope)
{
    for (int i = 0; i < stmt_child_count(stmt); i++)
        stmt = stmt_with_child(timers->arena, stmt, i,
                               with_timers(timers, stmt_child(stmt, i), scope));
    return stmt;
}

static const Stmt *timed_loop(Timers *timers, const Stmt *loop, const Scope *outer)
{
    Arena *arena = timers->arena;
    const int timer = add_timer(timers, loop);
    const Scope inner = {switch_for(arena, loop, outer->depth + 1), timer, add_timer(timers, NULL),
                         outer->depth + 1};
    const Stmt *timed = with_timers_below(timers, loop, &inner);
    if (outer->depth == 0)
        timed = hot_stop_before_returns(arena, timed,
                                        while_on(arena, outer, plain_probe(arena, -timer)));
    const Stmt *off =
        inner.is_on ? build_assign(arena, inner.is_on, build_integer(arena, 0)) : NULL;
    return surround(
        arena, loop,
        (const Stmt *[]){off, while_on(arena, outer, asking_probe(arena, timer, &inner)), timed,
                         while_on(arena, outer, asking_probe(arena, -timer, outer))});
}

static bool does_work(const Stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN || stmt->kind == STMT_EVALUATE ||
           (stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_SHOWN));
}

static const Stmt *with_timers(Timers *timers, const Stmt *stmt, const Scope *scope)
{
    Arena *arena = timers->arena;
    if (stmt_is_loop(stmt) && !stmt->is_directed)
        return timed_loop(timers, stmt, scope);
    if (!does_work(stmt) && !stmt_is_loop(stmt))
        return with_timers_below(timers, stmt, scope);
    const int timer = add_timer(timers, stmt);
    return surround(arena, stmt,
                    (const Stmt *[]){NULL, while_on(arena, scope, plain_probe(arena, timer)), stmt,
                                     while_on(arena, scope, asking_probe(arena, -timer, scope))});
}

static bool is_function(const Routine *routine)
{
    return g_str_has_prefix(routine->span.source->text + routine->span.begin, "function");
}

static const char *timed_text(Timers *timers, const Unit *unit)
{
    Arena *arena = timers->arena;
    Unit *fork = unit_fork(arena, unit);
    for (int i = 0; i < fork->routines.count; i++) {
        Routine *routine = &fork->routines.items[i];
        const Stmt *body = routine->body;
        const Scope scope = {is_function(routine) ? switch_for(arena, body, 0) : NULL,
                             .number = add_timer(timers, NULL)};
        /* One by one, as a script's body may hold the text of its functions. */
        for (int k = 0; k < stmt_child_count(body); k++) {
            const Stmt *stmt = stmt_child(body, k), *timed = with_timers(timers, stmt, &scope);
            if (k == 0 && scope.is_on)
                timed =
                    surround(arena, stmt,
                             (const Stmt *[]){NULL, asking_probe(arena, 0, &scope), timed, NULL});
            const Site whole = site_of_routine(fork, routine), site = site_child(&whole, k);
            if (timed != stmt)
                unit_replace(&site, timed);
        }
    }
    return language_print(arena, fork)->str;
}

typedef struct {
    double seconds; /* with its children */
    double rest;    /* the part of that in which they were not timed */
    double timed;   /* of the children that were */
    double weight;  /* how many runs one timed run stands for */
} Sum;

static const Sum *add_up(Arena *arena, const Timers *timers, const TimerTree *tree)
{
    Sum *sums = ARENA_ARRAY(arena, Sum, tree->count);
    for (int i = tree->count - 1; i >= 0; i--) {
        const TimerNode *node = &tree->items[i];
        sums[i].seconds += node->seconds;
        if (i == 0)
            break;
        Sum *parent = &sums[node->parent];
        parent->seconds += sums[i].seconds;
        *(timers->timed.items[node->timer - 1] ? &parent->timed : &parent->rest) += sums[i].seconds;
    }
    sums[0].weight = 1;
    for (int i = 1; i < tree->count; i++) {
        const Sum *parent = &sums[tree->items[i].parent];
        if (timers->timed.items[tree->items[i].timer - 1] && parent->timed > 0)
            sums[i].weight = parent->weight * (1 + (parent->rest / parent->timed));
    }
    return sums;
}

static int longest_first(const void *left, const void *right)
{
    const Clocked *a = left, *b = right;
    return a->seconds != b->seconds ? (a->seconds < b->seconds) - (a->seconds > b->seconds)
                                    : a->stmt->span.begin - b->stmt->span.begin;
}

/* Of the statements other than loops that lie in the span. */
static double mean_run(const Timers *timers, const TimerTree *tree, const Sum *sums, Span span)
{
    double seconds = 0, runs = 0;
    for (int i = 1; i < tree->count; i++) {
        const Stmt *stmt = timers->timed.items[tree->items[i].timer - 1];
        if (stmt && !stmt_is_loop(stmt) && span_contains(span, stmt->span)) {
            seconds += sums[i].weight * sums[i].seconds;
            runs += sums[i].weight * tree->items[i].starts;
        }
    }
    return runs > 0 ? seconds / runs : 0;
}

static Clocking conclude(Arena *arena, const Timers *timers, const TimerTree *tree)
{
    const Sum *sums = add_up(arena, timers, tree);
    Clocking clocking = {.seconds = sums[0].seconds};
    double *seconds = ARENA_ARRAY(arena, double, timers->timed.count);
    for (int i = 1; i < tree->count; i++)
        seconds[tree->items[i].timer - 1] += sums[i].weight * sums[i].seconds;
    for (int i = 0; i < timers->timed.count; i++) {
        const Stmt *stmt = timers->timed.items[i];
        if (stmt && seconds[i] > 0)
            VECTOR_PUSH(arena, &clocking.statements,
                        (Clocked){stmt, seconds[i], mean_run(timers, tree, sums, stmt->span)});
    }
    if (clocking.statements.count > 0)
        qsort(clocking.statements.items, (size_t)clocking.statements.count, sizeof(Clocked),
              longest_first);
    return clocking;
}

static const char *first_line(Arena *arena, const char *text)
{
    return g_strchomp(arena_strndup(arena, text, strcspn(text, "\n")));
}

static const char *describe_failure(Arena *arena, const ProcessResult *result, double timeout)
{
    if (result->end == PROCESS_TIMED_OUT)
        return arena_printf(arena, "the file runs for more than %g s; raise --timeout", timeout);
    const char *error = result->errors ? strstr(result->errors, "rror") : NULL;
    while (error && error > result->errors && error[-1] != '\n')
        error--;
    return error
               ? arena_printf(arena, "the file fails when it is run: %s", first_line(arena, error))
               : "the file does not run to its end";
}

Clocking clock_unit(Arena *arena, MeterEngine engine, const Unit *unit, double timeout)
{
    if (unit->routines.count == 0)
        return (Clocking){.problem = "the file has nothing to run"};
    if (is_function(unit->routines.items) && unit->routines.items->parameters.count > 0)
        return (Clocking){.problem =
                              "its function takes arguments; `whet profile` times it under a "
                              "script that calls it"};
    ProjectSpec spec = {.compiler = engine.program, .is_unconfined = engine.is_unconfined};
    VECTOR_PUSH(arena, &spec.files, unit->source->path);
    Project *project = project_open(arena, &spec, &(Diag){0});
    if (!project)
        return (Clocking){.problem = "whet cannot run the file here; `whet profile` says why"};
    Timers timers = {.arena = arena};
    Version version = {0};
    VECTOR_PUSH(arena, &version.files,
                (FileText){project_files(project)->items[0].path, timed_text(&timers, unit), 0});
    const Build *build = project_build(arena, project, &version);
    const char *problem =
        build->error ? build->error : runtime_write(arena, runtime, 1, build->directory);
    if (problem)
        return (Clocking){.problem = problem};
    const Outcome outcome = project_run(arena, project, build, NULL, timeout);
    const TimerTree tree = hot_timer_tree(arena, build);
    if (!process_succeeded(&outcome.process) || tree.count == 0 || timers.timed.count == 0)
        return (Clocking){.problem = describe_failure(arena, &outcome.process, timeout)};
    return conclude(arena, &timers, &tree);
}

const Clocked *clock_find(const Clocking *clocking, const Stmt *stmt)
{
    for (int i = 0; i < clocking->statements.count; i++)
        if (clocking->statements.items[i].stmt == stmt)
            return &clocking->statements.items[i];
    return NULL;
}
