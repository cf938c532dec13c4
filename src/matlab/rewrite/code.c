/* Constructors for MATLAB code. */
#include "matlab/rewrite/code.h"

static const Expr *apply(Arena *arena, ExprKind kind, const Expr *head, ExprList arguments)
{
    ExprList parts = {0};
    VECTOR_PUSH(arena, &parts, head);
    for (int i = 0; i < arguments.count; i++)
        VECTOR_PUSH(arena, &parts, arguments.items[i]);
    return build_expr(arena, kind, &type_unknown, parts.items, parts.count);
}

const Expr *code_call(Arena *arena, const char *name, ExprList arguments)
{
    Symbol *routine = ARENA_NEW(arena, Symbol);
    *routine =
        (Symbol){.name = name, .kind = SYMBOL_ROUTINE, .type = &type_unknown, .is_generated = true};
    return apply(arena, EXPR_CALL, build_variable(arena, routine), arguments);
}

const Expr *code_index(Arena *arena, const Expr *array, ExprList subscripts)
{
    return apply(arena, EXPR_ELEMENT, array, subscripts);
}

const Expr *code_form(Arena *arena, Form form, ExprList parts)
{
    return form_build(arena, form, parts.items, parts.count);
}

const Expr *code_literal(Arena *arena, const char *text)
{
    Expr *literal = build_expr(arena, EXPR_LITERAL, &type_unknown, NULL, 0);
    literal->as.text = text;
    return literal;
}

const Expr *code_quote(Arena *arena, const char *text)
{
    return code_literal(arena, arena_printf(arena, "'%s'", text));
}

const Expr *code_range(Arena *arena, const Expr *first, const Expr *last, const Expr *step)
{
    int64_t value = 0;
    if (!step || (code_is_integer(step, &value) && value == 1))
        step = build_expr(arena, EXPR_ABSENT, &type_unknown, NULL, 0);
    return build_expr(arena, EXPR_RANGE, &type_unknown, (const Expr *[]){first, last, step}, 3);
}

const Expr *code_loop_range(Arena *arena, const Loop *loop)
{
    return code_range(arena, loop->first, loop->limit, loop->step);
}

const Expr *code_offset(Arena *arena, const Expr *base, int64_t offset)
{
    int64_t value = 0;
    const Expr *bare = expr_strip(base);
    if (code_is_integer(bare, &value))
        return build_integer(arena, value + offset);
    if (bare->kind == EXPR_BINARY && (bare->as.op == OP_ADD || bare->as.op == OP_SUBTRACT) &&
        code_is_integer(bare->operands.items[1], &value))
        return code_offset(arena, bare->operands.items[0],
                           bare->as.op == OP_ADD ? offset + value : offset - value);
    if (offset == 0)
        return base;
    return build_binary(arena, offset > 0 ? OP_ADD : OP_SUBTRACT, base,
                        build_integer(arena, ABS(offset)));
}

const Stmt *code_loop(Arena *arena, const Expr *counter, const Expr *first, const Expr *last,
                      const Stmt *body)
{
    Stmt *loop = build_stmt(arena, STMT_LOOP);
    loop->as.loop = (Loop){.counter = counter->as.symbol,
                           .first = first,
                           .limit = last,
                           .step = build_integer(arena, 1),
                           .body = body};
    return loop;
}

const Expr *code_trips(Arena *arena, const Loop *loop)
{
    int64_t step = 0, start = 0;
    bool goes_down = code_is_integer(loop->step, &step) && step < 0;
    const Expr *from = goes_down ? loop->limit : loop->first;
    const Expr *to = goes_down ? loop->first : loop->limit;
    const Expr *length = code_is_integer(from, &start) ? code_offset(arena, to, -start)
                                                       : build_binary(arena, OP_SUBTRACT, to, from);
    if (ABS(step) != 1)
        length = build_binary(arena, OP_DIVIDE, length,
                              goes_down ? build_integer(arena, -step) : loop->step);
    return code_offset(arena, length, 1);
}

const Expr *code_row(Arena *arena, Form brackets, ExprList elements)
{
    return code_form(arena, brackets, EXPRS(code_form(arena, FORM_ROW, elements)));
}

const Expr *code_stack(Arena *arena, ExprList rows)
{
    ExprList wrapped = {0};
    for (int i = 0; i < rows.count; i++)
        VECTOR_PUSH(arena, &wrapped, code_form(arena, FORM_ROW, EXPRS(rows.items[i])));
    return code_form(arena, FORM_MATRIX, wrapped);
}

const Expr *code_all(Arena *arena, const Expr *array)
{
    return code_index(arena, array, EXPRS(form_build(arena, FORM_COLON, NULL, 0)));
}

const Expr *code_last(Arena *arena, const Expr *array)
{
    return code_index(arena, array, EXPRS(form_build(arena, FORM_END, NULL, 0)));
}

const Expr *code_test_small(Arena *arena, const Expr *value)
{
    return build_binary(arena, OP_LESS, code_call(arena, "abs", EXPRS(value)),
                        code_literal(arena, "2e9"));
}

bool code_is_integer(const Expr *expr, int64_t *value)
{
    expr = expr_strip(expr);
    bool is_negated = expr->kind == EXPR_UNARY && expr->as.op == OP_NEGATE;
    expr = is_negated ? expr_strip(expr->operands.items[0]) : expr;
    if (expr->kind == EXPR_INTEGER)
        *value = is_negated ? -expr->as.integer : expr->as.integer;
    return expr->kind == EXPR_INTEGER;
}

bool code_is_one(const Expr *expr)
{
    int64_t value = 0;
    return code_is_integer(expr, &value) && value == 1;
}

bool code_has_loose_end(const Expr *expr)
{
    bool is_indexed = expr->kind == EXPR_ELEMENT || form_of(expr) == FORM_CONTENT;
    for (int i = 0; !is_indexed && i < expr->operands.count; i++)
        if (code_has_loose_end(expr->operands.items[i]))
            return true;
    return form_of(expr) == FORM_END;
}

bool code_parameter_names(Arena *arena, const char *head, StringList *names)
{
    g_autoptr(GRegex) list = g_regex_new("^@?\\s*\\(([\\w \\t,]*)\\)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(list, head, 0, &match))
        return false;
    g_autofree char *text = g_match_info_fetch(match, 1);
    g_auto(GStrv) words = g_strsplit(g_strstrip(text), ",", -1);
    for (char **word = words; *word; word++)
        VECTOR_PUSH(arena, names, arena_strdup(arena, g_strstrip(*word)));
    return !g_strv_contains((const char *const *)words, "varargin");
}
