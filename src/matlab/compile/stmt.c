/* Statements. */
#include "matlab/compile/lower.h"

#include "matlab/analysis/changes.h"

#include <string.h>

static const Stmt *nothing(const Lower *lower)
{
    return build_sequence(lower->arena, NULL, 0);
}

static const Stmt *refuse_stmt(Lower *lower, const Stmt *stmt, const char *what)
{
    lower_refuse(lower, stmt->span, "not-compilable", "%s cannot be compiled", what);
    return nothing(lower);
}

static void meet(Assigned *assigned, const Assigned *other)
{
    for (size_t i = 0; i < G_N_ELEMENTS(other->bits); i++)
        assigned->bits[i] &= other->bits[i];
}

static const Stmt *lower_block(Lower *lower, const Stmt *block)
{
    StmtList items = {0};
    lower->frame->depth += block->as.block.is_scope;
    for (int i = 0; i < block->as.block.items.count && !lower->result.refusal; i++) {
        const Stmt *item = lower_stmt(lower, block->as.block.items.items[i]);
        VECTOR_PUSH(lower->arena, &items, item);
    }
    lower->frame->depth -= block->as.block.is_scope;
    return build_sequence(lower->arena, items.items, items.count);
}

static const Stmt *lower_body(Lower *lower, const Stmt *body)
{
    const Stmt *inside = lower_stmt(lower, body);
    return build_scope(lower->arena, &inside, 1);
}

/* All results are taken before the first target changes. */
static const Expr *assign_several(Lower *lower, const Stmt *stmt)
{
    const ExprList *rows = &stmt->as.assign.target->operands;
    const Expr *call = expr_strip(stmt->as.assign.value);
    if (rows->count != 1 || rows->items[0]->operands.count == 0 || stmt->as.assign.op != OP_NONE ||
        !calls_is_call(lower, call))
        return lower_refuse(lower, stmt->span, "not-compilable",
                            "several targets need the results of a call")
            .c;
    const ExprList *targets = &rows->items[0]->operands;
    access_check_targets(lower, targets);
    Codes results = calls_lower(lower, call, targets->count);
    ExprList steps = {0};
    for (int i = 0; i < targets->count; i++)
        results.items[i] = tree_keep(lower, results.items[i], &steps);
    for (int i = 0; i < targets->count; i++) {
        Code result = results.items[i];
        const Expr *step = form_of(targets->items[i]) == FORM_IGNORED
                               ? NULL
                               : access_write(lower, targets->items[i], result);
        if (step)
            VECTOR_PUSH(lower->arena, &steps, step);
        /* A second holder would make the next store copy the array. */
        step = result.kind == KIND_VALUE &&
                       symbol_list_has(&lower->frame->temporaries, expr_variable(result.c))
                   ? tree_set(lower, result.c, tree_word(lower, "NULL"))
                   : NULL;
        if (step)
            VECTOR_PUSH(lower->arena, &steps, step);
    }
    if (steps.count == 0)
        return tree_word(lower, "(void)0");
    steps.count--;
    return tree_after(lower, &steps, steps.items[steps.count]);
}

static const Stmt *define_closure(Lower *lower, const Stmt *stmt)
{
    const Symbol *name = expr_variable(stmt->as.assign.target);
    if (!name || name->is_seen_after || name->kind == SYMBOL_GLOBAL || !lower->frame->signature ||
        lower->frame->depth > 1)
        return refuse_stmt(lower, stmt, "making a function handle here");
    ExprList copies = {0};
    StmtList items = {0};
    Code closure = calls_closure(lower, expr_strip(stmt->as.assign.value), &copies);
    VECTOR_PUSH(lower->arena, &lower->frame->aliases, (Alias){name->name, closure});
    for (int i = 0; i < copies.count; i++)
        VECTOR_PUSH(lower->arena, &items, tree_statement(lower, copies.items[i]));
    return build_sequence(lower->arena, items.items, items.count);
}

/* What is more than one line of arithmetic gets the user's line as a comment. */
static const Stmt *lower_assignment(Lower *lower, const Stmt *stmt)
{
    const Expr *target = stmt->as.assign.target, *value = stmt->as.assign.value;
    Form form = form_of(expr_strip(value));
    if (form == FORM_LAMBDA || form == FORM_HANDLE)
        return define_closure(lower, stmt);
    const Expr *steps = form_of(target) == FORM_MATRIX
                            ? assign_several(lower, stmt)
                            : access_assign(lower, target, stmt->as.assign.op, value);
    Stmt *lowered = tree_statement(lower, steps);
    if (steps->kind != EXPR_ASSIGN && stmt->span.source &&
        span_line(stmt->span) == span_last_line(stmt->span))
        lowered->note = span_text(lower->arena, stmt->span);
    return lowered;
}

/* Only a call of the user's, or one that prints, may stand alone. */
static const Stmt *lower_evaluation(Lower *lower, const Stmt *stmt, const Expr *expr)
{
    const Expr *done = output_statement(lower, expr);
    if (done)
        return tree_statement(lower, done);
    const char *name = form_callee(expr);
    if (!name)
        return refuse_stmt(lower, stmt,
                           stmt->kind == STMT_OPAQUE ? FORM_SHOWN : "a value that goes into `ans`");
    Body body = callees_find(lower->site, lower->unit, name);
    if (!body.routine || !calls_is_call(lower, expr) ||
        (stmt->kind == STMT_OPAQUE && body.routine->result)) {
        lower_refuse(lower, expr->span, "call", "'%s' may have side effects, or shows a value",
                     name);
        return nothing(lower);
    }
    if (!body.routine->result ||
        (lower->frame->signature && !g_hash_table_contains(lower->unit->names, "ans")))
        return tree_statement(lower, calls_lower(lower, expr, 0).items[0].c);
    if (g_hash_table_contains(body.unit->names, "nargout"))
        return refuse_stmt(lower, stmt, "a call whose result goes into `ans`, and which may know,");
    return tree_statement(lower, variables_answer(lower, calls_lower(lower, expr, 1).items[0]));
}

static const Stmt *lower_if(Lower *lower, const Stmt *stmt)
{
    Frame *frame = lower->frame;
    const Expr *condition = lower_condition(lower, stmt->as.branch.condition, true);
    Assigned before = frame->assigned;
    const Stmt *then = lower_body(lower, stmt->as.branch.then),
               *otherwise = stmt->as.branch.otherwise;
    Assigned after = frame->assigned;
    frame->assigned = before;
    if (otherwise)
        otherwise = (otherwise->kind == STMT_IF ? lower_stmt : lower_body)(lower, otherwise);
    meet(&frame->assigned, &after);
    return build_if(lower->arena, condition, then, otherwise);
}

static const Expr *lower_match(Lower *lower, Code selector, const Expr *label)
{
    label = expr_strip(label);
    if (form_of(label) == FORM_CELL && label->operands.count == 1) {
        const ExprList *labels = &label->operands.items[0]->operands;
        const Expr *any = labels->count > 0 ? NULL : tree_word(lower, "false");
        for (int i = 0; i < labels->count; i++) {
            const Expr *one = lower_match(lower, selector, labels->items[i]);
            if (tree_has_effects(one))
                lower_refuse(lower, label->span, "not-compilable",
                             "a list of cases has side effects");
            any = any ? tree_binary(lower, &type_int, OP_OR, any, one) : one;
        }
        return any;
    }
    Code code = lower_expr(lower, label);
    if (selector.kind <= KIND_LOGICAL && code.kind <= KIND_LOGICAL)
        return tree_binary(lower, &type_int, OP_EQUAL, selector.c, code.c);
    return tree_call(lower, &type_int, "m_matches",
                     EXPRS(tree_boxed(lower, selector), tree_boxed(lower, code)));
}

/* The cases from `index` on, as a chain of ifs. */
static const Stmt *lower_cases(Lower *lower, const Stmt *stmt, Code selector, int index)
{
    const StmtList *bodies = &stmt->as.opaque.bodies;
    if (index + 1 == stmt->as.opaque.parts.count)
        return index < bodies->count ? lower_body(lower, bodies->items[index]) : NULL;
    const Expr *matches = lower_match(lower, selector, stmt->as.opaque.parts.items[index + 1]);
    Assigned before = lower->frame->assigned;
    const Stmt *then = lower_body(lower, bodies->items[index]);
    Assigned after = lower->frame->assigned;
    lower->frame->assigned = before;
    const Stmt *otherwise = lower_cases(lower, stmt, selector, index + 1);
    meet(&lower->frame->assigned, &after);
    return build_if(lower->arena, matches, then, otherwise);
}

static const Stmt *lower_switch(Lower *lower, const Stmt *stmt)
{
    ExprList steps = {0};
    Code selector = tree_keep(lower, lower_expr(lower, stmt->as.opaque.parts.items[0]), &steps);
    const Stmt *items[] = {steps.count > 0 ? tree_statement(lower, steps.items[0]) : NULL,
                           lower_cases(lower, stmt, selector, 0)};
    return build_sequence(lower->arena, items, 2);
}

/* A loop that does not run leaves its counter empty. */
static bool forget_counter(const Stmt *stmt, void *context)
{
    Lower *lower = context;
    if (stmt->kind == STMT_LOOP) {
        Variable *counter = variables_find(lower, lower->frame, stmt->as.loop.counter->name);
        lower->has_changed |= !counter->is_counter;
        counter->is_counter = true;
        lower->frame->assigned.bits[counter->number / 64] &=
            ~(UINT64_C(1) << (counter->number % 64));
    }
    return true;
}

static const Stmt *c_loop(const Lower *lower, const Stmt *start, const Expr *condition,
                          const Stmt *body)
{
    Stmt *loop = build_stmt(lower->arena, STMT_WHILE);
    loop->as.repeat = (While){.start = start, .condition = condition, .body = body};
    return loop;
}

static const Stmt *lower_for(Lower *lower, const Stmt *stmt)
{
    const Loop *loop = &stmt->as.loop;
    Frame *frame = lower->frame;
    const Expr *range = tree_temporary(lower, &type_range);
    const Expr *values = tree_call(lower, &type_range, "m_range",
                                   lower_bounds(lower, loop->first, loop->step, loop->limit));
    if (loop->counter->kind == SYMBOL_GLOBAL ||
        variables_alias(&frame->aliases, loop->counter->name))
        return refuse_stmt(lower, stmt,
                           "a loop whose counter is global, or also holds a function handle,");
    stmt_walk(stmt, forget_counter, lower);
    Assigned before = frame->assigned;
    Variable *counter = variables_find(lower, frame, loop->counter->name);
    variables_assign(lower, counter, KIND_DOUBLE);
    const Expr *next =
        tree_call(lower, &type_int, counter->kind == KIND_VALUE ? "m_next_value" : "m_next",
                  EXPRS(tree_address(lower, range),
                        tree_address(lower, build_variable(lower->arena, counter->symbol))));
    const Stmt *body = lower_body(lower, loop->body);
    frame->assigned = before;
    return c_loop(lower, tree_statement(lower, tree_set(lower, range, values)), next, body);
}

static const Stmt *lower_for_each(Lower *lower, const Stmt *stmt)
{
    const Expr *const *header = stmt->as.opaque.parts.items[0]->operands.items;
    const Expr *array = tree_temporary(lower, &type_value),
               *range = tree_temporary(lower, &type_range);
    const Expr *index = tree_temporary(lower, &type_double);
    const Expr *held = tree_set(lower, array, tree_boxed(lower, lower_expr(lower, header[1])));
    stmt_walk(stmt, forget_counter, lower);
    Assigned before = lower->frame->assigned;
    Code column = tree_value(lower, "m_column", EXPRS(array, index));
    const Symbol *name = expr_variable(header[0]);
    if (lower->speculates && name && hints_kind(lower, lower->frame, name->name) == KIND_DOUBLE)
        column = (Code){KIND_DOUBLE, .c = tree_number(lower, column)};
    const Stmt *items[2] = {tree_statement(lower, access_write(lower, header[0], column))};
    items[1] = lower_stmt(lower, stmt->as.opaque.bodies.items[0]);
    lower->frame->assigned = before;
    return c_loop(
        lower,
        tree_statement(
            lower, tree_set(lower, range, tree_call(lower, &type_range, "m_columns", EXPRS(held)))),
        tree_call(lower, &type_int, "m_next",
                  EXPRS(tree_address(lower, range), tree_address(lower, index))),
        build_scope(lower->arena, items, 2));
}

static const Stmt *lower_while(Lower *lower, const Stmt *stmt)
{
    const While *loop = &stmt->as.repeat;
    stmt_walk(stmt, forget_counter, lower);
    Assigned before = lower->frame->assigned;
    const Expr *condition =
        loop->tests_last
            ? build_unary(lower->arena, OP_NOT,
                          lower_condition(lower, loop->condition->operands.items[0], false))
            : lower_condition(lower, loop->condition, true);
    Stmt *lowered = build_stmt(lower->arena, STMT_WHILE);
    lowered->as.repeat = (While){
        .condition = tree_binary(lower, &type_int, OP_AND,
                                 tree_call(lower, &type_int, "m_poll", (ExprList){0}), condition),
        .body = lower_body(lower, loop->body),
        .tests_last = loop->tests_last};
    lower->frame->assigned = before;
    return lowered;
}

static const Stmt *lower_jump(Lower *lower, const Stmt *stmt)
{
    Stmt *jump = build_stmt(lower->arena, STMT_JUMP);
    jump->as.jump.kind = stmt->as.jump.kind;
    memset(&lower->frame->assigned, 0xff, sizeof(Assigned));
    if (stmt->as.jump.kind != JUMP_RETURN)
        return jump;
    jump->as.jump.kind = JUMP_GOTO;
    VECTOR_PUSH(lower->arena, &jump->as.jump.labels, "done");
    lower->frame->has_return = true;
    if (lower->frame->signature)
        return jump;
    const Stmt *items[] = {
        tree_statement(lower, tree_call(lower, &type_void, "m_note_return", (ExprList){0})), jump};
    return build_sequence(lower->arena, items, 2);
}

static const Stmt *lower_shown(Lower *lower, const Stmt *stmt)
{
    const Expr *expr = stmt->as.opaque.parts.items[0];
    const bool assigns = expr->kind == EXPR_ASSIGN;
    const Symbol *shown = assigns ? changes_root(expr->operands.items[0]) : NULL;
    if (expr->kind == EXPR_VARIABLE && expr->as.symbol->kind != SYMBOL_ROUTINE)
        shown = expr->as.symbol;
    if (!shown || (assigns && expr->as.op != OP_NONE))
        return lower_evaluation(lower, stmt, expr);
    const Stmt *items[2] = {0};
    if (assigns)
        items[0] = lower_assignment(
            lower, build_assign(lower->arena, expr->operands.items[0], expr->operands.items[1]));
    items[1] = tree_statement(lower, output_show(lower, shown));
    return build_sequence(lower->arena, items, 2);
}

static bool find_effects(const Expr *expr, void *is_found)
{
    *(bool *)is_found |= tree_has_effects(expr);
    return false;
}

/* Any error hands over, so the `catch` is never needed here. But printing fails only later. */
static const Stmt *lower_try(Lower *lower, const Stmt *stmt)
{
    const Stmt *body = lower_stmt(lower, stmt->as.opaque.bodies.items[0]);
    bool has_effects = false;
    stmt_walk_exprs(body, find_effects, &has_effects);
    return has_effects && lower->result.prints
               ? refuse_stmt(lower, stmt, "a `try` around what may print")
               : body;
}

static const Stmt *lower_opaque(Lower *lower, const Stmt *stmt)
{
    const char *form = stmt->as.opaque.form;
    if (g_str_equal(form, FORM_FOR_EACH))
        return lower_for_each(lower, stmt);
    if (g_str_equal(form, FORM_SWITCH))
        return lower_switch(lower, stmt);
    if (g_str_equal(form, FORM_SHOWN))
        return lower_shown(lower, stmt);
    if (g_str_equal(form, FORM_PROTECTED) &&
        g_str_has_prefix(span_text(lower->arena, stmt->span), "try"))
        return lower_try(lower, stmt);
    if (!g_str_equal(form, FORM_SHARING) || !lower->frame->signature)
        return refuse_stmt(lower, stmt, form);
    variables_declare_global(lower, stmt);
    return nothing(lower);
}

const Stmt *lower_stmt(Lower *lower, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
        return lower_assignment(lower, stmt);
    case STMT_EVALUATE:
        return lower_evaluation(lower, stmt, stmt->as.evaluate);
    case STMT_BLOCK:
        return lower_block(lower, stmt);
    case STMT_LOOP:
        return lower_for(lower, stmt);
    case STMT_WHILE:
        return lower_while(lower, stmt);
    case STMT_IF:
        return lower_if(lower, stmt);
    case STMT_JUMP:
        return lower_jump(lower, stmt);
    case STMT_OPAQUE:
        return lower_opaque(lower, stmt);
    case STMT_GUARD:
    case STMT_DECLARE:
    case STMT_SWITCH:
    case STMT_LABEL:
        break;
    }
    return refuse_stmt(lower, stmt, "code that whet has rewritten");
}
