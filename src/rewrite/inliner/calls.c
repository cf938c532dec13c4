/* The calls of a statement, innermost first. A routine that is one expression takes the call's
 * place. Any other runs just before the statement, which is legal if the call commutes with all
 * that the statement may evaluate before it. A call under a condition takes the condition along:
 *
 *     y = x > 0 ? f(x) : 0;      if (x > 0) { ...; chosen = ...; } else chosen = 0;  y = chosen;
 *
 * A routine's own calls are replaced before it is expanded. */
#include "rewrite/inliner.h"

#include "lang/import.h"
#include "lang/language.h"
#include "rewrite/inliner/expanding.h"

#include <string.h>

/* The first is for one statement. */
enum { MOST_CALLS = 32, DEEPEST_CALLS = 8, NODES_PER_STATEMENT = 60 };

/* A callee, or else what is wrong with it. */
typedef struct {
    Callee callee;
    const char *code, *name, *reason; /* the name is NULL for the routine itself */
} Prepared;

/* The work on one routine. */
typedef struct Inlining Inlining;
struct Inlining {
    const Unit *unit;
    const Routine *routine;
    const Inlining *caller; /* NULL for the site's routine */
    InlineOptions options;
    GHashTable *prepared; /* by the routine as it was found */
    Inlined done;
    int count; /* of the calls that were replaced */
};

/* The work on one statement. */
typedef struct {
    Inlining *inlining;
    StmtList before;
    int calls;
} Lowering;

/* An operand among those beside it, as they now stand. */
typedef struct Position Position;
struct Position {
    const Position *outer;
    const Expr *parent;
    const Expr **operands;
    int index;
};

static const Stmt *inline_in(Inlining *inlining, const Stmt *stmt);

typedef struct {
    int statements, nodes;
} Size;

static bool measure(const Stmt *stmt, void *context)
{
    Size *size = context;
    size->statements += stmt->kind != STMT_BLOCK;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        size->nodes += rewrite_size(stmt_expr(stmt, i));
    return true;
}

static bool is_small(const Stmt *body, int most)
{
    Size size = {0};
    stmt_walk(body, measure, &size);
    return size.statements <= most && size.nodes <= MAX(most, MOST_CALLS) * NODES_PER_STATEMENT;
}

static bool find_fixture(const Stmt *stmt, void *found)
{
    const bool is_fixture = stmt->is_directed || stmt->kind == STMT_GUARD ||
                            (stmt->kind == STMT_LOOP && stmt->as.loop.mode != RUN_SERIAL);
    if (is_fixture && !*(const Stmt **)found)
        *(const Stmt **)found = stmt;
    return true;
}

/* Why the body cannot stand in another routine, or NULL. */
static const Refusal *obstacle_in(const Unit *unit, const Stmt *body)
{
    const Effects effects = effects_of_stmt(unit, body);
    const Stmt *fixture = NULL;
    stmt_walk(body, find_fixture, (void *)&fixture);
    if (effects.jump || effects.label || effects.opaque || effects.unknown_call ||
        effects.volatile_access)
        return rewrite_motion_obstacle(unit, body);
    return fixture ? refusal_new(unit->arena, fixture->span, "directive", "it is under a directive")
                   : rewrite_copy_obstacle(unit, body);
}

static Prepared unusable(const char *code, const char *reason)
{
    return (Prepared){.code = code, .reason = reason};
}

static Prepared prepare(const Inlining *inlining, Body body)
{
    Arena *arena = inlining->unit->arena;
    const int most = inlining->options.most;
    Routine routine = *body.routine;
    body.unit = body.unit == inlining->unit ? body.unit : unit_fork(arena, body.unit);
    int depth = 0;
    for (const Inlining *caller = inlining; caller; caller = caller->caller)
        if (caller->routine->symbol == routine.symbol || ++depth > DEEPEST_CALLS)
            return unusable("too-large", "is recursive, or its calls nest too deeply");
    if (!is_small(routine.body, most))
        return unusable("too-large", arena_printf(arena, "has over %d statements", most));
    if (routine.symbol->is_reset_on_entry)
        return unusable("call", "has declarations that do work of their own");
    if (!inliner_remove_returns(body.unit, &routine))
        return unusable("jump", "has returns that cannot be turned into branches");
    const Refusal *obstacle = obstacle_in(body.unit, routine.body);
    if (obstacle)
        return unusable(obstacle->code,
                        arena_printf(arena, "has code on line %d that cannot be moved",
                                     span_line(obstacle->span)));
    Inlining inner = {body.unit, body.routine, inlining, (InlineOptions){most, .is_deep = true},
                      .prepared = inlining->prepared};
    const Stmt *flat = inline_in(&inner, routine.body);
    if (stmt_mentions(flat, routine.symbol))
        return unusable("too-large", "is recursive");
    /* Declarations and copies of arguments come with it. */
    if (is_small(flat, 2 * most))
        routine.body = flat;
    return (Prepared){.callee = {body, routine}};
}

static const Prepared *prepared_once(const Inlining *inlining, Body body)
{
    const Prepared *known = g_hash_table_lookup(inlining->prepared, body.routine);
    if (known)
        return known;
    const Prepared prepared = prepare(inlining, body);
    known = arena_copy(inlining->unit->arena, &prepared, sizeof prepared);
    g_hash_table_insert(inlining->prepared, (void *)body.routine, (void *)known);
    return known;
}

/* NULL if the call names no routine that whet can read. */
static const Prepared *callee_of(const Inlining *inlining, const Expr *call)
{
    const Unit *unit = inlining->unit;
    const Routine *own = effects_callee(unit, call);
    if (own)
        return prepared_once(inlining, (Body){unit, own});
    const BodyList bodies = program_bodies(unit, expr_variable(call->operands.items[0]));
    if (!bodies.count)
        return NULL;
    Prepared prepared = bodies.count == 1 ? *prepared_once(inlining, bodies.items[0])
                                          : unusable("call", "is defined in several files");
    Importing import = {
        unit->arena, {unit, inlining->routine}, prepared.callee.origin, .call = call->span};
    if (!prepared.code && !import_routine(&import, &prepared.callee.routine))
        prepared = (Prepared){.code = import.code, .name = import.name, .reason = import.reason};
    return arena_copy(unit->arena, &prepared, sizeof prepared);
}

static bool is_operator(const Expr *expr, Operator op)
{
    return (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY) && expr->as.op == op;
}

static bool is_choice(const Expr *expr)
{
    return expr->kind == EXPR_CONDITIONAL || is_operator(expr, OP_AND) || is_operator(expr, OP_OR);
}

/* Whether a function that returns a reference would give a place here, and not its value. */
static bool needs_place(const Unit *unit, const Position *at, const Expr *expr)
{
    if (!at || !unit->rules.has_pointers)
        return false;
    const Expr *parent = at->parent;
    const bool follows = rewrite_is_access(parent) && at->operands[0]->type->kind == TYPE_POINTER;
    if (parent->kind == EXPR_CALL) {
        const Expr *call = expr_with_operands(unit->arena, parent, at->operands);
        const CallEffects effects = call_effects(unit, call);
        const Effects does = effects_of_expr(unit, call);
        return !call_takes_value(&effects, at->index) && !effects_leave_alone(unit, &does, expr);
    }
    if (parent->kind == EXPR_ASSIGN)
        return at->index == 0;
    if (parent->kind == EXPR_UNARY && !follows)
        return parent->as.op == OP_ADDRESS || operator_steps(parent->as.op);
    const bool hands_on = rewrite_is_access(parent)
                              ? at->index == 0 && !follows
                              : parent->kind == EXPR_PAREN || parent->kind == EXPR_MACRO ||
                                    parent->kind == EXPR_CONVERT ||
                                    (at->index > 0 && (parent->kind == EXPR_CONDITIONAL ||
                                                       is_operator(parent, OP_COMMA)));
    return hands_on && needs_place(unit, at->outer, expr);
}

static bool commutes_with_others(const Unit *unit, const Position *at, const Effects *effects)
{
    for (int i = 0; i < at->parent->operands.count; i++) {
        const Expr *other = at->operands[i];
        if (i == at->index || (is_choice(at->parent) && unit->rules.short_circuits))
            continue;
        if (i == 0 && at->parent->kind == EXPR_ASSIGN && at->parent->as.op == OP_NONE)
            other = build_unary(unit->arena, OP_ADDRESS, other);
        const Effects beside = effects_of_expr(unit, other);
        if (!effects_commute(unit, effects, &beside))
            return false;
    }
    return true;
}

/* Whether the operand is evaluated whenever its parent is. Where && and || need not skip anything,
 * a compiler may skip either side. */
static bool is_certain(const Unit *unit, const Position *at, const Expr *expr)
{
    const Expr *parent = at->parent;
    if (parent->kind == EXPR_OPAQUE)
        return false;
    if (is_choice(parent))
        return at->index == 0 && (unit->rules.short_circuits || effects_expr_is_pure(unit, expr));
    Stmt whole = {.kind = STMT_EVALUATE,
                  .as.evaluate = expr_with_operands(unit->arena, parent, at->operands)};
    return parent->kind != EXPR_CALL || rewrite_always_evaluates(&whole, at->operands[at->index]);
}

static bool can_run_before(const Unit *unit, const Position *at, const Expr *expr)
{
    const Effects effects = effects_of_expr(unit, expr);
    for (; at; at = at->outer)
        if (!is_certain(unit, at, expr) || !commutes_with_others(unit, at, &effects))
            return false;
    return true;
}

/* Declares a variable for each argument that does more than give a value. NULL if one cannot be. */
static const Expr *with_pure_arguments(const Unit *unit, const Routine *callee, const Expr *call,
                                       StmtList *items)
{
    Arena *arena = unit->arena;
    const Expr **operands = ARENA_ARRAY(arena, const Expr *, call->operands.count);
    for (int i = 0; i < call->operands.count; i++) {
        const Expr *argument = operands[i] = call->operands.items[i];
        if (effects_expr_is_pure(unit, argument))
            continue;
        const Symbol *parameter =
            i > 0 && i <= callee->parameters.count ? callee->parameters.items[i - 1] : NULL;
        const Position at = {NULL, call, call->operands.items, i};
        if (!parameter || parameter->is_indirect || !inliner_can_hold(argument->type) ||
            (parameter->is_seen_after && expr_strip(argument)->kind != EXPR_CALL) ||
            !can_run_before(unit, &at, argument))
            return NULL;
        const Symbol *copy = symbol_fresh(arena, parameter->name, argument->type);
        VECTOR_PUSH(arena, items, build_declare(arena, copy, argument));
        operands[i] = build_variable(arena, copy);
    }
    return expr_with_operands(arena, call, operands);
}

static Expansion expand(const Lowering *lowering, const Prepared *prepared, const Expr *call,
                        const Position *at)
{
    const Unit *unit = lowering->inlining->unit;
    Arena *arena = unit->arena;
    const char *name = expr_variable(call->operands.items[0])->name;
    if (expr_variable(call->operands.items[0])->is_replaceable)
        return (Expansion){.refusal =
                               refusal_new(arena, call->span, "call",
                                           "another build may give '%s' another body", name)};
    if (prepared->code)
        return (Expansion){.refusal = inliner_refusal(arena, call, prepared->code,
                                                      prepared->name ? prepared->name : name,
                                                      prepared->reason)};
    if (lowering->calls >= MOST_CALLS)
        return (Expansion){
            .refusal = inliner_refusal(arena, call, "too-large", name, "is one of too many calls")};
    if (needs_place(unit, at, call))
        return (Expansion){
            .refusal = inliner_refusal(arena, call, "call", name, "may return a reference")};
    StmtList items = {0};
    const Expr *plain = with_pure_arguments(unit, &prepared->callee.routine, call, &items);
    if (!plain)
        return (Expansion){.refusal = refusal_new(arena, call->span, "argument",
                                                  "an argument of '%s' has side effects", name)};
    Expansion expansion = inliner_expand(unit, &prepared->callee, plain);
    if (expansion.refusal)
        return expansion;
    rewrite_append(arena, &items, &expansion.items);
    if (items.count && !can_run_before(unit, at, call))
        return (Expansion){
            .refusal = refusal_new(arena, call->span, "call",
                                   "'%s' cannot run before the rest of this statement", name)};
    expansion.items = items;
    return expansion;
}

static void note_name(Inlining *inlining, const char *name)
{
    inlining->done.names = rewrite_list(inlining->unit->arena, inlining->done.names, name);
    inlining->count++;
}

static bool is_wanted(const Inlining *inlining, const Symbol *callee)
{
    const char *only = inlining->options.callee;
    return callee && (!only || (inlining->unit->rules.ignores_case ? g_ascii_strcasecmp : strcmp)(
                                   only, callee->name) == 0);
}

static const Expr *inline_call(Lowering *lowering, const Expr *call, const Position *at)
{
    Inlining *inlining = lowering->inlining;
    Arena *arena = inlining->unit->arena;
    const Symbol *symbol = expr_variable(call->operands.items[0]);
    const Prepared *prepared = is_wanted(inlining, symbol) ? callee_of(inlining, call) : NULL;
    if (!prepared)
        return call;
    const Expansion expansion = expand(lowering, prepared, call, at);
    if (expansion.refusal) {
        inlining->done.refusal = expansion.refusal;
        return call;
    }
    note_name(inlining, symbol->name);
    lowering->calls++;
    rewrite_append(arena, &lowering->before, &expansion.items);
    const Expr *value = expansion.value ? expansion.value : build_integer(arena, 0);
    /* A result is a copy, and a variable in its place would be passed itself. */
    const bool is_passed = at->parent->kind == EXPR_CALL && expr_root(value) &&
                           !value->type->rank && inlining->unit->rules.arguments_by_reference;
    return is_passed ? build_expr(arena, EXPR_PAREN, value->type, &value, 1) : value;
}

static const Stmt *as_branch(Arena *arena, const Symbol *chosen, const Expr *choice)
{
    const Expr *const *operands = choice->operands.items;
    if (choice->kind == EXPR_CONDITIONAL)
        return build_if(arena, operands[0], rewrite_set(arena, chosen, operands[1]),
                        rewrite_set(arena, chosen, operands[2]));
    const bool is_and = choice->as.op == OP_AND;
    const Stmt *rest = rewrite_set(arena, chosen, build_convert(arena, chosen->type, operands[1]));
    const Stmt *known = rewrite_set(arena, chosen, build_boolean(arena, !is_and));
    return build_if(arena, operands[0], is_and ? rest : known, is_and ? known : rest);
}

/* Makes a statement of a choice, if that lets a call in it be replaced. */
static const Expr *inline_choice(Lowering *lowering, const Expr *choice, const Position *at)
{
    Inlining *inlining = lowering->inlining;
    const Unit *unit = inlining->unit;
    Arena *arena = unit->arena;
    if (!inlining->done.refusal || !rewrite_can_hold(choice->type) ||
        needs_place(unit, at, choice) || !can_run_before(unit, at, choice) ||
        (!unit->rules.short_circuits && !effects_expr_is_pure(unit, choice)))
        return choice;
    const Symbol *chosen = symbol_fresh(arena, "chosen", choice->type);
    const Stmt *branch = as_branch(arena, chosen, choice);
    const int count = inlining->count;
    for (int i = 0; i < stmt_child_count(branch); i++)
        branch = stmt_with_child(arena, branch, i, inline_in(inlining, stmt_child(branch, i)));
    if (inlining->count == count)
        return choice;
    VECTOR_PUSH(arena, &lowering->before, build_declare(arena, chosen, NULL));
    VECTOR_PUSH(arena, &lowering->before, branch);
    return build_variable(arena, chosen);
}

/* The routine of this file whose body a reader has already read for this call, or NULL. */
static const Routine *seen_through(const Unit *unit, const Expr *expr)
{
    if (expr->kind != EXPR_MACRO || !expr->span.source)
        return NULL;
    char *name = span_text(unit->arena, expr->span);
    name[strcspn(name, "(")] = '\0';
    return unit_routine(unit, g_strchomp(name));
}

static const Expr *lower(Lowering *lowering, const Expr *expr, const Position *at)
{
    Inlining *inlining = lowering->inlining;
    Arena *arena = inlining->unit->arena;
    const Routine *read =
        inlining->options.opens_expressions ? seen_through(inlining->unit, expr) : NULL;
    if (read && is_wanted(inlining, read->symbol) && !needs_place(inlining->unit, at, expr)) {
        note_name(inlining, read->symbol->name);
        return lower(lowering, expr->operands.items[0], at);
    }
    if (expr->kind == EXPR_OPAQUE || !expr->operands.count)
        return expr;
    const Expr **operands = (const Expr **)arena_copy(
        arena, (const void *)expr->operands.items, sizeof(Expr *) * (size_t)expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = lower(lowering, operands[i], &(Position){at, expr, operands, i});
    expr = expr_with_operands(arena, expr, operands);
    if (expr->kind == EXPR_CALL)
        return inline_call(lowering, expr, at);
    return is_choice(expr) ? inline_choice(lowering, expr, at) : expr;
}

/* A statement's expressions as the operands of one that is evaluated likewise. An opaque one
 * allows nothing to run before it. */
static const Expr *as_expression(Arena *arena, const Stmt *stmt)
{
    const Symbol *declared = stmt->kind == STMT_DECLARE ? stmt->as.declare.symbol : NULL;
    const bool is_repeated =
        stmt_is_loop(stmt) || stmt->kind == STMT_LABEL ||
        (declared && stmt->as.declare.value && expr_mentions(stmt->as.declare.value, declared));
    Expr *whole = build_expr(arena, EXPR_RANGE, &type_void, NULL, 0);
    whole->kind = stmt->kind == STMT_ASSIGN ? EXPR_ASSIGN : is_repeated ? EXPR_OPAQUE : whole->kind;
    if (stmt->kind == STMT_ASSIGN)
        whole->as.op = stmt->as.assign.op;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        VECTOR_PUSH(arena, &whole->operands, stmt_expr(stmt, i));
    return whole;
}

static bool has_own_calls(const Stmt *stmt)
{
    if (stmt->kind == STMT_DECLARE)
        return rewrite_defined(stmt) && !rewrite_defined(stmt)->is_indirect;
    return stmt->kind != STMT_OPAQUE && stmt->kind != STMT_GUARD && !stmt->is_directed &&
           (stmt->kind != STMT_LOOP || stmt->as.loop.mode == RUN_SERIAL);
}

static const Stmt *inline_own(Inlining *inlining, const Stmt *stmt)
{
    Arena *arena = inlining->unit->arena;
    const Expr *whole = as_expression(arena, stmt);
    const Expr **operands = whole->operands.items;
    const Stmt *own = stmt;
    Lowering lowering = {.inlining = inlining};
    for (int i = 0; i < whole->operands.count; i++) {
        operands[i] = lower(&lowering, operands[i], &(Position){NULL, whole, operands, i});
        own = stmt_with_expr(arena, own, i, operands[i]);
    }
    if (own == stmt)
        return stmt;
    if (own->kind != STMT_EVALUATE || !effects_expr_is_pure(inlining->unit, own->as.evaluate))
        VECTOR_PUSH(arena, &lowering.before, own);
    const StmtList *items = &lowering.before;
    return stmt_unwrap(own->kind == STMT_DECLARE ? build_sequence(arena, items->items, items->count)
                                                 : rewrite_block(arena, items));
}

static const Stmt *inline_in(Inlining *inlining, const Stmt *stmt)
{
    const int count = stmt->kind == STMT_GUARD ? 0 : stmt_child_count(stmt);
    /* The other children of a while stand in its header. */
    for (int i = stmt->kind == STMT_WHILE ? count - 1 : 0; inlining->options.is_deep && i < count;
         i++)
        stmt = stmt_with_child(inlining->unit->arena, stmt, i,
                               inline_in(inlining, stmt_child(stmt, i)));
    return has_own_calls(stmt) ? inline_own(inlining, stmt) : stmt;
}

typedef struct {
    const Site *site;
    const char *directive;
    const Symbol *found;
} Sharing;

static bool find_unshared(const Expr *expr, void *context)
{
    Sharing *sharing = context;
    const Symbol *symbol = expr->kind == EXPR_VARIABLE ? expr->as.symbol : NULL;
    if (!symbol || symbol->kind != SYMBOL_GLOBAL || stmt_mentions(sharing->site->stmt, symbol))
        return true;
    g_autofree char *pattern =
        g_strdup_printf("^$|default\\s*\\(\\s*(?!shared)|\\b\\Q%s\\E\\b", symbol->name);
    if (g_regex_match_simple(pattern, sharing->directive, G_REGEX_RAW, 0))
        sharing->found = symbol;
    return true;
}

/* A directive's clauses hold for the text under it, and not for the routines that it calls. */
static const Refusal *check_sharing(const Site *site, const Stmt *around, const Stmt *replacement)
{
    const Unit *unit = site->unit;
    Sharing sharing = {site, .directive = around->is_directed && unit->language->directive
                                              ? unit->language->directive(unit, around)
                                              : NULL};
    if (sharing.directive)
        stmt_walk_exprs(replacement, find_unshared, &sharing);
    return sharing.found ? refusal_new(unit->arena, site->stmt->span, "data-sharing",
                                       "would use '%s' under your directive for line %d, whose "
                                       "clauses may not share it",
                                       sharing.found->name, span_line(around->span))
                         : NULL;
}

static const Refusal *check_sharing_below(const Site *site, const Stmt *stmt)
{
    const Refusal *refusal = check_sharing(site, stmt, stmt);
    for (int i = 0, count = stmt_child_count(stmt); i < count && !refusal; i++)
        refusal = check_sharing_below(site, stmt_child(stmt, i));
    return refusal;
}

Inlined inliner_run(const Site *site, const InlineOptions *options)
{
    g_autoptr(GHashTable) prepared = g_hash_table_new(NULL, NULL);
    Inlining inlining = {site->unit, site->routine, NULL, *options, .prepared = prepared};
    const Stmt *stmt = inline_in(&inlining, site->stmt);
    if (!inlining.count)
        return (Inlined){.refusal = inlining.done.refusal};
    const Refusal *refusal = options->is_deep ? check_sharing_below(site, stmt) : NULL;
    for (int i = 0; i < site->path.count - 1 && !refusal; i++)
        refusal = check_sharing(site, site->path.items[i], stmt);
    inlining.done.stmt = stmt;
    return refusal ? (Inlined){.refusal = refusal} : inlining.done;
}
