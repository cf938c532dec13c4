/* Statements that print, which wait for the end of the loop, and those that raise an error, which
 * hand over. */
#include "matlab/compile/lower.h"

static const char *const failing[] = {"error", "warning", "exit", "quit", "assert", NULL};
static const char *const printing[] = {"disp", "fdisp", "printf", "fprintf", "fflush", NULL};

/* The call as an anonymous function and its arguments. Texts stay as the user wrote them, since
 * their quotes decide what a backslash means. */
static ExprList with_texts(Lower *lower, const Expr *call)
{
    GString *head = arena_string(lower->arena), *list = arena_string(lower->arena);
    Codes values = {0};
    for (int i = 1; i < call->operands.count; i++) {
        const Expr *argument = call->operands.items[i];
        g_string_append(list, i > 1 ? ", " : "");
        if (argument->kind == EXPR_LITERAL) {
            g_string_append(list, argument->as.text);
            continue;
        }
        Code value = lower_expr(lower, argument);
        VECTOR_PUSH(lower->arena, &values, value);
        g_string_append_printf(head, "%sa%d", values.count > 1 ? ", " : "", values.count);
        g_string_append_printf(list, "a%d", values.count);
    }
    const Expr *text = tree_string(
        lower, arena_printf(lower->arena, "@(%s) %s(%s)", head->str, form_callee(call), list->str));
    return tree_all_boxed(lower, EXPRS(text), &values);
}

Code output_format(Lower *lower, const Expr *call)
{
    builtins_trust(lower, form_callee(call));
    ExprList arguments = with_texts(lower, call);
    return tree_value(lower, arguments.count > 1 ? "m_call" : "m_call_text", arguments);
}

bool output_is_statement(const char *name)
{
    return g_strv_contains(failing, name) || g_strv_contains(printing, name);
}

static const Expr *deferred(Lower *lower, ExprList call)
{
    lower->has_changed |= !lower->result.prints;
    lower->result.prints = true;
    return tree_effect(lower, &type_void, call.count > 1 ? "m_print" : "m_print_text", call);
}

const Expr *output_show(Lower *lower, const Symbol *variable)
{
    const char *text =
        arena_printf(lower->arena, "@(%s) eval('%s')", variable->name, variable->name);
    builtins_trust(lower, "eval");
    builtins_trust(lower, "display");
    builtins_trust(lower, "disp");
    const Code value = lower_expr(lower, build_variable(lower->arena, variable));
    return deferred(lower, EXPRS(tree_string(lower, text), tree_boxed(lower, value)));
}

/* With a second argument that is no text, Octave's assert compares two values. */
static const Expr *assertion(Lower *lower, const Expr *call)
{
    const ExprList *parts = &call->operands;
    if (parts->count < 2 || (parts->count > 2 && parts->items[2]->type->kind != TYPE_TEXT))
        return NULL;
    builtins_trust(lower, "assert");
    Codes arguments = {0};
    for (int i = 1; i < parts->count; i++)
        if (i == 1 || parts->items[i]->kind != EXPR_LITERAL) {
            const Code argument = lower_expr(lower, parts->items[i]);
            VECTOR_PUSH(lower->arena, &arguments, argument);
        }
    return tree_call(lower, &type_void, "m_assert",
                     tree_all_boxed(lower, (ExprList){0}, &arguments));
}

const Expr *output_statement(Lower *lower, const Expr *call)
{
    const char *name = form_callee(call);
    if (!name || form_of(call) == FORM_COMMAND || !calls_is_call(lower, call) ||
        calls_is_users(lower, name) || !output_is_statement(name))
        return NULL;
    if (g_str_equal(name, "assert"))
        return assertion(lower, call);
    if (g_strv_contains(failing, name))
        return tree_call(lower, &type_void, "m_hand_over",
                         EXPRS(tree_string(lower, arena_printf(lower->arena, "line %d calls %s",
                                                               span_line(call->span), name))));
    builtins_trust(lower, name);
    ExprList printed = EXPRS(deferred(lower, with_texts(lower, call)));
    if (!g_str_equal(name, "fflush"))
        return printed.items[0];
    const char *stream = call->operands.count == 2 ? form_callee(call->operands.items[1]) : NULL;
    if (!stream || !g_strv_contains((const char *[]){"stdout", "stderr", NULL}, stream))
        return NULL;
    return tree_after(lower, &printed,
                      variables_answer(lower, (Code){KIND_DOUBLE, .c = tree_word(lower, "0.0")}));
}
