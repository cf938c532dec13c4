/* The pass driver.
 *
 * Each step of the walk takes a site and returns the site of whatever stands there afterwards, from
 * which its caller renews its own. So the walk never sees what it has just produced. */
#include "driver/driver.h"

#include "base/suggest.h"
#include "driver/guards.h"
#include "driver/minimal_edit.h"
#include "driver/output_check.h"
#include "driver/postconditions.h"
#include "driver/vector_math.h"
#include "il/verify.h"
#include "lang/directives.h"
#include "lang/language.h"
#include "model/limits.h"
#include "rewrite/advice.h"

#include <string.h>

typedef struct {
    const PassContext *context;
    const PassCall *call;
    const char *name;  /* as the user gave it */
    PassFilter filter; /* what is left of the call's, once the walk is inside what it picks */
    Unit *unit;
    PassLog *log;
    int fired, refusals;
    bool is_explained; /* a loop around the walk has had its own remark */
    const Refusal *why_not;
    const PassCall *kept; /* the log's copy of the call, once it has fired */
} Walk;

typedef Site Step(Walk *walk, Site site);

static void refuse(Walk *walk, const Refusal *refusal)
{
    walk->refusals++;
    if (!walk->why_not)
        walk->why_not = refusal;
    pass_log_refusal(walk->unit->arena, walk->log, walk->name, refusal);
}

static void refuse_at(Walk *walk, Span span, const char *code, const char *message)
{
    refuse(walk, refusal_new(walk->unit->arena, span, code, "%s", message));
}

/* *replaced may be narrowed to the text that really changes. */
static Site put_in_place(const Site *site, const Verdict *verdict, Span *replaced)
{
    return guard_is_empty(&verdict->needs)
               ? minimal_edit_install(site, verdict->replacement, replaced)
               : guards_install(site, verdict);
}

/* Tries the proposal on a fork. */
static const Refusal *check_output(const Site *site, const Verdict *verdict)
{
    Site trial = *site;
    trial.unit = unit_fork(site->unit->arena, site->unit);
    trial.routine = trial.unit->routines.items + (site->routine - site->unit->routines.items);
    put_in_place(&trial, verdict, &(Span){0});
    const bool is_broken = verify_routine(trial.unit, trial.routine); /* walk_target reports it */
    return is_broken ? NULL : output_check_routine(trial.unit, trial.routine);
}

static const Refusal *ask_again(const Site *site, const void *context)
{
    const Walk *walk = context;
    PassContext asking = *walk->context;
    asking.only_asks = true;
    return walk->call->pass->propose(&asking, site, &walk->call->args).refusal;
}

/* The pass's verdict, turned into a refusal if the driver cannot install it. All zeroes if it would
 * change nothing. */
static Verdict ask(const Walk *walk, const Site *site)
{
    const Pass *pass = walk->call->pass;
    const LuaPass *lua_pass = (const LuaPass *)pass;
    const Refusal *too_large = limits_check_loop(site);
    if (too_large)
        return (Verdict){.refusal = too_large};
    Verdict verdict = pass->propose ? pass->propose(walk->context, site, &walk->call->args)
                                    : lua_pass->propose(lua_pass, site, &walk->call->args);
    if (verdict.refusal)
        return (Verdict){.refusal = pass->propose
                                        ? advice_check(site, verdict.refusal, ask_again, walk)
                                        : verdict.refusal};
    ASSERT(verdict.replacement && verdict.summary);
    bool needs_guard = !guard_is_empty(&verdict.needs);
    if (verdict.replacement == site->stmt && !needs_guard)
        return (Verdict){0};
    const Refusal *refusal = postconditions_check(
        site, &verdict, filter_is_aimed(&walk->call->filter), pass->reach == REACH_DIRECTIVE);
    if (!refusal && needs_guard)
        refusal = guards_check(site, &verdict);
    if (!refusal && site->unit->language->check_edit)
        refusal = site->unit->language->check_edit(site, verdict.replacement, &verdict.needs);
    if (!refusal && !walk->context->may_reassociate)
        refusal = vector_math_check(site, verdict.replacement);
    if (!refusal && !walk->context->only_asks &&
        output_check_suspects(walk->context, site->routine))
        refusal = check_output(site, &verdict);
    return refusal ? (Verdict){.refusal = refusal} : verdict;
}

/* The nearest statement around the site that came from the file. */
static Span span_near(const Site *site)
{
    for (int i = site->path.count - 1; i >= 0; i--)
        if (site->path.items[i]->span.source)
            return site->path.items[i]->span;
    return site->routine->span;
}

static void report(Walk *walk, const Site *site, const Refusal *refusal)
{
    Reach reach = walk->call->pass->reach;
    bool is_wide = reach == REACH_STATEMENT || reach == REACH_ROUTINE;
    if (refusal && strcmp(refusal->code, LUA_PASS_FAULT) == 0) {
        walk->log->fault = refusal->message;
        return;
    }
    if (!refusal || (is_wide && strcmp(refusal->code, "not-applicable") == 0))
        return;
    if (walk->is_explained && strcmp(refusal->code, "too-shallow") == 0)
        return;
    if (refusal->span.source)
        refuse(walk, refusal);
    else
        refuse_at(walk, span_near(site), refusal->code, refusal->message);
}

static Site install(Walk *walk, const Site *site, const Verdict *verdict)
{
    if (!walk->kept)
        walk->kept = arena_copy(walk->unit->arena, walk->call, sizeof *walk->call);
    PassEvent event = {walk->name, span_near(site), verdict->summary,
                       .replaced = minimal_edit_span(site), .call = walk->kept};
    Site result = put_in_place(site, verdict, &event.replaced);
    VECTOR_PUSH(walk->unit->arena, &walk->log->events, event);
    walk->fired++;
    return result;
}

/* Offers the pass the statement if the filter admits it. Returns whether it fired. */
static bool offer(Walk *walk, Site *site)
{
    if (!filter_admits(&walk->filter, walk->unit, site->stmt))
        return false;
    if (site->stmt->is_directed) {
        if (stmt_is_loop(site->stmt))
            refuse_at(walk, span_near(site), "directed",
                      "one of your directives applies to this loop, so it stays as it is");
        return false;
    }
    Verdict verdict = ask(walk, site);
    if (verdict.replacement)
        *site = install(walk, site, &verdict);
    else
        report(walk, site, verdict.refusal);
    return verdict.replacement;
}

static bool is_for_each(const Stmt *stmt)
{
    return stmt->kind == STMT_OPAQUE && strcmp(stmt->as.opaque.form, FORM_FOR_EACH) == 0;
}

static bool counts_as_loop(const Walk *walk, const Stmt *stmt)
{
    const Language *language = walk->unit->language;
    return stmt_is_loop(stmt) || is_for_each(stmt) ||
           (walk->call->pass->takes_any_loop && language->is_call_nest &&
            language->is_call_nest(walk->unit, stmt));
}

static bool holds_loop(const Walk *walk, const Stmt *stmt)
{
    bool holds = counts_as_loop(walk, stmt);
    for (int i = 0, count = stmt_child_count(stmt); i < count && !holds; i++)
        holds = holds_loop(walk, stmt_child(stmt, i));
    return holds;
}

static bool offer_loop(Walk *walk, Site *site)
{
    if (counts_as_loop(walk, site->stmt) && walk->call->pass->takes_any_loop)
        return offer(walk, site);
    if (is_for_each(site->stmt) && filter_admits(&walk->filter, walk->unit, site->stmt))
        refuse_at(walk, span_near(site), "not-counted",
                  "this loop goes over the values of an array; count instead, as in "
                  "`for k = 1:numel(values)`, and take `values(k)`");
    if (site->stmt->kind == STMT_WHILE && filter_admits(&walk->filter, walk->unit, site->stmt))
        refuse_at(walk, span_near(site), "not-counted",
                  "this loop has no counter with a start, a limit and a step");
    return site->stmt->kind == STMT_LOOP && offer(walk, site);
}

static bool is_closed(const Walk *walk, const Stmt *stmt)
{
    return stmt->is_finished && !filter_is_aimed(&walk->call->filter);
}

/* Takes a step, unless the site holds nothing for this pass. */
static Site enter(Walk *walk, Site site, Step *step)
{
    Reach reach = walk->call->pass->reach;
    bool wants_loops = reach != REACH_STATEMENT && reach != REACH_ROUTINE;
    if (walk->log->fault || is_closed(walk, site.stmt) ||
        (wants_loops && !holds_loop(walk, site.stmt)))
        return site;
    return step(walk, site);
}

static Site enter_child(Walk *walk, const Site *site, int index, Step *step)
{
    Site child = enter(walk, site_child(site, index), step);
    return site_above(&child, 1);
}

/* A guard's probe and fallback, and the statements in a loop's header, are not entered. */
static Site enter_children(Walk *walk, Site site, Step *step)
{
    int count = stmt_child_count(site.stmt);
    if (site.stmt->kind == STMT_GUARD)
        return enter_child(walk, &site, count - 2, step);
    /* A step may group a statement with those beside it, which shortens a block. */
    for (int i = site.stmt->kind == STMT_WHILE ? count - 1 : 0; i < stmt_child_count(site.stmt);) {
        const Site child = enter(walk, site_child(&site, i), step);
        i = child.route.items[child.route.count - 1] + 1;
        site = site_above(&child, 1);
    }
    return site;
}

static Site step_outermost(Walk *walk, Site site)
{
    int refusals = walk->refusals;
    bool was_explained = walk->is_explained;
    if (offer_loop(walk, &site))
        return site;
    walk->is_explained |= walk->refusals > refusals;
    site = enter_children(walk, site, step_outermost);
    walk->is_explained = was_explained;
    return site;
}

static Site step_innermost(Walk *walk, Site site)
{
    if (!stmt_is_loop(site.stmt) || stmt_loop_depth(site.stmt) > 1)
        return enter_children(walk, site, step_innermost);
    offer_loop(walk, &site);
    return site;
}

static Site step_every_loop(Walk *walk, Site site)
{
    site = enter_children(walk, site, step_every_loop);
    offer_loop(walk, &site);
    return site;
}

/* Whether it is a loop that can be part of a run, or a sequence of nothing else. */
static bool joins_runs(const Walk *walk, const Stmt *stmt)
{
    if (stmt->is_directed || is_closed(walk, stmt))
        return false;
    if (stmt->kind != STMT_BLOCK)
        return stmt->kind == STMT_LOOP;
    const StmtList *items = &stmt->as.block.items;
    bool joins = !stmt->as.block.is_scope && items->count > 0;
    for (int i = 0; joins && i < items->count; i++)
        joins = joins_runs(walk, items->items[i]);
    return joins;
}

typedef struct {
    Site site; /* in a version of the routine that has the run grouped */
    Verdict verdict;
} RunOffer;

static RunOffer ask_run(const Walk *walk, const Site *block, int first, int count)
{
    RunOffer run = {.site = unit_group(block, first, count)};
    if (filter_admits(&walk->filter, walk->unit, run.site.stmt))
        run.verdict = ask(walk, &run.site);
    block->routine->body = block->path.items[0];
    return run;
}

/* Offers all the loops that follow each other from `first` on. Failing that it starts from two and
 * grows the run while the pass accepts, so that the number of offers stays linear. */
static bool offer_run(Walk *walk, Site *block, int first)
{
    const StmtList *items = &block->stmt->as.block.items;
    int length = 0;
    while (first + length < items->count && joins_runs(walk, items->items[first + length]))
        length++;
    if (length < 2)
        return false;
    RunOffer best = ask_run(walk, block, first, length);
    for (int count = best.verdict.replacement ? length : 2; count < length; count++) {
        RunOffer run = ask_run(walk, block, first, count);
        if (run.verdict.replacement || (!best.verdict.replacement && run.verdict.refusal))
            best = run;
        if (run.verdict.refusal)
            break;
    }
    if (!best.verdict.replacement) {
        report(walk, &best.site, best.verdict.refusal);
        return false;
    }
    block->routine->body = best.site.path.items[0];
    Site result = install(walk, &best.site, &best.verdict);
    *block = site_above(&result, 1);
    return true;
}

static Site step_runs(Walk *walk, Site site)
{
    if (site.stmt->kind != STMT_BLOCK)
        return enter_children(walk, site, step_runs);
    for (int i = 0; i < stmt_child_count(site.stmt); i++)
        if (!offer_run(walk, &site, i))
            site = enter_child(walk, &site, i, step_runs);
    return site;
}

static Site step_nest(Walk *walk, Site site)
{
    if (site.stmt->kind == STMT_GUARD)
        return enter_children(walk, site, step_nest);
    bool is_run = site.stmt->kind == STMT_BLOCK && site.path.count > 1;
    if (is_run && !filter_picks_statements(&walk->filter) && offer(walk, &site))
        return site;
    return step_outermost(walk, site);
}

static Site step_directives(Walk *walk, Site site)
{
    if (site.stmt->kind != STMT_LOOP || !site.stmt->is_directed ||
        !filter_admits(&walk->filter, walk->unit, site.stmt))
        return enter_children(walk, site, step_directives);
    const Site group = directives_group(&site);
    const Verdict verdict = ask(walk, &group);
    if (verdict.replacement)
        return install(walk, &group, &verdict);
    site.routine->body = site.path.items[0];
    report(walk, &site, verdict.refusal);
    return site;
}

static Site step_statements(Walk *walk, Site site)
{
    site = enter_children(walk, site, step_statements);
    if (site.stmt->kind != STMT_GUARD && !walk->log->fault)
        offer(walk, &site);
    return site;
}

static Site step_whole(Walk *walk, Site site)
{
    if (site.stmt->kind == STMT_GUARD || site.stmt->is_directed)
        return enter_children(walk, site, step_whole);
    offer(walk, &site);
    return site;
}

/* For a pass that is not offered loops, a filter picks the code that it works within. */
static Site step_picked(Walk *walk, Site site)
{
    PassFilter filter = walk->filter;
    bool can_be_picked = stmt_is_loop(site.stmt) ||
                         (site.stmt->kind != STMT_BLOCK && site.stmt->kind != STMT_GUARD &&
                          (filter_is_aimed(&filter) || stmt_child_count(site.stmt) == 0));
    if (filter_picks_statements(&filter) &&
        !(can_be_picked && filter_admits(&filter, walk->unit, site.stmt)))
        return enter_children(walk, site, step_picked);
    bool is_whole = walk->call->pass->reach == REACH_ROUTINE;
    walk->filter = (PassFilter){.around = filter.around};
    site = is_whole ? step_whole(walk, site) : step_statements(walk, site);
    walk->filter = filter;
    return site;
}

static const struct {
    Step *step;
    const char *wanted; /* what is missing if the pass is never offered */
} reaches[] = {
    [REACH_OUTERMOST] = {step_outermost, "loop"},
    [REACH_INNERMOST] = {step_innermost, "innermost loop"},
    [REACH_EVERY_LOOP] = {step_every_loop, "loop"},
    [REACH_RUN] = {step_runs, "adjacent loops"},
    [REACH_NEST] = {step_nest, "loop"},
    [REACH_STATEMENT] = {step_picked, "statement"},
    [REACH_ROUTINE] = {step_picked, "code"},
    [REACH_DIRECTIVE] = {step_directives, "loop under a directive"},
};

static void walk_target(Walk *walk, const Site *target)
{
    const Pass *pass = walk->call->pass;
    if (!filter_admits_routine(&walk->filter, walk->unit, target->routine))
        return;
    if (walk->unit->rules.arrays_grow && !pass->takes_arrays_that_grow) {
        refuse_at(walk, (Span){walk->unit->source, 0, 0}, "arrays-grow",
                  "does not work in a language whose arrays grow when they are assigned to");
        return;
    }
    if (pass->takes_arrays_that_grow && !walk->unit->rules.arrays_grow) {
        refuse_at(walk, (Span){walk->unit->source, 0, 0}, "arrays-fixed",
                  "works only on MATLAB and Octave");
        return;
    }
    const Refusal *too_large = limits_check_routine(walk->unit, target->routine);
    if (too_large) {
        refuse(walk, too_large);
        return;
    }
    int fired = walk->fired, events = walk->log->events.count;
    enter(walk, *target, reaches[pass->reach].step);
    if (walk->fired > fired && !walk->context->may_reassociate)
        vector_math_hold(walk->unit, target->routine);
    const char *fault = walk->fired > fired ? verify_routine(walk->unit, target->routine) : NULL;
    if (fault && !walk->log->fault)
        walk->log->fault = arena_printf(walk->unit->arena, "the pass %s broke the code of '%s': %s",
                                        pass->name, target->routine->symbol->name, fault);
    if (!walk->log->fault)
        return;
    target->routine->body = target->path.items[0];
    walk->fired = fired;
    walk->log->events.count = events;
    walk->why_not =
        refusal_new(walk->unit->arena, span_near(target), "broken", "%s", walk->log->fault);
}

static const char *routine_hint(const Walk *walk)
{
    const char *wanted = walk->filter.routine;
    if (!wanted || unit_routine(walk->unit, wanted))
        return "";
    StringList names = {0};
    for (int i = 0; i < walk->unit->routines.count; i++)
        VECTOR_PUSH(walk->unit->arena, &names, walk->unit->routines.items[i].symbol->name);
    return suggest_hint(walk->unit->arena, wanted, &names);
}

static int finish(Walk *walk, Span span, const Refusal **why_not)
{
    Arena *arena = walk->unit->arena;
    if (!walk->fired && !walk->why_not)
        refuse(walk, refusal_new(arena, span, "no-target", "found no %s%s to work on%s",
                                 reaches[walk->call->pass->reach].wanted,
                                 filter_describe(arena, &walk->filter), routine_hint(walk)));
    if (why_not)
        *why_not = walk->fired ? NULL : walk->why_not;
    return walk->fired;
}

/* Where arrays grow, a pass NAME that is not right there is run as the pass NAME-array. */
static Walk begin(const PassContext *context, const PassCall *call, Unit *unit, PassLog *log)
{
    Walk walk = {context, call, call->pass->name, call->filter, unit, .log = log};
    const Pass *twin = unit->rules.arrays_grow && !call->pass->takes_arrays_that_grow
                           ? pass_find(arena_printf(unit->arena, "%s-array", walk.name))
                           : NULL;
    if (twin) {
        PassCall own = pass_call_new(unit->arena, twin);
        own.filter = call->filter;
        walk.call = arena_copy(unit->arena, &own, sizeof own);
    }
    return walk;
}

int pass_apply(const PassContext *context, const PassCall *call, const Site *target, PassLog *log,
               const Refusal **why_not)
{
    Walk walk = begin(context, call, target->unit, log);
    walk_target(&walk, target);
    return finish(&walk, span_near(target), why_not);
}

int pass_apply_unit(const PassContext *context, const PassCall *call, Unit *unit, PassLog *log,
                    const Refusal **why_not)
{
    Walk walk = begin(context, call, unit, log);
    for (int i = 0; i < unit->routines.count; i++) {
        Site body = site_of_routine(unit, &unit->routines.items[i]);
        walk_target(&walk, &body);
    }
    return finish(&walk, (Span){unit->source, 0, 0}, why_not);
}
