/* Loop-invariant code motion for MATLAB.
 *
 * Only expressions without effects move, on arrays that the loop leaves alone, and only from
 * assignments that the first iteration is sure to reach. The guard makes sure that there is one. */
#include "lang/matlab/nests.h"
#include "matlab/analysis/changes.h"
#include "matlab/rewrite/slices.h"

typedef struct {
    Checks checks;
    Changes changes;
    StmtList before;
    bool is_over; /* the first iteration may not get further */
} Hoisting;

/* Whether it is one array if its variables are, and not a list of values or a function. */
static bool is_arithmetic(const Expr *expr)
{
    Form form = form_of(expr);
    for (int i = 0; i < expr->operands.count; i++)
        if (!is_arithmetic(expr->operands.items[i]))
            return false;
    if (expr->kind == EXPR_MEMBER)
        return expr->operands.items[0]->kind == EXPR_VARIABLE &&
               expr_variable(expr->operands.items[0])->kind != SYMBOL_ROUTINE;
    if (expr->kind == EXPR_BINARY)
        return infix_of(expr)->binding > BIND_AND;
    return form < FORM_CONTENT && form != FORM_CELL;
}

static bool is_worth_moving(const Expr *expr)
{
    return infix_of(expr) || expr->kind == EXPR_CALL || matlab_is_slice(expr) ||
           form_is_transpose(expr);
}

static const Expr *hoist(const Expr *expr, void *context);

/* An engine does A' * x and A' \ x without transposing, and then rounds otherwise. */
static const Expr *keep_transposes(Hoisting *hoisting, const Expr *expr)
{
    Arena *arena = hoisting->checks.arena;
    const Expr *parts[2] = {NULL};
    for (int i = 0; i < expr->operands.count; i++) {
        const Expr *part = expr->operands.items[i];
        parts[i] = form_is_transpose(expr_strip(part)) ? keep_transposes(hoisting, part)
                                                       : slices_map(arena, part, hoist, hoisting);
    }
    return expr_with_operands(arena, expr, parts);
}

static const Expr *hoist(const Expr *expr, void *context)
{
    Hoisting *hoisting = context;
    Checks *checks = &hoisting->checks;
    Changes own =
        is_worth_moving(expr) ? changes_of_expr(checks->site->unit, expr) : (Changes){.call = expr};
    if (own.call || own.written.count > 0 || !is_arithmetic(expr) ||
        changes_reach(&hoisting->changes, expr)) {
        const Infix *infix = infix_of(expr);
        const bool may_fuse = infix && (infix->op == OP_MULTIPLY || infix->op == OP_DIVIDE ||
                                        infix->form == FORM_SOLVE);
        return may_fuse && !slices_is_gram_product(expr) ? keep_transposes(hoisting, expr) : NULL;
    }
    for (int i = 0; i < hoisting->before.count; i++)
        if (form_equal(hoisting->before.items[i]->as.assign.value, expr))
            return hoisting->before.items[i]->as.assign.target;
    checks_require_arrays(checks, expr);
    const Expr *variable = checks_fresh(checks, "invariant");
    VECTOR_PUSH(checks->arena, &hoisting->before, build_assign(checks->arena, variable, expr));
    return variable;
}

/* A call with effects may be the one that stops the program before a value would fail. */
static const Stmt *hoist_from(Hoisting *hoisting, const Stmt *body)
{
    const Unit *unit = hoisting->checks.site->unit;
    const Stmt *result = body;
    for (int i = 0; body->kind == STMT_BLOCK && i < stmt_child_count(body) && !hoisting->is_over;
         i++) {
        const Stmt *item = stmt_child(body, i);
        if (item->kind == STMT_BLOCK) {
            result = stmt_with_child(unit->arena, result, i, hoist_from(hoisting, item));
            continue;
        }
        if (item->kind == STMT_ASSIGN && form_of(item->as.assign.target) != FORM_MATRIX)
            result = stmt_with_child(
                unit->arena, result, i,
                stmt_with_expr(unit->arena, item, 1,
                               slices_map(unit->arena, item->as.assign.value, hoist, hoisting)));
        Changes changes = changes_of_stmt(unit, item);
        hoisting->is_over = changes.jump || (changes.call && item->kind != STMT_ASSIGN);
    }
    return result;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Arena *arena = site->unit->arena;
    const Stmt *stmt = site->stmt;
    const Refusal *refusal = checks_plain_loop(site);
    if (refusal)
        return (Verdict){.refusal = refusal};
    bool is_counted = stmt->kind == STMT_LOOP;
    const Expr *header =
        is_counted ? code_loop_range(arena, &stmt->as.loop) : stmt->as.repeat.condition;
    Changes of_header = changes_of_expr(site->unit, header);
    if (of_header.call || of_header.written.count > 0)
        return pass_refuse(
            site, NOWHERE, "call",
            "the loop's range or condition has side effects, so it cannot be evaluated twice");
    Hoisting hoisting = {checks_new(site), changes_of_stmt(site->unit, stmt), {0}, false};
    const Stmt *body = hoist_from(&hoisting, stmt_child(stmt, 0));
    if (hoisting.before.count == 0)
        return pass_refuse(site, NOWHERE, "nothing-invariant",
                           "no expression here is loop-invariant");
    checks_require_arrays(&hoisting.checks, header);
    const Expr *runs = build_unary(arena, OP_NOT, code_call(arena, "isempty", EXPRS(header)));
    if (!is_counted && !stmt->as.repeat.tests_last)
        checks_require(&hoisting.checks, header, VALUE_SCALAR);
    if (is_counted || !stmt->as.repeat.tests_last)
        checks_add(&hoisting.checks, is_counted ? runs : header);
    const char *summary =
        arena_printf(arena, "moved %s%s out of the loop",
                     expr_describe(arena, hoisting.before.items[0]->as.assign.value),
                     hoisting.before.count > 1 ? " and more" : "");
    VECTOR_PUSH(arena, &hoisting.before, stmt_with_child(arena, stmt, 0, body));
    return checks_accept(&hoisting.checks,
                         build_sequence(arena, hoisting.before.items, hoisting.before.count),
                         summary);
}

const Pass pass_hoist_array = {
    .name = "hoist-array",
    .summary = "move loop-invariant expressions out of MATLAB loops; `hoist` does this to .m files",
    .reach = REACH_EVERY_LOOP,
    .before = "for k = 1:n\n    x = inv(A) * x;\nend",
    .after = "invariant = inv(A);\nfor k = 1:n\n    x = invariant * x;\nend",
    .takes_arrays_that_grow = true,
    .takes_any_loop = true,
    .propose = propose,
};
