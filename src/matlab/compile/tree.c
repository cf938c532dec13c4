/* Pieces of the C tree. */
#include "matlab/compile/lower.h"

static const Type type_record = {.kind = TYPE_RECORD, .spelling = "Value"};
const Type type_value = {.kind = TYPE_POINTER, .size = 8, .element = &type_record};
const Type type_value_place = {.kind = TYPE_POINTER, .size = 8, .element = &type_value};
const Type type_subscript = {.kind = TYPE_RECORD, .spelling = "Subscript"};
const Type type_range = {.kind = TYPE_RECORD, .spelling = "Range"};

Code lower_refuse(Lower *lower, Span span, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!lower->result.refusal)
        lower->result.refusal = refusal_new(lower->site->unit->arena, span, code, "%s",
                                            arena_vprintf(lower->arena, format, arguments));
    va_end(arguments);
    return (Code){KIND_VALUE, .c = tree_call(lower, &type_value, "m_empty", (ExprList){0})};
}

const Type *tree_type(Kind kind)
{
    return kind == KIND_VALUE ? &type_value : &type_double;
}

const Expr *tree_word(const Lower *lower, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Expr *word = build_expr(lower->arena, EXPR_LITERAL, &type_double, NULL, 0);
    word->as.text = arena_vprintf(lower->arena, format, arguments);
    va_end(arguments);
    return word;
}

const Expr *tree_string(const Lower *lower, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_autoptr(GString) literal = g_string_new(escaped);
    g_string_replace(literal, "?", "\\?", 0); /* against trigraphs */
    return tree_word(lower, "\"%s\"", literal->str);
}

const Expr *tree_address(const Lower *lower, const Expr *variable)
{
    Expr *address = build_expr(lower->arena, EXPR_UNARY, &type_value_place, &variable, 1);
    address->as.op = OP_ADDRESS;
    return address;
}

const Expr *tree_temporary(Lower *lower, const Type *type)
{
    SymbolList *temporaries = &lower->frame->temporaries;
    Symbol *symbol = ARENA_NEW(lower->arena, Symbol);
    symbol->name = arena_printf(lower->arena, "%s%d", type == &type_range ? "range" : "tmp",
                                temporaries->count + 1);
    symbol->type = type;
    VECTOR_PUSH(lower->arena, temporaries, symbol);
    return build_variable(lower->arena, symbol);
}

static bool find_effect(const Expr *expr, void *is_found)
{
    *(bool *)is_found |= expr->kind == EXPR_VARIABLE && expr->as.symbol->kind == SYMBOL_ROUTINE &&
                         expr->as.symbol->purity == PURITY_UNKNOWN;
    return true;
}

bool tree_has_effects(const Expr *expr)
{
    bool is_found = false;
    expr_walk(expr, find_effect, &is_found);
    return is_found;
}

static bool find_global(const Expr *expr, void *is_found)
{
    *(bool *)is_found |= expr->kind == EXPR_VARIABLE && expr->as.symbol->kind == SYMBOL_GLOBAL;
    return true;
}

bool tree_depends_on_order(const Expr *expr)
{
    bool reads_global = false;
    expr_walk(expr, find_global, &reads_global);
    return expr->type != &type_value_place && (reads_global || tree_has_effects(expr));
}

/* C leaves the order of operands open, so those that can tell go into variables first. */
static ExprList in_order(Lower *lower, ExprList operands, ExprList *steps)
{
    int sensitive = 0;
    bool has_effects = false;
    for (int i = 0; i < operands.count; i++) {
        sensitive += tree_depends_on_order(operands.items[i]);
        has_effects |= tree_has_effects(operands.items[i]);
    }
    ExprList ordered = {0};
    for (int i = 0; i < operands.count; i++) {
        const Expr *operand = operands.items[i];
        if (has_effects && sensitive > 1 && tree_depends_on_order(operand)) {
            const Expr *kept = tree_temporary(lower, operand->type);
            const Expr *step = tree_set(lower, kept, operand);
            VECTOR_PUSH(lower->arena, steps, step);
            operand = kept;
        }
        VECTOR_PUSH(lower->arena, &ordered, operand);
    }
    return ordered;
}

const Expr *tree_after(const Lower *lower, const ExprList *steps, const Expr *last)
{
    const Expr *all = steps->count > 0 ? steps->items[0] : last;
    for (int i = 1; i <= steps->count; i++) {
        const Expr *parts[] = {all, i < steps->count ? steps->items[i] : last};
        Expr *both = build_expr(lower->arena, EXPR_BINARY, parts[1]->type, parts, 2);
        both->as.op = OP_COMMA;
        all = both;
    }
    return all;
}

const Expr *tree_call_symbol(Lower *lower, const Symbol *function, ExprList arguments)
{
    ExprList steps = {0}, parts = {0}, ordered = in_order(lower, arguments, &steps);
    VECTOR_PUSH(lower->arena, &parts, build_variable(lower->arena, function));
    for (int i = 0; i < ordered.count; i++)
        VECTOR_PUSH(lower->arena, &parts, ordered.items[i]);
    if (function->purity == PURITY_UNKNOWN && lower->frame->symbol->purity != PURITY_UNKNOWN) {
        lower->frame->symbol->purity = PURITY_UNKNOWN;
        lower->has_changed = true;
    }
    return tree_after(
        lower, &steps,
        build_expr(lower->arena, EXPR_CALL, function->type, parts.items, parts.count));
}

static const Symbol *library_symbol(Arena *arena, const Type *type, const char *name, Purity purity)
{
    Symbol symbol = {.name = name, .kind = SYMBOL_ROUTINE, .type = type, .purity = purity};
    return arena_copy(arena, &symbol, sizeof symbol);
}

const Expr *tree_call(Lower *lower, const Type *type, const char *name, ExprList arguments)
{
    return tree_call_symbol(lower, library_symbol(lower->arena, type, name, PURITY_PURE),
                            arguments);
}

const Expr *tree_effect(Lower *lower, const Type *type, const char *name, ExprList arguments)
{
    return tree_call_symbol(lower, library_symbol(lower->arena, type, name, PURITY_UNKNOWN),
                            arguments);
}

const Expr *tree_binary(Lower *lower, const Type *type, Operator op, const Expr *left,
                        const Expr *right)
{
    ExprList steps = {0}, operands = EXPRS(left, right);
    if (op != OP_AND && op != OP_OR)
        operands = in_order(lower, operands, &steps);
    Expr *operation = build_expr(lower->arena, EXPR_BINARY, type, operands.items, 2);
    operation->as.op = op;
    return tree_after(lower, &steps, operation);
}

const Expr *tree_set(Lower *lower, const Expr *variable, const Expr *value)
{
    if (variable->type == &type_value)
        return tree_call(lower, &type_value, "m_set", EXPRS(tree_address(lower, variable), value));
    return build_expr(lower->arena, EXPR_ASSIGN, variable->type, (const Expr *[]){variable, value},
                      2);
}

Stmt *tree_statement(const Lower *lower, const Expr *expr)
{
    if (expr->kind == EXPR_BINARY && expr->as.op == OP_COMMA) {
        const Stmt *items[] = {tree_statement(lower, expr->operands.items[0]),
                               tree_statement(lower, expr->operands.items[1])};
        return build_sequence(lower->arena, items, 2);
    }
    Stmt *stmt = build_stmt(lower->arena, STMT_EVALUATE);
    stmt->as.evaluate = expr;
    return stmt;
}

Code tree_keep(Lower *lower, Code code, ExprList *steps)
{
    if (code.kind == KIND_CLOSURE || code.c->kind == EXPR_LITERAL ||
        (code.c->kind == EXPR_VARIABLE && code.c->as.symbol->kind != SYMBOL_GLOBAL))
        return code;
    const Expr *kept = tree_temporary(lower, tree_type(code.kind));
    const Expr *step = tree_set(lower, kept, code.c);
    VECTOR_PUSH(lower->arena, steps, step);
    return (Code){code.kind, .c = kept};
}

Code tree_value(Lower *lower, const char *name, ExprList arguments)
{
    return (Code){KIND_VALUE, .c = tree_call(lower, &type_value, name, arguments)};
}

Code tree_double(Lower *lower, const char *name, ExprList arguments)
{
    return (Code){KIND_DOUBLE, .c = tree_call(lower, &type_double, name, arguments)};
}

const Expr *tree_boxed(Lower *lower, Code code)
{
    if (code.kind == KIND_CLOSURE)
        return lower_refuse(lower, code.closure->function->span, "not-compilable",
                            "this function handle is used other than by calling it, or by "
                            "passing it to a function of yours")
            .c;
    if (code.kind == KIND_VALUE)
        return code.c;
    return tree_value(lower, code.kind == KIND_DOUBLE ? "m_double" : "m_logical", EXPRS(code.c)).c;
}

const Expr *tree_number(Lower *lower, Code code)
{
    if (code.kind <= KIND_LOGICAL)
        return code.c->type == &type_double
                   ? code.c
                   : build_expr(lower->arena, EXPR_CONVERT, &type_double, &code.c, 1);
    return tree_double(lower, "m_number",
                       EXPRS(tree_boxed(lower, code), tree_word(lower, "M_DOUBLE")))
        .c;
}

bool tree_is_call_of(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_CALL &&
           g_strcmp0(expr->operands.items[0]->as.symbol->name, name) == 0;
}

const Expr *tree_reread(Lower *lower, const Expr *number, const char *reader)
{
    if (!tree_is_call_of(number, "m_double_at"))
        return number;
    return tree_call(lower, &type_double, reader,
                     (ExprList){number->operands.items + 1, number->operands.count - 1, 0});
}

ExprList tree_all_boxed(Lower *lower, ExprList list, const Codes *codes)
{
    ExprList all = {0};
    for (int i = 0; i < list.count + codes->count; i++) {
        const Expr *item =
            i < list.count ? list.items[i] : tree_boxed(lower, codes->items[i - list.count]);
        VECTOR_PUSH(lower->arena, &all, item);
    }
    return all;
}
