/* Versioning on a trip count: a loop that usually has few iterations, always as many, is unrolled
 * fully for that case and stays for all others. If the count cannot change within the nest, a guard
 * tests it once, and the loops around become innermost ones. Iterations keep their order. */
#include "il/polynomial.h"
#include "rewrite/counted.h"

#include <string.h>

enum { TRIPS, COUNTER, NTH };

typedef struct {
    const PassContext *context;
    const PassArgs *args;
    const Site *nest;
    Effects effects; /* of the nest */
    int64_t trips;
    int met; /* loops with the counter that was asked for */
    const char *names;
    const Refusal *refusal;
    Guard needs;
} Versioning;

static bool is_wanted(Versioning *versioning, const Stmt *stmt)
{
    const PassValue *values = versioning->args->values;
    if (stmt->kind != STMT_LOOP || !values[COUNTER].is_set)
        return stmt->kind == STMT_LOOP && stmt_loop_depth(stmt) == 1;
    const char *name = stmt->as.loop.counter->name, *wanted = values[COUNTER].text;
    return (versioning->nest->unit->rules.ignores_case ? g_ascii_strcasecmp(name, wanted)
                                                       : strcmp(name, wanted)) == 0 &&
           ++versioning->met == values[NTH].integers[0];
}

static bool is_fixed(const Versioning *versioning, const Expr *atom)
{
    const Unit *unit = versioning->nest->unit;
    return can_speculate(unit, atom) && !rewrite_uses_local(versioning->nest->stmt, atom) &&
           effects_leave_alone(unit, &versioning->effects, atom);
}

/* A condition under which the loop has the trips wherever it starts in the nest, or NULL. */
static const Expr *nest_condition(const Versioning *versioning, const Counted *loop)
{
    Arena *arena = loop->arena;
    const bool rises = loop->step > 0;
    Polynomial way = polynomial_of_difference(loop->unit, rises ? loop->limit : loop->first,
                                              rises ? loop->first : loop->limit);
    const int64_t wanted = versioning->trips - loop->is_inclusive - way.constant;
    if (ABS(loop->step) != 1 || way.terms.count == 0)
        return NULL;
    for (int i = 0; i < way.terms.count; i++)
        if (!is_fixed(versioning, way.terms.items[i].atom))
            return NULL;
    const Term *lone = way.terms.count == 1 ? way.terms.items : NULL;
    if (lone && wanted % lone->scale == 0 && wanted / lone->scale >= 0)
        return build_binary(arena, OP_EQUAL, lone->atom,
                            build_integer(arena, wanted / lone->scale));
    for (int i = 0; i < way.terms.count; i++)
        if (way.terms.items[i].atom->type->size >= type_long.size)
            return NULL;
    way.constant = 0;
    return build_binary(arena, OP_EQUAL, polynomial_build(arena, &way, &type_long),
                        build_integer(arena, wanted));
}

static const Expr *own_condition(const Counted *loop, int64_t trips)
{
    Arena *arena = loop->arena;
    const Expr *count = counted_trips(loop);
    const bool is_exact = ABS(loop->step) == 1 && !count->type->is_unsigned &&
                          type_common(loop->first->type, loop->limit->type)->size < type_long.size;
    return build_and(arena, is_exact ? NULL : counted_runs(loop),
                     build_binary(arena, OP_EQUAL, count, build_integer(arena, trips)));
}

/* `known`, if it is not NULL, may say what value a variable in the loop's start has. */
static const Stmt *unrolled(Counted loop, int64_t trips, const Expr *known)
{
    Arena *arena = loop.arena;
    const Expr *subject = known ? known->operands.items[0] : NULL;
    if (subject && subject->kind == EXPR_VARIABLE)
        loop.first = rewrite_substitute_expr(arena, loop.first, subject->as.symbol,
                                             known->operands.items[1]);
    int64_t first = 0;
    if (type_equal(loop.first->type, &type_int) && expr_constant(loop.first, &first))
        loop.first = build_integer(arena, first);
    StmtList items = {0};
    for (int64_t i = 0; i < trips; i++)
        VECTOR_PUSH(arena, &items,
                    counted_instance(&loop, counted_value(&loop, build_integer(arena, i))));
    VECTOR_PUSH(arena, &items, counted_finish(&loop));
    return rewrite_block(arena, &items);
}

static const Stmt *version(Versioning *versioning, const Site *site)
{
    const Counted loop = counted_loop(versioning->context, site, COUNTED_TO_COPY);
    int64_t trips = versioning->trips;
    const bool is_constant = !loop.refusal && counted_constant_trips(&loop, &trips);
    if (loop.refusal || trips != versioning->trips) {
        versioning->refusal = versioning->refusal ? versioning->refusal : loop.refusal;
        return site->stmt;
    }
    versioning->names = rewrite_list(loop.arena, versioning->names, loop.counter->name);
    const Expr *condition = is_constant ? NULL : nest_condition(versioning, &loop);
    if (condition)
        VECTOR_PUSH(loop.arena, &versioning->needs.conditions, condition);
    const Stmt *copies = unrolled(loop, trips, condition);
    return is_constant || condition ? copies
                                    : build_if(loop.arena, own_condition(&loop, trips), copies,
                                               counted_part(&loop, NULL, NULL));
}

static const Stmt *search(Versioning *versioning, const Site *site)
{
    const Stmt *stmt = site->stmt;
    if (is_wanted(versioning, stmt))
        return version(versioning, site);
    if (stmt->kind == STMT_GUARD || stmt->kind == STMT_OPAQUE || stmt->is_finished ||
        stmt->is_directed || stmt_loop_depth(stmt) == 0)
        return stmt;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        const Site child = site_child(site, i);
        stmt = stmt_with_child(site->unit->arena, stmt, i, search(versioning, &child));
    }
    return stmt;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Versioning versioning = {context, args, site, effects_of_stmt(site->unit, site->stmt),
                             .trips = args->values[TRIPS].integers[0]};
    const Stmt *result = search(&versioning, site);
    if (!versioning.names && versioning.refusal)
        return (Verdict){.refusal = versioning.refusal};
    if (!versioning.names)
        return pass_refuse(site, site->stmt->span, "nothing-to-do",
                           "no such loop here can have %d iterations", (int)versioning.trips);
    Verdict verdict = pass_accept(site, result, "made a version for %d iterations of %s",
                                  (int)versioning.trips, versioning.names);
    verdict.needs = versioning.needs;
    return verdict;
}

const Pass pass_version_trips = {
    .name = "version-trips",
    .summary = "unroll a short loop fully for its usual number of iterations",
    .reach = REACH_NEST,
    .parameters = {{"trips", ARGUMENT_INTEGER, "3", 1, 64, NULL, "the usual number of iterations"},
                   {"counter", ARGUMENT_TEXT, NULL, 0, 0, NULL,
                    "that of the short loop; else every innermost loop is taken"},
                   {"nth", ARGUMENT_INTEGER, "1", 1, 1000, NULL,
                    "which of the nest's loops with that counter"}},
    .before = "for (i = 0; i < n; i++)\n    for (k = 0; k < m; k++)\n        a[i] += b[i + k];",
    .after = "if (m == 2)\n    for (i = 0; i < n; i++) {\n        a[i] += b[i];\n"
             "        a[i] += b[i + 1];\n    }\nelse /* the nest as it was */",
    .takes_any_loop = true,
    .propose = propose,
};
