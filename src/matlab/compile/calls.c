/* Calls of the user's functions, and of handles whose text is known. */
#include "matlab/compile/lower.h"

#include "matlab/analysis/summary.h"

#include <string.h>

enum { DEEPEST_CALL = 40 };

static bool names_function(const Unit *unit, const char *name)
{
    return g_hash_table_contains(((const MatlabFile *)unit->details)->functions, name);
}

bool calls_is_users(const Lower *lower, const char *name)
{
    return names_function(lower->unit, name) || names_function(lower->site->unit, name);
}

static const Workspace *workspace_of(const Routine *routine)
{
    return routine->details;
}

void calls_note_passage(Lower *lower, Span span)
{
    bool is_new = span.source == lower->site->unit->source;
    for (int i = 0; i < lower->passages.count; i++)
        is_new &= lower->passages.items[i].begin != span.begin;
    if (is_new)
        VECTOR_PUSH(lower->arena, &lower->passages, span);
}

/* a.b.f, where `a` is no variable; else NULL. */
static const char *dotted_name(Lower *lower, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return variables_has(lower, expr->as.symbol) ? NULL : expr->as.symbol->name;
    const char *outer =
        expr->kind == EXPR_MEMBER ? dotted_name(lower, expr->operands.items[0]) : NULL;
    return outer ? arena_printf(lower->arena, "%s.%s", outer, expr->as.member.name) : NULL;
}

static const Expr *callee_of(Lower *lower, const Expr *expr)
{
    const Expr *base =
        expr->kind == EXPR_CALL || expr->kind == EXPR_ELEMENT ? expr->operands.items[0] : expr;
    const char *dotted = base->kind == EXPR_MEMBER ? dotted_name(lower, base) : NULL;
    if (dotted && base != expr && calls_is_users(lower, dotted))
        return code_call(lower->arena, dotted, (ExprList){0})->operands.items[0];
    return base->kind == EXPR_VARIABLE ? base : NULL;
}

static const Closure *closure_named(Lower *lower, const Symbol *symbol)
{
    const Alias *alias =
        variables_alias(lower->lambda ? lower->lambda : &lower->frame->aliases, symbol->name);
    return alias ? alias->code.closure : calls_outer_closure(lower, symbol);
}

bool calls_is_call(Lower *lower, const Expr *expr)
{
    const Expr *callee = callee_of(lower, expr);
    return callee && (!variables_has(lower, callee->as.symbol) ||
                      (callee != expr && closure_named(lower, callee->as.symbol)));
}

static StringList parameters_of(Lower *lower, const Expr *function)
{
    StringList names = {0};
    if (!code_parameter_names(lower->arena, span_text(lower->arena, function->span), &names))
        lower_refuse(lower, function->span, "not-compilable",
                     "the parameters of this function are not plain names");
    return names;
}

typedef struct {
    Lower *lower;
    StringList hidden; /* the parameters of the anonymous functions around */
    ExprList names;
} Captures;

static void find_captures(Captures *captures, const Expr *expr)
{
    Lower *lower = captures->lower;
    int outer = captures->hidden.count;
    StringList own = form_of(expr) == FORM_LAMBDA ? parameters_of(lower, expr) : (StringList){0};
    for (int i = 0; i < own.count; i++)
        VECTOR_PUSH(lower->arena, &captures->hidden, own.items[i]);
    bool is_captured = expr->kind == EXPR_VARIABLE && variables_has(lower, expr->as.symbol);
    for (int i = 0; is_captured && i < captures->hidden.count; i++)
        is_captured = !g_str_equal(captures->hidden.items[i], expr->as.symbol->name);
    for (int i = 0; is_captured && i < captures->names.count; i++)
        is_captured = captures->names.items[i]->as.symbol != expr->as.symbol;
    if (is_captured)
        VECTOR_PUSH(lower->arena, &captures->names, expr);
    for (int i = 0; i < expr->operands.count; i++)
        find_captures(captures, expr->operands.items[i]);
    captures->hidden.count = outer;
}

static ExprList captures_of(Lower *lower, const Expr *function)
{
    Captures captures = {.lower = lower};
    find_captures(&captures, function);
    return captures.names;
}

Code calls_closure(Lower *lower, const Expr *function, ExprList *copies)
{
    Closure *closure = ARENA_NEW(lower->arena, Closure);
    *closure = (Closure){function, .unit = lower->unit};
    ExprList names = captures_of(lower, function);
    for (int i = 0; i < names.count; i++) {
        Code code = variables_read(lower, names.items[i], false);
        if (names.items[i]->as.symbol->kind == SYMBOL_GLOBAL)
            lower_refuse(lower, names.items[i]->span, "not-compilable",
                         "a function handle captures the global variable '%s'",
                         names.items[i]->as.symbol->name);
        if (copies && code.kind != KIND_CLOSURE) {
            const Expr *copy = tree_temporary(lower, tree_type(code.kind)),
                       *step = tree_set(lower, copy, code.c);
            VECTOR_PUSH(lower->arena, copies, step);
            code.c = copy;
        }
        VECTOR_PUSH(lower->arena, &closure->captured,
                    (Alias){names.items[i]->as.symbol->name, code});
    }
    return (Code){KIND_CLOSURE, .closure = closure};
}

const Closure *calls_outer_closure(Lower *lower, const Symbol *symbol)
{
    Span since = NOWHERE;
    const Stmt *made = lower->frame->signature || lower->lambda || symbol->kind == SYMBOL_ROUTINE
                           ? NULL
                           : summary_definition(lower->site, symbol, &since);
    const Expr *function = made ? expr_strip(made->as.assign.value) : NULL;
    if (!function || (form_of(function) != FORM_LAMBDA && form_of(function) != FORM_HANDLE))
        return NULL;
    calls_note_passage(lower, made->span);
    ExprList names = captures_of(lower, function);
    for (int i = 0; i < names.count; i++)
        if (names.items[i]->as.symbol == symbol ||
            summary_changes_reach(lower->site, since, names.items[i]))
            lower_refuse(lower, function->span, "call",
                         "'%s' has captured '%s', which may have changed since", symbol->name,
                         names.items[i]->as.symbol->name);
    return lower->result.refusal ? NULL : calls_closure(lower, function, NULL).closure;
}

static Codes stand_ins(Lower *lower, int wanted)
{
    Codes results = {0};
    for (int i = 0; i < MAX(wanted, 1); i++)
        VECTOR_PUSH(lower->arena, &results, tree_value(lower, "m_empty", (ExprList){0}));
    return results;
}

/* A closure is passed as the values that it has captured. */
static void pass_captured(Lower *lower, const Closure *closure, ExprList *list)
{
    for (int i = 0; i < closure->captured.count; i++) {
        Code code = closure->captured.items[i].code;
        if (code.kind == KIND_CLOSURE)
            pass_captured(lower, code.closure, list);
        else
            VECTOR_PUSH(lower->arena, list, code.c);
    }
}

static Codes call_frame(Lower *lower, Frame *frame, const Codes *arguments)
{
    ExprList list = {0};
    Codes results = {0};
    for (int i = 0; i < arguments->count; i++) {
        Code code = arguments->items[i];
        if (code.kind == KIND_CLOSURE) {
            pass_captured(lower, code.closure, &list);
            continue;
        }
        bool is_boxed =
            variables_find(lower, frame, frame->routine->parameters.items[i]->name)->kind ==
            KIND_VALUE;
        const Expr *passed = is_boxed ? tree_boxed(lower, code) : code.c;
        VECTOR_PUSH(lower->arena, &list, passed);
    }
    VECTOR_PUSH(lower->arena, &results, (Code){.kind = KIND_NONE});
    for (int i = 1; i < frame->wanted; i++) {
        Kind kind = variables_kind(frames_result(lower, frame, i));
        const Expr *kept = tree_temporary(lower, tree_type(kind));
        VECTOR_PUSH(lower->arena, &list, tree_address(lower, kept));
        VECTOR_PUSH(lower->arena, &results, (Code){kind, .c = kept});
    }
    if (frame->wanted > 0)
        results.items[0].kind = variables_kind(frames_result(lower, frame, 0));
    frame->symbol->type = frame->wanted > 0 ? tree_type(results.items[0].kind) : &type_void;
    results.items[0].c = tree_call_symbol(lower, frame->symbol, list);
    return results;
}

static Codes call_named(Lower *lower, Span span, const char *name, const Codes *arguments,
                        int wanted)
{
    if (!calls_is_users(lower, name))
        return builtins_call(lower, span, name, arguments, wanted);
    Body body = callees_find(lower->site, lower->unit, name);
    const Workspace *workspace = body.routine ? workspace_of(body.routine) : NULL;
    if (!workspace || workspace->is_shared || workspace->has_flexible_head)
        lower_refuse(lower, span, "call",
                     "'%s' is not a plain function with a fixed list of parameters, in a file that "
                     "whet can read",
                     name);
    else if (arguments->count > body.routine->parameters.count || wanted > workspace->results.count)
        lower_refuse(lower, span, "call", "'%s' is called with too many arguments or results",
                     name);
    if (!workspace || lower->result.refusal)
        return stand_ins(lower, wanted);
    if (!lower->frame->signature)
        VECTOR_PUSH(lower->site->unit->arena, &lower->result.functions,
                    arena_strndup(lower->site->unit->arena, name, strcspn(name, ".")));
    calls_note_passage(lower, body.routine->span);
    if (body.unit != lower->unit)
        g_hash_table_insert(lower->files, (void *)name, (void *)body.unit->source);
    return call_frame(lower, frames_function(lower, body, arguments, wanted), arguments);
}

/* The body goes in the call's place. */
static Codes call_lambda(Lower *lower, Span span, const Closure *closure, const Codes *arguments,
                         int wanted)
{
    StringList names = parameters_of(lower, closure->function);
    const Expr *body = expr_strip(closure->function->operands.items[0]);
    if (names.count != arguments->count || wanted != 1) {
        lower_refuse(lower, span, "call",
                     "an anonymous function must get all its arguments, and give one result");
        return stand_ins(lower, wanted);
    }
    Aliases visible = closure->captured;
    ExprList steps = {0};
    visible.capacity = 0;
    for (int i = 0; i < names.count; i++) {
        Code argument = tree_keep(lower, arguments->items[i], &steps);
        VECTOR_PUSH(lower->arena, &visible, (Alias){names.items[i], argument});
    }
    const Aliases *outer = lower->lambda;
    Ending ending = lower->ending;
    lower->lambda = &visible;
    lower->ending = (Ending){0};
    Code result = lower_expr(lower, body);
    lower->lambda = outer;
    lower->ending = ending;
    if (result.kind == KIND_CLOSURE)
        result = (Code){KIND_VALUE, .c = tree_boxed(lower, result)};
    result.c = tree_after(lower, &steps, result.c);
    Codes results = {0};
    VECTOR_PUSH(lower->arena, &results, result);
    return results;
}

static Codes call_closure(Lower *lower, Span span, const Closure *closure, const Codes *arguments,
                          int wanted)
{
    const Unit *outer = lower->unit;
    lower->unit = closure->unit;
    const char *text = span_text(lower->arena, closure->function->span);
    Codes results =
        form_of(closure->function) == FORM_LAMBDA
            ? call_lambda(lower, span, closure, arguments, wanted)
            : call_named(lower, span, *text == '@' ? text + 1 : text, arguments, wanted);
    lower->unit = outer;
    return results;
}

Codes calls_lower(Lower *lower, const Expr *call, int wanted)
{
    const Symbol *symbol = callee_of(lower, call)->as.symbol;
    const Closure *closure = variables_has(lower, symbol) ? closure_named(lower, symbol) : NULL;
    Codes arguments = {0};
    if (!closure && wanted == 1 && g_str_equal(symbol->name, "sprintf") &&
        !calls_is_users(lower, "sprintf")) {
        Code text = output_format(lower, call);
        VECTOR_PUSH(lower->arena, &arguments, text);
        return arguments;
    }
    const Code exists = closure ? (Code){0} : variables_exist(lower, call);
    if (exists.c && wanted == 1) {
        VECTOR_PUSH(lower->arena, &arguments, exists);
        return arguments;
    }
    /* Among the arguments of a handle, `end` would be the handle's own. */
    Ending ending = lower->ending;
    lower->ending = closure ? (Ending){0} : ending;
    for (int i = 1; i < call->operands.count; i++) {
        Code argument = lower_expr(lower, call->operands.items[i]);
        VECTOR_PUSH(lower->arena, &arguments, argument);
    }
    lower->ending = ending;
    if (!closure && g_str_equal(symbol->name, "feval") && arguments.count > 0 &&
        arguments.items[0].closure && builtins_trust(lower, "feval")) {
        closure = arguments.items[0].closure;
        arguments = (Codes){arguments.items + 1, arguments.count - 1, 0};
    }
    if (lower->nesting == DEEPEST_CALL)
        lower_refuse(lower, call->span, "call", "calls nest more than %d deep", DEEPEST_CALL);
    if (lower->result.refusal)
        return stand_ins(lower, wanted);
    lower->nesting++;
    Codes results = closure ? call_closure(lower, call->span, closure, &arguments, wanted)
                            : call_named(lower, call->span, symbol->name, &arguments, wanted);
    lower->nesting--;
    return results;
}
