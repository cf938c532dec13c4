/* roll: turns assignments that differ only in literal subscripts into loops.
 *
 *     m[0][0] = t * a[0][0] + d;  m[0][1] = t * a[0][1];  ...  m[4][4] = t * a[4][4] + d;
 *       ->    for r: for c: m[r][c] = t * a[r][c];    m[0][0] = t * a[0][0] + d;  ...
 *
 * Written-out code for small blocks is too long for the processor's decoders, and a few irregular
 * statements keep compilers from seeing its vectors. Legal if the statements of a run do not depend
 * on each other. The loops may also store to the targets of the irregular statements, which follow
 * them and store there again; what the loops read for that, the run reads anyway. */
#include "base/diag.h"
#include "model/dependence.h"
#include "rewrite/counted.h"

enum { LEAST, UNROLL };
enum { MOST_LOOPS = 3, LONGEST_LOOP = 1024 };

typedef VECTOR(int64_t) Literals;

/* An assignment with its literal subscripts taken out. The target's come first. */
typedef struct {
    const Stmt *stmt;
    const Expr *target, *value; /* with zeroes for them */
    Literals literals;
    int in_target;
} Form;

typedef VECTOR(Form) Forms;

/* Visits the literal subscripts of an expression in a fixed order. */
typedef struct {
    Arena *arena;
    Literals found;
    const Expr **replacements; /* one a literal, NULL to keep it; without the list, zeroes */
} Slots;

static const Expr *map_slots(const Expr *expr, void *context)
{
    Slots *slots = context;
    if (expr->kind != EXPR_ELEMENT)
        return NULL;
    const Expr **operands = ARENA_ARRAY(slots->arena, const Expr *, expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++) {
        const Expr *operand = expr->operands.items[i];
        if (i == 0 || operand->kind != EXPR_INTEGER) {
            operands[i] = expr_map(slots->arena, operand, map_slots, slots);
            continue;
        }
        const Expr *other = slots->replacements ? slots->replacements[slots->found.count]
                                                : build_integer(slots->arena, 0);
        operands[i] = other ? other : operand;
        VECTOR_PUSH(slots->arena, &slots->found, operand->as.integer);
    }
    return expr_with_operands(slots->arena, expr, operands);
}

static bool read_form(const Counted *loop, const Stmt *stmt, Form *form)
{
    if (stmt->kind != STMT_ASSIGN || stmt->as.assign.target->kind != EXPR_ELEMENT ||
        !type_is_arithmetic(stmt->as.assign.target->type) || !rewrite_is_simple(loop->unit, stmt))
        return false;
    Slots slots = {.arena = loop->arena};
    *form = (Form){.stmt = stmt,
                   .target = expr_map(loop->arena, stmt->as.assign.target, map_slots, &slots)};
    form->in_target = slots.found.count;
    form->value = expr_map(loop->arena, stmt->as.assign.value, map_slots, &slots);
    form->literals = slots.found;
    for (int i = 0; i < slots.found.count; i++)
        if (ABS(slots.found.items[i]) > INT32_MAX / 4)
            return false;
    return form->in_target > 0;
}

static bool is_alike(const Form *a, const Form *b)
{
    return a->stmt->as.assign.op == b->stmt->as.assign.op &&
           a->literals.count == b->literals.count && expr_equal(a->value, b->value);
}

/* The statements of a run that are like its model, as points in a box. */
typedef struct {
    const Counted *loop;
    const Forms *run;
    const Form *model;
    int members;
    int loops;
    int slots[MOST_LOOPS]; /* the target's literals that vary */
    int64_t first[MOST_LOOPS], last[MOST_LOOPS];
    int *follows; /* for each literal, the loop that it moves with, or -1 */
} Family;

static bool moves_with(const Family *family, int slot, int leader)
{
    const int64_t *model = family->model->literals.items;
    for (int i = 0; i < family->run->count; i++) {
        const Form *form = &family->run->items[i];
        if (is_alike(form, family->model) &&
            form->literals.items[slot] - model[slot] !=
                (leader < 0 ? 0 : form->literals.items[leader] - model[leader]))
            return false;
    }
    return true;
}

static void add_loop(Family *family, int slot)
{
    const int loop = family->loops++;
    family->slots[loop] = slot;
    family->first[loop] = family->last[loop] = family->model->literals.items[slot];
    for (int i = 0; i < family->run->count; i++)
        if (is_alike(&family->run->items[i], family->model)) {
            const int64_t value = family->run->items[i].literals.items[slot];
            family->first[loop] = MIN(family->first[loop], value);
            family->last[loop] = MAX(family->last[loop], value);
        }
}

static bool find_box(Family *family)
{
    const Form *model = family->model;
    ASSERT(model);
    family->follows = ARENA_ARRAY(family->loop->arena, int, model->literals.count);
    for (int slot = 0; slot < model->literals.count; slot++) {
        int loop = moves_with(family, slot, -1) ? -1 : 0;
        while (loop >= 0 && loop < family->loops && !moves_with(family, slot, family->slots[loop]))
            loop++;
        if (loop == family->loops && (slot >= model->in_target || loop == MOST_LOOPS))
            return false;
        if (loop == family->loops)
            add_loop(family, slot);
        family->follows[slot] = loop;
    }
    return family->loops > 0;
}

/* The model's statement with an expression for each loop's counter. */
static const Stmt *instance(const Family *family, const Expr *const *counters)
{
    Arena *arena = family->loop->arena;
    const Literals *literals = &family->model->literals;
    Slots slots = {.arena = arena,
                   .replacements = ARENA_ARRAY(arena, const Expr *, literals->count)};
    for (int slot = 0; slot < literals->count; slot++) {
        const int loop = family->follows[slot];
        if (loop >= 0)
            slots.replacements[slot] =
                build_offset(arena, counters[loop],
                             literals->items[slot] - literals->items[family->slots[loop]]);
    }
    Stmt *stmt = stmt_copy(arena, family->model->stmt);
    stmt->as.assign.target = expr_map(arena, stmt->as.assign.target, map_slots, &slots);
    stmt->as.assign.value = expr_map(arena, stmt->as.assign.value, map_slots, &slots);
    return stmt;
}

static bool run_evaluates(const Expr *part, const void *context)
{
    const Family *family = context;
    for (int i = 0; i < family->run->count; i++)
        if (rewrite_always_evaluates(family->run->items[i].stmt, part))
            return true;
    return false;
}

/* A pointer that the loop sets may be another name for any array. */
static bool has_moving_pointer(const Counted *loop, const Stmt *stmt)
{
    for (int i = 0; i < loop->effects.writes.count; i++) {
        const Symbol *symbol = loop->effects.writes.items[i];
        if (symbol->type->kind == TYPE_POINTER && stmt_mentions(stmt, symbol))
            return true;
    }
    return false;
}

static bool overwrites(const Counted *loop, const Stmt *stmt)
{
    const Expr *target = stmt->as.assign.target;
    return stmt->as.assign.op == OP_NONE && target->type->kind == TYPE_REAL && expr_root(target) &&
           !has_moving_pointer(loop, stmt) && !effects_of_stmt(loop->unit, stmt).touching_call &&
           !expr_mentions(stmt->as.assign.value, expr_root(target));
}

/* Whether the run has the loops' statement at a point, or stores over it, and only once. */
static bool is_accounted_for(const Family *family, const Expr *const *point)
{
    const Stmt *made = instance(family, point);
    const Form *found = NULL;
    for (int i = 0; i < family->run->count; i++) {
        if (!expr_equal(family->run->items[i].stmt->as.assign.target, made->as.assign.target))
            continue;
        if (found)
            return false;
        found = &family->run->items[i];
    }
    return found && (is_alike(found, family->model) ||
                     (overwrites(family->loop, made) && overwrites(family->loop, found->stmt) &&
                      can_speculate_given(family->loop->unit, made->as.assign.value, run_evaluates,
                                          family)));
}

static bool fills_box(const Family *family)
{
    int64_t points = 1;
    for (int loop = 0; loop < family->loops; loop++)
        points *= MIN(family->last[loop] - family->first[loop] + 1, LONGEST_LOOP);
    bool fills = points <= family->run->count && 3 * (int64_t)family->members >= 2 * points;
    for (int64_t index = 0; fills && index < points; index++) {
        const Expr *point[MOST_LOOPS];
        int64_t rest = index;
        for (int loop = 0; loop < family->loops; loop++) {
            const int64_t trips = family->last[loop] - family->first[loop] + 1;
            point[loop] = build_integer(family->loop->arena, family->first[loop] + (rest % trips));
            rest /= trips;
        }
        fills = is_accounted_for(family, point);
    }
    return fills;
}

static const Stmt *build_loops(const Family *family, bool may_unroll)
{
    static const char *const names[MOST_LOOPS] = {"along", "across", "beyond"};
    Arena *arena = family->loop->arena;
    const bool is_first_fastest = family->loop->unit->rules.column_major;
    const Expr *counters[MOST_LOOPS];
    ASSERT(family->loops <= MOST_LOOPS);
    for (int level = 0; level < family->loops; level++)
        counters[is_first_fastest ? level : family->loops - 1 - level] =
            build_variable(arena, symbol_fresh(arena, names[level], &type_int));
    const Stmt *stmt = instance(family, counters);
    for (int level = 0; level < family->loops; level++) {
        const int index = is_first_fastest ? level : family->loops - 1 - level;
        Stmt *loop = build_loop(
            arena, counters[index]->as.symbol, build_integer(arena, family->first[index]),
            build_integer(arena, family->last[index] + 1), build_integer(arena, 1), stmt);
        loop->as.loop.unroll_hint = level > 0 && !may_unroll;
        stmt = loop;
    }
    return stmt;
}

static Family largest_family(const Counted *loop, const Forms *run)
{
    Family best = {.loop = loop, .run = run};
    for (int i = 0; i < run->count && best.members < run->count - i; i++) {
        int members = 0;
        for (int k = i; k < run->count; k++)
            members += is_alike(&run->items[k], &run->items[i]);
        if (members > best.members) {
            best.members = members;
            best.model = &run->items[i];
        }
    }
    return best;
}

static bool run_has(const Forms *run, const Stmt *stmt)
{
    for (int i = 0; i < run->count; i++)
        if (run->items[i].stmt == stmt)
            return true;
    return false;
}

typedef struct {
    const PassContext *context;
    const Counted *loop;
    const PassArgs *args;
    bool is_analysed;
    Dependences dependences; /* of the loop, once a run needs them */
    const Refusal *refusal;
    int rolled;
} Roller;

static const Refusal *dependence_obstacle(Roller *roller, const Forms *run)
{
    if (!roller->is_analysed)
        roller->dependences = dependence_list(roller->context->analysis, roller->loop->site);
    roller->is_analysed = true;
    for (int i = 0; i < roller->dependences.list.count; i++) {
        const Dependence *dependence = &roller->dependences.list.items[i];
        if (dependence->carrier < 0 && dependence->source_stmt != dependence->sink_stmt &&
            run_has(run, dependence->source_stmt) && run_has(run, dependence->sink_stmt))
            return refusal_new(roller->loop->arena, dependence->sink_stmt->span, "dependence",
                               "this must stay after line %d, which touches the same element of "
                               "'%s'",
                               span_line(dependence->source_stmt->span),
                               expr_describe(roller->loop->arena, dependence->variable));
    }
    return roller->dependences.refusal;
}

/* Appends the run, as loops and irregular statements if it can. */
static void add_run(Roller *roller, const Forms *run, StmtList *items)
{
    Arena *arena = roller->loop->arena;
    Family family = largest_family(roller->loop, run);
    bool rolls = family.members >= roller->args->values[LEAST].integers[0] && find_box(&family) &&
                 fills_box(&family);
    const Refusal *obstacle = rolls ? dependence_obstacle(roller, run) : NULL;
    roller->refusal = roller->refusal ? roller->refusal : obstacle;
    rolls &= !obstacle;
    if (rolls) {
        VECTOR_PUSH(arena, items, build_loops(&family, roller->args->values[UNROLL].integers[0]));
        roller->rolled += family.members;
    }
    for (int i = 0; i < run->count; i++)
        if (!rolls || !is_alike(&run->items[i], family.model))
            VECTOR_PUSH(arena, items, run->items[i].stmt);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    const Counted loop = counted_loop(context, site, COUNTED_BY_MODEL);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    const StmtList body = stmt_items(loop.arena, loop.body);
    Roller roller = {.context = context, .loop = &loop, .args = args};
    StmtList items = {0};
    for (int at = 0; at < body.count;) {
        Forms run = {0};
        Form form;
        for (; at < body.count && read_form(&loop, body.items[at], &form) &&
               (!run.count || expr_equal(form.target, run.items[0].target)) &&
               (!run.count || form.in_target == run.items[0].in_target);
             at++)
            VECTOR_PUSH(loop.arena, &run, form);
        if (run.count)
            add_run(&roller, &run, &items);
        else
            VECTOR_PUSH(loop.arena, &items, body.items[at++]);
    }
    if (!roller.rolled && roller.refusal)
        return (Verdict){.refusal = roller.refusal};
    if (!roller.rolled)
        return rewrite_nothing_to_do(site,
                                     "has no run of statements that differ only in subscripts");
    Verdict verdict = pass_accept(site, rewrite_with_body(loop.arena, site->stmt, &items),
                                  "rolled %d statements into loops", roller.rolled);
    verdict.needs = roller.dependences.needs;
    return verdict;
}

const Pass pass_roll = {
    .name = "roll",
    .summary = "turn assignments that differ only in literal subscripts into loops",
    .reach = REACH_INNERMOST,
    .parameters = {{"least", ARGUMENT_INTEGER, "8", 2, 1000, NULL,
                    "the fewest statements that become a loop"},
                   {"unroll", ARGUMENT_SWITCH, "false", 0, 0, NULL,
                    "let the compiler write the outer new loops out again"}},
    .before = "m[i][0][0] = t * a[0][0] + d;\nm[i][0][1] = t * a[0][1];\n/* ... */\n"
              "m[i][4][4] = t * a[4][4] + d;",
    .after = "for (across = 0; across < 5; across++)\n    for (along = 0; along < 5; along++)\n"
             "        m[i][across][along] = t * a[across][along];\n"
             "m[i][0][0] = t * a[0][0] + d;\n/* ... */\nm[i][4][4] = t * a[4][4] + d;",
    .propose = propose,
};
