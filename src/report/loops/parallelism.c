/* Whether a loop is parallel, and what would make it so. The answers come from the passes
 * themselves, so that they are what `whet apply` would do. */
#include "report/loops/parallelism.h"

#include "driver/driver.h"
#include "effects/barrier.h"
#include "effects/effects.h"
#include "effects/reduction.h"
#include "il/facts.h"
#include "rewrite/advice.h"

/* Passes that can take a dependence away, or move it out of the way. */
static const char *const enabling_passes[] = {
    "normalize", "structure",  "inline",     "induction",   "wraparound", "forward",
    "rename",    "privatize",  "expand",     "reduction",   "unswitch",   "peel",
    "split",     "specialize", "distribute", "interchange",
};

static Verdict propose(const PassContext *context, const Site *loop, const char *name)
{
    const Pass *pass = pass_find(name);
    ASSERT(pass);
    if (loop->stmt->kind != STMT_LOOP && !pass->takes_any_loop)
        return pass_refuse(loop, loop->stmt->span, "not-counted",
                           "the number of iterations is not known when the loop starts");
    if (loop->unit->rules.arrays_grow && !pass->takes_arrays_that_grow)
        return pass_refuse(loop, loop->stmt->span, "arrays-grow",
                           "an assignment may resize an array in this language");
    if (pass->reach == REACH_INNERMOST && stmt_loop_depth(loop->stmt) > 1)
        return pass_refuse(loop, loop->stmt->span, "not-innermost", "it holds another loop");
    PassCall call = pass_call_new(loop->unit->arena, pass);
    return pass->propose(context, loop, &call.args);
}

typedef struct {
    const PassContext *context;
    const char *pass;
} Question;

static const Refusal *ask_pass(const Site *loop, const void *context)
{
    const Question *question = context;
    return propose(question->context, loop, question->pass).refusal;
}

const Refusal *parallelism_ask_pass(const PassContext *context, const Site *loop, const char *name)
{
    if (loop->stmt->is_directed)
        return refusal_new(loop->unit->arena, loop->stmt->span, "directed",
                           "one of your directives applies to this loop, so it stays as it is");
    PassContext asking = *context;
    asking.only_asks = true;
    const Question question = {&asking, name};
    return advice_check(loop, ask_pass(loop, &question), ask_pass, &question);
}

static bool find_threaded(const Stmt *stmt, void *context)
{
    if (stmt->kind != STMT_LOOP || stmt->as.loop.mode == RUN_SERIAL)
        return true;
    const Loop **found = context;
    if (!*found)
        *found = &stmt->as.loop;
    return false;
}

static Parallelism find_parallelism(const PassContext *context, const Site *loop, Dependences *own)
{
    if (own && loop->stmt->kind != STMT_LOOP)
        *own = dependence_list(context->analysis, loop);
    if (loop->stmt->kind != STMT_LOOP)
        return (Parallelism){.refusal = parallelism_ask_pass(context, loop, "parallelize")};
    Independence independence = own ? dependence_of_loop(context->analysis, loop, own)
                                    : dependence_of_iterations(context->analysis, loop);
    if (!independence.refusal)
        return (Parallelism){.privates = independence.privates, .needs = independence.needs};

    /* The loop-carried dependence may be a reduction, which the pass can take apart. */
    if (reduction_find_all(loop->unit, loop->stmt->as.loop.body).count == 0)
        return (Parallelism){.refusal = independence.refusal};
    PassContext threaded = *context;
    threaded.threads = MAX(context->threads, 2);
    Verdict verdict = propose(&threaded, loop, "parallelize");
    const Loop *marked = NULL;
    if (!verdict.refusal)
        stmt_walk(verdict.replacement, find_threaded, &marked);
    else if (g_str_equal(verdict.refusal->code, "reassociation"))
        return (Parallelism){.refusal = verdict.refusal};
    if (!marked)
        return (Parallelism){.refusal = independence.refusal};
    Parallelism result = {.privates = marked->privates, .needs = verdict.needs};
    for (int i = 0; i < marked->reductions.count; i++)
        symbol_list_add(loop->unit->arena, &result.reductions, marked->reductions.items[i].symbol);
    return result;
}

static const Refusal *ask_if_parallel(const Site *loop, const void *context)
{
    return find_parallelism(context, loop, NULL).refusal;
}

Parallelism parallelism_of(const PassContext *context, const Site *loop, Dependences *own)
{
    Parallelism found = find_parallelism(context, loop, own);
    const Refusal *unchecked = found.refusal;
    found.refusal = advice_check(loop, unchecked, ask_if_parallel, context);
    if (own && own->refusal && unchecked && g_str_equal(own->refusal->message, unchecked->message))
        own->refusal = found.refusal;
    return found;
}

static void count_outermost(const PassContext *context, const Site *site, Remedy *remedy)
{
    if (stmt_is_loop(site->stmt)) {
        remedy->loops++;
        remedy->parallel += !parallelism_of(context, site, NULL).refusal;
        return;
    }
    for (int i = 0; i < stmt_child_count(site->stmt); i++) {
        Site child = site_child(site, i);
        if (site->stmt->kind != STMT_GUARD || child.stmt == site->stmt->as.guard.fast)
            count_outermost(context, &child, remedy);
    }
}

/* Looks in one routine only, so that the cost does not grow with the file. */
static Site find_marked(const Site *earlier)
{
    Unit alone = *earlier->unit;
    alone.routines.items = earlier->routine;
    alone.routines.count = 1;
    Site site = unit_find_handle(&alone, earlier->stmt->handle);
    site.unit = earlier->unit;
    return site;
}

/* A pass changes nothing but its routine's body, which is put back. */
static Remedy try_pass(const PassContext *context, const Site *loop, const char *name)
{
    Remedy remedy = {.name = name};
    const Stmt *body = loop->routine->body;
    Unit trial = *loop->unit;
    trial.facts.capacity = 0;
    Site site = *loop;
    site.unit = &trial;
    site = unit_mark(&site);

    const Pass *pass = pass_find(name);
    ASSERT(pass);
    PassCall call = pass_call_new(trial.arena, pass);
    if (pass_apply(context, &call, &site, &(PassLog){0}, NULL) > 0) {
        site = find_marked(&site);
        if (site.stmt)
            count_outermost(context, &site, &remedy);
    }
    loop->routine->body = body;
    return remedy;
}

/* Whether the call looks like one of a function whose body whet cannot see: it gives a number, from
 * numbers that change in the loop. Called again with the same ones, it could only be for its state.
 */
static bool could_be_pure(const Site *loop, const Effects *effects, const Expr *call)
{
    static const char generators[] = "rand|rng|^ran\\d*$|gauss|uniform|normal|draw|sample|next";
    const Symbol *callee = expr_variable(call->operands.items[0]);
    if (!callee || callee->kind != SYMBOL_ROUTINE || callee->is_library || callee->is_replaceable ||
        !type_is_arithmetic(call->type) || program_bodies(loop->unit, callee).count > 0 ||
        barrier_library_action(loop->unit, call) ||
        g_regex_match_simple(generators, callee->name, G_REGEX_CASELESS, 0))
        return false;
    bool varies = false;
    for (int i = 1; i < call->operands.count; i++) {
        const Expr *argument = call->operands.items[i];
        const Symbol *variable = expr_variable(argument);
        /* By reference, a variable may be a generator's seed. */
        if (!type_is_arithmetic(argument->type) ||
            (variable && loop->unit->rules.arguments_by_reference &&
             variable != loop->stmt->as.loop.counter))
            return false;
        for (int k = 0; k < effects->writes.count; k++)
            varies |= expr_mentions(argument, effects->writes.items[k]);
    }
    return varies;
}

/* A name only if the loop is parallel once that fact is stated. */
static const char *try_purity(const PassContext *context, const Site *loop)
{
    const Effects effects = effects_of_stmt(loop->unit, loop->stmt);
    const Expr *call = effects.unknown_call;
    if (loop->stmt->kind != STMT_LOOP || loop->unit->rules.arrays_grow || !call ||
        call->kind != EXPR_CALL || !could_be_pure(loop, &effects, call))
        return NULL;
    Unit trial = *loop->unit;
    trial.facts.capacity = 0;
    Site site = *loop;
    site.unit = &trial;
    const char *fact =
        arena_printf(trial.arena, "pure(%s)", expr_variable(call->operands.items[0])->name);
    return facts_add(&trial, fact, loop->stmt->span, loop->stmt->span) ||
                   parallelism_of(context, &site, NULL).refusal
               ? NULL
               : fact;
}

RemedyList parallelism_remedies(const PassContext *context, const Site *loop, const Refusal *why)
{
    Arena *arena = loop->unit->arena;
    RemedyList remedies = {0};
    PassContext lenient = *context;
    lenient.may_reassociate = true;
    if (g_str_equal(why->code, "reassociation") && !parallelism_of(&lenient, loop, NULL).refusal)
        VECTOR_PUSH(arena, &remedies, (Remedy){"--reassociate", 1, 1});
    const char *fact = try_purity(context, loop);
    if (fact)
        VECTOR_PUSH(arena, &remedies, (Remedy){fact, 1, 1});
    for (size_t i = 0; i < G_N_ELEMENTS(enabling_passes); i++) {
        Remedy remedy = try_pass(context, loop, enabling_passes[i]);
        if (remedy.parallel > 0)
            VECTOR_PUSH(arena, &remedies, remedy);
    }
    return remedies;
}
