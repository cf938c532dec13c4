/* Rewrites the statements of a nest's body into ones on all lanes. */
#include "matlab/vectorizer/lanes.h"

void lanes_emit(Lanes *lanes, const Expr *target, const Expr *value)
{
    VECTOR_PUSH(lanes->arena, lanes->out, build_assign(lanes->arena, target, value));
}

const Expr *lanes_keep(Lanes *lanes, const char *name, const Expr *value)
{
    const Expr *variable = checks_fresh(&lanes->checks, name);
    lanes_emit(lanes, variable, value);
    return variable;
}

void lanes_assign(Lanes *lanes, const Private *local, const Expr *value)
{
    Arena *arena = lanes->arena;
    lanes_emit(lanes,
               !lanes->mask ? local->storage
               : local->lie ? rows_at(arena, local->storage, lanes->mask)
                            : code_index(arena, local->storage, EXPRS(lanes->mask)),
               value);
    if (!local->last || !lanes->mask)
        return;
    const Expr *last = code_call(
        arena, "find", EXPRS(lanes->mask, build_integer(arena, 1), code_quote(arena, "last")));
    lanes_emit(lanes, local->last,
               local->assignments.count == 1 && lanes->repeats == 0
                   ? last
                   : code_call(arena, "max", EXPRS(local->last, last)));
}

static void write_private(Lanes *lanes, const Stmt *stmt)
{
    const Private *local = lanes_private(lanes, stmt->as.assign.target->as.symbol);
    Value value = (local->lie ? rows_value : lanes_value)(lanes, stmt->as.assign.value);
    if (local->lie)
        lanes_require_class(lanes, stmt->as.assign.value, NULL);
    lanes_assign(lanes, local,
                 lanes->mask && !local->lie ? value.expr
                                            : lanes_expand(lanes, value, local->spread));
}

/* An array takes on the class of what is stored in it. That is the same for all lanes at once as
 * for one at a time if the array is only written, once; else its class must not change. */
static void require_constant_class(Lanes *lanes, const Expr *array, const Expr *value)
{
    Checks *checks = &lanes->checks;
    ValueTraits known = known_traits(&checks->known, array);
    unsigned classes = lanes_require_class(lanes, value, array->as.symbol);
    checks_require_defined(checks, array, false);
    checks_require(checks, array, VALUE_REAL);
    if (known & VALUE_LOGICAL && classes != CLASS_LOGICAL)
        lanes_refuse(lanes, value->span, "class", "storing a number changes the class of '%s'",
                     array->as.symbol->name);
    else if (!(known & (VALUE_DOUBLE | VALUE_LOGICAL)))
        checks_add(checks, code_call(lanes->arena, "isnumeric", EXPRS(array)));
}

/* Whether the value is a double by what is known and what the guard tests anyway. */
static bool is_double_already(const Lanes *lanes, const Expr *value)
{
    Lanes trial = *lanes;
    trial.checks.requirements.count = trial.checks.requirements.capacity = 0;
    bool is_double = lanes_require_class(&trial, value, NULL) == CLASS_DOUBLE && !trial.refusal;
    for (int i = 0; i < trial.checks.requirements.count; i++)
        is_double &= (trial.checks.requirements.items[i].tested & VALUE_DOUBLE) != 0;
    return is_double;
}

/* Octave lets a scalar grow by one value of another class, but not by several. */
static void require_storable(Lanes *lanes, const Expr *array, const Expr *value)
{
    Arena *arena = lanes->arena;
    Checks *checks = &lanes->checks;
    const Expr *is_array = build_unary(arena, OP_NOT, code_call(arena, "isscalar", EXPRS(array)));
    if (known_has(&checks->known, array, VALUE_DEFINED)) {
        checks_require(checks, array, VALUE_REAL);
        if (known_has(&checks->known, array, VALUE_SCALAR | VALUE_DOUBLE))
            lanes_require_class(lanes, value, NULL);
        else if (!known_has(&checks->known, array, VALUE_DOUBLE) ||
                 !is_double_already(lanes, value))
            checks_add(checks, is_array);
        return;
    }
    const Expr *is_full = build_unary(arena, OP_NOT, code_call(arena, "issparse", EXPRS(array)));
    const Expr *is_plain =
        build_binary(arena, OP_AND, code_call(arena, "isreal", EXPRS(array)), is_full);
    is_plain = build_binary(arena, OP_AND, is_plain, is_array);
    checks_add(checks,
               build_binary(arena, OP_OR,
                            build_unary(arena, OP_NOT, checks_exists(checks, array->as.symbol)),
                            build_expr(arena, EXPR_PAREN, &type_unknown, &is_plain, 1)));
}

/* The first store gives a new or empty array its class, and in lanes another may come first. */
static void require_class_settled(Lanes *lanes, const Expr *array)
{
    Arena *arena = lanes->arena;
    unsigned classes = 0;
    for (int i = 0; i < lanes->touches.count; i++) {
        const Touch *store = &lanes->touches.items[i];
        if (changes_root(store->element) == array->as.symbol)
            classes |= lanes_require_class(lanes, store->stmt->as.assign.value, NULL);
    }
    if (classes != (CLASS_DOUBLE | CLASS_LOGICAL))
        return;
    checks_require_defined(&lanes->checks, array, false);
    checks_add(&lanes->checks,
               build_unary(arena, OP_NOT, code_call(arena, "isempty", EXPRS(array))));
    if (!known_has(&lanes->checks.known, array, VALUE_DOUBLE))
        checks_add(&lanes->checks, code_call(arena, "isnumeric", EXPRS(array)));
}

/* Octave keeps a matrix diagonal while single elements of its diagonal are stored. */
static bool leaves_diagonal(const Lanes *lanes, const Expr *element)
{
    const Expr *const *parts = element->operands.items;
    if (rows_run_of(element) || element->operands.count > 3)
        return true;
    if (lanes->mask)
        return false;
    if (element->operands.count < 3)
        return element->operands.count == 2 && lanes_is_consecutive(lanes, parts[1]);
    const Symbol *row = lanes_linear_counter(lanes, parts[1]);
    const Symbol *column = lanes_linear_counter(lanes, parts[2]);
    if (row && column)
        return row != column;
    return (row && !lanes_spread(lanes, parts[2])) || (column && !lanes_spread(lanes, parts[1]));
}

static Value value_to_store(Lanes *lanes, const Stmt *stmt, bool is_loaded)
{
    for (int i = 0; i < lanes->scans.count; i++)
        if (lanes->scans.items[i].stmt == stmt)
            return scan_value(lanes, &lanes->scans.items[i]);
    return (is_loaded ? lanes_value : lanes_stored_value)(lanes, stmt->as.assign.value);
}

static void write_store(Lanes *lanes, const Stmt *stmt)
{
    const Expr *element = stmt->as.assign.target, *array = element->operands.items[0];
    int loads = 0, stores = 0;
    for (int i = 0; i < lanes->touches.count; i++)
        if (changes_root(lanes->touches.items[i].element) == array->as.symbol)
            *(lanes->touches.items[i].is_store ? &stores : &loads) += 1;
    if (loads > 0)
        require_constant_class(lanes, array, stmt->as.assign.value);
    else
        require_storable(lanes, array, stmt->as.assign.value);
    if (loads == 0 && (stores > 1 || (lanes->mask && lanes->repeats > 0)))
        require_class_settled(lanes, array);
    if (!leaves_diagonal(lanes, element))
        checks_require_ordinary(&lanes->checks, array);
    if (rows_run_of(element)) {
        rows_write_store(lanes, stmt);
        lanes->has_committed = true;
        return;
    }
    Value value = value_to_store(lanes, stmt, loads > 0);
    Value target = lanes_target(lanes, element);
    if (value.spread & ~target.spread || (lanes->mask && !target.spread))
        lanes_refuse(lanes, element->span, "dependence", "every iteration writes '%s'",
                     lanes_describe(lanes, element));
    if (lanes->refusal)
        return;
    const Expr *arranged = lanes_arrange(lanes, lanes_expand(lanes, value, target.spread), element);
    lanes_emit(lanes, target.expr, value.spread ? arranged : value.expr);
    lanes->has_committed = true;
}

typedef struct {
    StmtList *outer, inner;
    const Expr *mask;
} Nested;

static void enter(Lanes *lanes, Nested *nested, const Expr *mask)
{
    *nested = (Nested){.outer = lanes->out, .mask = lanes->mask};
    lanes->out = &nested->inner;
    lanes->mask = mask;
    lanes->depth++;
}

static const Stmt *leave(Lanes *lanes, const Nested *nested)
{
    lanes->out = nested->outer;
    lanes->mask = nested->mask;
    lanes->depth--;
    return build_sequence(lanes->arena, nested->inner.items, nested->inner.count);
}

static void leave_if_any(Lanes *lanes, const Nested *nested)
{
    const Expr *is_needed = code_call(lanes->arena, "any", EXPRS(lanes->mask));
    const Stmt *body = leave(lanes, nested);
    VECTOR_PUSH(lanes->arena, lanes->out, build_if(lanes->arena, is_needed, body, NULL));
}

static const Expr *other_lanes(Lanes *lanes, const Expr *mask)
{
    const Expr *others = build_unary(lanes->arena, OP_NOT, mask);
    return lanes_keep(lanes, "others",
                      lanes->mask ? build_binary(lanes->arena, OP_BIT_AND, lanes->mask, others)
                                  : others);
}

/* A new mask, from the truth of a condition in the active lanes. */
static const Expr *narrow(Lanes *lanes, const Expr *truth)
{
    const Expr *mask = lanes_keep(lanes, "mask", lanes->mask ? lanes->mask : truth);
    if (lanes->mask)
        lanes_emit(lanes, code_index(lanes->arena, mask, EXPRS(mask)), truth);
    return mask;
}

/* In a condition | and & skip their right side too. */
static const Expr *select_lanes(Lanes *lanes, const Expr *condition)
{
    Arena *arena = lanes->arena;
    const Expr *test = expr_strip(condition);
    const Infix *infix = infix_of(test);
    if (!infix || infix->binding > BIND_EACH_AND ||
        lanes_can_test(lanes, test->operands.items[1])) {
        bool is_logical = infix ? infix->binding <= BIND_COMPARE
                                : test->kind == EXPR_UNARY && test->as.op == OP_NOT;
        Value value = lanes_value(lanes, test);
        value.expr = is_logical ? value.expr : code_call(arena, "logical", EXPRS(value.expr));
        return narrow(lanes, lanes_expand(lanes, value, 1));
    }
    bool is_both = infix->op == OP_AND || infix->op == OP_BIT_AND;
    const Expr *mask = select_lanes(lanes, test->operands.items[0]);
    Nested nested;
    enter(lanes, &nested, is_both ? mask : other_lanes(lanes, mask));
    const Expr *second = select_lanes(lanes, test->operands.items[1]);
    lanes_emit(lanes, mask, is_both ? second : build_binary(arena, OP_BIT_OR, mask, second));
    leave_if_any(lanes, &nested);
    return mask;
}

/* Notes what a condition says is not negative, if the branch leaves that alone. */
static void learn(Lanes *lanes, const Expr *condition, const Changes *changes)
{
    const Expr *test = expr_strip(condition);
    Operator op = test->kind == EXPR_BINARY ? test->as.op : OP_NONE;
    for (int i = 0; op == OP_AND && i < 2; i++)
        learn(lanes, test->operands.items[i], changes);
    if ((op == OP_GREATER || op == OP_GREATER_EQUAL) && !changes_reach(changes, test) &&
        lanes_is_within(lanes, test->operands.items[1], 0, G_MAXDOUBLE, false))
        VECTOR_PUSH(lanes->arena, &lanes->positive, test->operands.items[0]);
}

static void write_masked(Lanes *lanes, const Stmt *body, const Expr *mask)
{
    Nested nested;
    enter(lanes, &nested, mask);
    lanes_write(lanes, body);
    leave_if_any(lanes, &nested);
}

static void write_if(Lanes *lanes, const Stmt *stmt)
{
    const Stmt *then = stmt->as.branch.then, *otherwise = stmt->as.branch.otherwise;
    bool keeps_record = false;
    for (int i = 0; i < lanes->privates.count; i++)
        keeps_record |= lanes->privates.items[i].record == stmt;
    const Expr *mask = keeps_record ? narrow(lanes, fold_record_test(lanes, stmt))
                                    : select_lanes(lanes, stmt->as.branch.condition);
    int known = lanes->positive.count;
    Changes changes = changes_of_stmt(lanes->unit, then);
    learn(lanes, stmt->as.branch.condition, &changes);
    if (stmt_child_count(then) > 0)
        write_masked(lanes, then, mask);
    lanes->positive.count = known;
    if (otherwise && stmt_child_count(otherwise) > 0)
        write_masked(lanes, otherwise, other_lanes(lanes, mask));
}

/* Lanes drop out of the mask as their own loops end. */
static void write_while(Lanes *lanes, const While *loop)
{
    lanes->repeats++;
    const Expr *mask = select_lanes(lanes, loop->condition);
    Nested nested;
    enter(lanes, &nested, mask);
    lanes_write(lanes, loop->body);
    lanes_emit(lanes, mask, select_lanes(lanes, loop->condition));
    Stmt *repeat = build_stmt(lanes->arena, STMT_WHILE);
    repeat->as.repeat = (While){.body = leave(lanes, &nested),
                                .condition = code_call(lanes->arena, "any", EXPRS(mask))};
    VECTOR_PUSH(lanes->arena, lanes->out, repeat);
    lanes->repeats--;
}

static void write_loop(Lanes *lanes, const Stmt *stmt)
{
    Nested nested;
    Stmt *loop = stmt_copy(lanes->arena, stmt);
    enter(lanes, &nested, lanes->mask);
    lanes->repeats++;
    lanes_write(lanes, stmt->as.loop.body);
    lanes->repeats--;
    loop->as.loop.body = leave(lanes, &nested);
    VECTOR_PUSH(lanes->arena, lanes->out, loop);
}

static void write_assignment(Lanes *lanes, const Stmt *stmt)
{
    int first = lanes->out->count;
    const Fold *fold = lanes_fold(lanes, stmt);
    if (fold && fold->kind == FOLD_SUM && rows_lie(lanes, fold->terms.items[0]) &&
        !rows_is_reduction(lanes, expr_strip(fold->terms.items[0])))
        rows_write_sum(lanes, fold);
    else if (fold)
        fold_write(lanes, fold);
    else
        (stmt->as.assign.target->kind == EXPR_VARIABLE ? write_private : write_store)(lanes, stmt);
    /* The span brings the user's comments along. */
    if (lanes->out->count > first)
        ((Stmt *)lanes->out->items[first])->span = stmt->span;
}

/* The probe can end inside an assignment, but not inside a branch. */
static void end_probe(Lanes *lanes, const Stmt *stmt)
{
    if (lanes->has_test && lanes->has_committed)
        lanes_refuse(lanes, stmt->span, "complex",
                     "a value in this branch may be complex in some iterations; if it never is, "
                     "abs() or max(x, 0) "
                     "rules that out");
    lanes->probe_length = lanes->has_test ? lanes->out->count : lanes->probe_length;
}

void lanes_write(Lanes *lanes, const Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN)
        write_assignment(lanes, stmt);
    else if (stmt->kind == STMT_IF)
        write_if(lanes, stmt);
    else if (stmt->kind == STMT_WHILE)
        write_while(lanes, &stmt->as.repeat);
    else if (stmt->kind == STMT_LOOP)
        write_loop(lanes, stmt);
    for (int i = 0; stmt->kind == STMT_BLOCK && i < stmt_child_count(stmt) && !lanes->refusal; i++)
        lanes_write(lanes, stmt_child(stmt, i));
    if (lanes->depth > 0)
        return;
    if (stmt->kind != STMT_ASSIGN)
        end_probe(lanes, stmt);
    lanes->has_test = false;
}
