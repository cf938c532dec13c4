/* The class and the range of the values in a nest. Both follow a private variable to all its
 * assignments. */
#include "matlab/vectorizer/lanes.h"

#include <math.h>
#include <string.h>

typedef struct {
    double least, most;
} Interval;

typedef struct {
    Lanes *lanes;
    const Symbol *exempt;
    SymbolList visited;
    bool may_test;
    ExprList tests;
    int steps;
    bool has_supposed; /* that a variable is not negative */
} Trace;

enum { MOST_STEPS = 2000 };

static const Interval anything = {-INFINITY, INFINITY}, not_negative = {0, INFINITY};

static unsigned class_of(Trace *trace, const Expr *expr);

static unsigned class_of_operands(Trace *trace, const Expr *expr, int first)
{
    unsigned classes = 0;
    for (int i = first; i < expr->operands.count; i++)
        classes |= class_of(trace, expr->operands.items[i]);
    return classes;
}

static unsigned class_of_input(Trace *trace, const Expr *value)
{
    Checks *checks = &trace->lanes->checks;
    if (known_has(&checks->known, value, VALUE_LOGICAL))
        return CLASS_LOGICAL;
    if (!trace->exempt || expr_variable(value) != trace->exempt)
        checks_require(checks, value, VALUE_DOUBLE);
    return CLASS_DOUBLE;
}

/* A variable that has been met before adds nothing new. */
static unsigned class_of_private(Trace *trace, const Private *local)
{
    unsigned classes = 0;
    if (symbol_list_has(&trace->visited, local->symbol))
        return classes;
    VECTOR_PUSH(trace->lanes->arena, &trace->visited, local->symbol);
    for (int i = 0; i < local->assignments.count; i++)
        classes |= class_of(trace, local->assignments.items[i]->as.assign.value);
    return classes;
}

static unsigned class_of_call(Trace *trace, const Expr *call, const Builtin *builtin)
{
    Lanes *lanes = trace->lanes;
    bool is_each = builtin->kind == BUILTIN_EACH && builtin_argument_count(call) == builtin->arity;
    if (!is_each && builtin->kind != BUILTIN_SHAPE && builtin->kind != BUILTIN_RANDOM &&
        builtin_argument_count(call) > 0)
        return class_of_input(trace, call);
    if (builtin->gives == GIVES_OTHER)
        lanes_refuse(lanes, call->span, "class",
                     "the result of '%s' is not a double, and would be combined with doubles",
                     builtin->name);
    if (builtin->gives == GIVES_SAME && class_of_operands(trace, call, 1) == CLASS_LOGICAL)
        return CLASS_DOUBLE | CLASS_LOGICAL;
    return builtin->gives == GIVES_LOGICAL ? CLASS_LOGICAL : CLASS_DOUBLE;
}

/* A stored array may change its class by what is stored in it, which lanes_write rules out. */
static unsigned class_of(Trace *trace, const Expr *expr)
{
    Lanes *lanes = trace->lanes;
    expr = expr_strip(expr);
    const Infix *infix = infix_of(expr);
    const Builtin *builtin = builtin_of(lanes->unit, expr);
    const Symbol *symbol = expr_variable(expr);
    const Private *local = symbol ? lanes_private(lanes, symbol) : NULL;
    if ((infix && infix->binding <= BIND_COMPARE) ||
        (expr->kind == EXPR_UNARY && expr->as.op == OP_NOT))
        return CLASS_LOGICAL;
    if (builtin && rows_is_reduction(lanes, expr)) {
        unsigned classes = class_of_operands(trace, expr, 1);
        bool picks = builtin->kind == BUILTIN_EACH, tests = builtin->name[0] == 'a';
        return picks ? classes : tests ? CLASS_LOGICAL : CLASS_DOUBLE;
    }
    if (builtin)
        return class_of_call(trace, expr, builtin);
    if (local)
        return local->is_total ? CLASS_DOUBLE : class_of_private(trace, local);
    if (symbol && symbol_list_has(&lanes->changes.written, symbol))
        return CLASS_DOUBLE;
    if (expr->kind == EXPR_ELEMENT || lanes_is_place(lanes, expr))
        return class_of_input(trace, expr->kind == EXPR_ELEMENT ? expr->operands.items[0] : expr);
    if (expr->kind == EXPR_LITERAL && expr->type->kind != TYPE_REAL)
        lanes_refuse(lanes, expr->span, "class", "%s is not a real number", expr->as.text);
    unsigned operands = class_of_operands(trace, expr, 0);
    return infix || expr->kind != EXPR_OPAQUE ? CLASS_DOUBLE : operands;
}

unsigned lanes_require_class(Lanes *lanes, const Expr *expr, const Symbol *exempt)
{
    return class_of(&(Trace){lanes, .exempt = exempt}, expr);
}

static Interval interval_of(Trace *trace, const Expr *expr);

static Interval join(Interval a, Interval b)
{
    return (Interval){fmin(a.least, b.least), fmax(a.most, b.most)};
}

static Interval negate(Interval a)
{
    return (Interval){-a.most, -a.least};
}

/* Zero times infinity is NaN, which makes nothing complex, and which fmin and fmax pass over. */
static Interval multiply(Interval a, Interval b)
{
    const double corners[] = {a.least * b.least, a.least * b.most, a.most * b.least,
                              a.most * b.most};
    Interval product = {INFINITY, -INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
        product = join(product,
                       isnan(corners[i]) ? (Interval){0, 0} : (Interval){corners[i], corners[i]});
    return product;
}

static Interval square(Interval a)
{
    return (Interval){0, fmax(a.least * a.least, a.most * a.most)};
}

/* Dividing by -0 turns the sign, so a divisor has to be more than not negative. */
static Interval interval_of_infix(Trace *trace, const Expr *expr, const Infix *infix)
{
    const Expr *left = expr->operands.items[0], *right = expr->operands.items[1];
    if (infix->binding <= BIND_COMPARE)
        return (Interval){0, 1};
    Interval a = interval_of(trace, left), b = interval_of(trace, right);
    int64_t power = 0;
    if (infix->binding == BIND_ADD) {
        b = infix->op == OP_ADD ? b : negate(b);
        return (Interval){fmax(a.least + b.least, -INFINITY), fmin(a.most + b.most, INFINITY)};
    }
    if (infix->binding == BIND_POWER && code_is_integer(right, &power) && power % 2 == 0)
        return power > 0 && square(a).most <= 1 ? (Interval){0, 1} : not_negative;
    if (infix->binding == BIND_POWER)
        return a.least > 0 || (a.least == 0 && b.least >= 0) ? not_negative : anything;
    if (infix->op == OP_MULTIPLY || infix->form == FORM_TIMES)
        return form_equal(left, right) && !changes_of_expr(trace->lanes->unit, left).call
                   ? square(a)
                   : multiply(a, b);
    bool divides = infix->op == OP_DIVIDE || infix->form == FORM_RIGHT_DIVIDE;
    return divides && b.least > 0 && a.least >= 0 ? not_negative : anything;
}

static Interval interval_of_call(Trace *trace, const Expr *call, const Builtin *builtin)
{
    const char *name = builtin->name;
    if (rows_is_reduction(trace->lanes, call) && !g_str_equal(name, "dot"))
        return g_str_equal(name, "norm") || interval_of(trace, call->operands.items[1]).least >= 0
                   ? not_negative
                   : anything;
    if (builtin->kind == BUILTIN_EACH && builtin_argument_count(call) == builtin->arity) {
        Interval a = interval_of(trace, call->operands.items[1]);
        Interval b = builtin->arity == 2 ? interval_of(trace, call->operands.items[2]) : a;
        if (g_str_equal(name, "max") && code_is_integer(call->operands.items[2], &(int64_t){0}))
            return (Interval){b.least, fmax(a.most, b.most)};
        if (g_str_equal(name, "max") || g_str_equal(name, "min") || g_str_equal(name, "double"))
            return join(a, b);
        if (g_str_equal(name, "log") && a.most <= 1)
            return negate(not_negative);
        if (g_str_equal(name, "mod") && b.least > 0)
            return not_negative;
    }
    return (Interval){builtin->least, builtin->most};
}

/* One that is assigned from itself is not negative if that follows from supposing it. */
static Interval interval_of_private(Trace *trace, const Private *local)
{
    if (symbol_list_has(&trace->visited, local->symbol)) {
        trace->has_supposed = true;
        return local->is_total ? anything : not_negative;
    }
    ExprList positive = trace->lanes->positive;
    trace->lanes->positive.count = 0;
    VECTOR_PUSH(trace->lanes->arena, &trace->visited, local->symbol);
    Interval all = {INFINITY, -INFINITY};
    for (int i = 0; i < local->assignments.count; i++)
        all = join(all, interval_of(trace, local->assignments.items[i]->as.assign.value));
    trace->visited.count--;
    trace->lanes->positive = positive;
    return all.least < 0 && trace->has_supposed ? anything : all;
}

static Interval interval_of_input(Trace *trace, const Expr *place)
{
    Lanes *lanes = trace->lanes;
    if (!lanes_is_fixed(lanes, place) || !lanes_is_place(lanes, place))
        return anything;
    if (known_has(&lanes->checks.known, place, VALUE_NOT_NEGATIVE))
        return not_negative;
    const Expr *test = build_binary(lanes->arena, OP_GREATER_EQUAL, code_all(lanes->arena, place),
                                    build_integer(lanes->arena, 0));
    if (trace->may_test)
        VECTOR_PUSH(lanes->arena, &trace->tests, code_call(lanes->arena, "all", EXPRS(test)));
    return trace->may_test ? not_negative : anything;
}

static Interval interval_of(Trace *trace, const Expr *expr)
{
    Lanes *lanes = trace->lanes;
    expr = expr_strip(expr);
    const Builtin *builtin = builtin_of(lanes->unit, expr);
    const Symbol *symbol = expr_variable(expr);
    const Loop *loop = symbol ? lanes_loop_of(lanes, symbol) : NULL;
    if (++trace->steps > MOST_STEPS)
        return anything;
    for (int i = 0; i < lanes->positive.count; i++)
        if (form_equal(lanes->positive.items[i], expr))
            return not_negative;
    if (expr->kind == EXPR_INTEGER)
        return (Interval){(double)expr->as.integer, (double)expr->as.integer};
    if (expr->kind == EXPR_LITERAL && expr->type->kind == TYPE_REAL &&
        !strpbrk(expr->as.text, "dD_"))
        return (Interval){g_ascii_strtod(expr->as.text, NULL), g_ascii_strtod(expr->as.text, NULL)};
    if (infix_of(expr))
        return interval_of_infix(trace, expr, infix_of(expr));
    if (expr->kind == EXPR_UNARY && expr->as.op == OP_NEGATE)
        return negate(interval_of(trace, expr->operands.items[0]));
    if (builtin)
        return interval_of_call(trace, expr, builtin);
    if (loop)
        return join(interval_of(trace, loop->first), interval_of(trace, loop->limit));
    if (symbol && lanes_private(lanes, symbol))
        return interval_of_private(trace, lanes_private(lanes, symbol));
    return interval_of_input(trace, expr->kind == EXPR_ELEMENT ? expr->operands.items[0] : expr);
}

bool lanes_is_within(Lanes *lanes, const Expr *expr, double least, double most, bool may_test)
{
    Trace trace = {lanes, .may_test = may_test};
    Interval interval = interval_of(&trace, expr);
    bool is_within = interval.least >= least && interval.most <= most;
    for (int i = 0; is_within && i < trace.tests.count; i++)
        checks_add(&lanes->checks, trace.tests.items[i]);
    return is_within;
}
