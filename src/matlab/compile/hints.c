/* Guesses which variables and fields hold more than one real number, from all that their routine
 * does with them. A wrong guess costs speed only: the compiled code checks it, and hands over. */
#include "matlab/compile/lower.h"

#include "lang/matlab/nests.h"

enum { MOST_ROUNDS = 4 };

typedef struct {
    Lower *lower;
    const Unit *unit;
    GHashTable *kinds; /* by name; a double has no entry */
    bool has_grown;
} Hints;

static GHashTable *hints_of(Lower *lower, Body body);

static Kind kind_in(GHashTable *kinds, const char *name)
{
    return (Kind)GPOINTER_TO_INT(g_hash_table_lookup(kinds, name));
}

static const char *name_of(const Hints *hints, const Expr *expr)
{
    expr = expr_strip(expr);
    if (expr->kind == EXPR_MEMBER)
        return arena_printf(hints->lower->arena, ".%s", expr->as.member.name);
    return expr->kind == EXPR_VARIABLE ? expr->as.symbol->name : NULL;
}

static void note(Hints *hints, const Expr *expr, Kind kind)
{
    const char *name = name_of(hints, expr);
    if (name && kind > kind_in(hints->kinds, name)) {
        g_hash_table_insert(hints->kinds, (void *)name, GINT_TO_POINTER(kind));
        hints->has_grown = true;
    }
}

static Kind guess(Hints *hints, const Expr *expr);

static Kind guess_from(Hints *hints, const Expr *expr, int first, Kind otherwise)
{
    for (int i = first; i < expr->operands.count; i++)
        if (guess(hints, expr->operands.items[i]) == KIND_VALUE)
            return KIND_VALUE;
    return otherwise;
}

static Kind guess_result(Hints *hints, const Expr *call, int index)
{
    const char *name = form_callee(call);
    Body body = callees_find(hints->lower->site, hints->unit, name);
    if (body.routine) {
        const SymbolList *results = &((const Workspace *)body.routine->details)->results;
        return index < results->count
                   ? kind_in(hints_of(hints->lower, body), results->items[index]->name)
                   : KIND_VALUE;
    }
    Gives gives = GIVES_ARRAY;
    bool takes_array = false;
    builtins_describe(name, &gives, &takes_array);
    if (g_str_equal(name, "size") && call->operands.count > 2)
        return KIND_DOUBLE;
    if (gives == GIVES_LIKE_ARGUMENTS || (gives == GIVES_TRUTH && !takes_array))
        return guess_from(hints, call, 1, gives == GIVES_TRUTH ? KIND_LOGICAL : KIND_DOUBLE);
    if (gives == GIVES_ARRAY)
        return KIND_VALUE;
    /* A constant or a generator takes sizes. */
    if (!takes_array && call->operands.count > 1)
        return KIND_VALUE;
    return gives == GIVES_TRUTH ? KIND_LOGICAL : KIND_DOUBLE;
}

static Kind guess(Hints *hints, const Expr *expr)
{
    expr = expr_strip(expr);
    Form form = form_of(expr);
    if (form_callee(expr) && form != FORM_COMMAND)
        return guess_result(hints, expr, 0);
    if (name_of(hints, expr))
        return kind_in(hints->kinds, name_of(hints, expr));
    if (expr->kind == EXPR_LITERAL)
        return expr->type == &type_double ? KIND_DOUBLE : KIND_VALUE;
    if (expr->kind == EXPR_RANGE || form == FORM_COLON || form >= FORM_MATRIX)
        return KIND_VALUE;
    bool is_truth = (expr->kind == EXPR_UNARY && expr->as.op == OP_NOT) ||
                    (expr->kind == EXPR_BINARY && expr->as.op >= OP_BIT_AND);
    return guess_from(hints, expr, expr->kind == EXPR_ELEMENT,
                      is_truth ? KIND_LOGICAL : KIND_DOUBLE);
}

static void note_arguments(Hints *hints, const Expr *call)
{
    Body body = callees_find(hints->lower->site, hints->unit, form_callee(call));
    Gives gives;
    bool takes_array = false;
    if (!body.routine && builtins_describe(form_callee(call), &gives, &takes_array) &&
        takes_array && call->operands.count > 1)
        note(hints, call->operands.items[1], KIND_VALUE);
    for (int i = 1;
         body.routine && i < MIN(call->operands.count, body.routine->parameters.count + 1); i++)
        if (kind_in(hints_of(hints->lower, body), body.routine->parameters.items[i - 1]->name) ==
            KIND_VALUE)
            note(hints, call->operands.items[i], KIND_VALUE);
}

static bool note_uses(const Expr *expr, void *context)
{
    Hints *hints = context;
    if (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER || form_of(expr) == FORM_CONTENT ||
        form_is_transpose(expr))
        note(hints, expr->operands.items[0], KIND_VALUE);
    if (expr->kind == EXPR_CALL && form_callee(expr))
        note_arguments(hints, expr);
    if (expr->kind == EXPR_ASSIGN) /* the header of a loop over values */
        note(hints, expr->operands.items[1], KIND_VALUE);
    return true;
}

static const char *class_key(const Hints *hints, const Expr *expr)
{
    while (expr->kind == EXPR_ELEMENT)
        expr = expr->operands.items[0];
    const char *name = name_of(hints, expr);
    return name ? arena_printf(hints->lower->arena, "class of %s", name) : NULL;
}

static bool has_other_class(const Hints *hints, const Expr *expr)
{
    const char *name = form_callee(expr), *key = class_key(hints, expr);
    if (name && g_regex_match_simple("^(u?int\\d+|single|typecast|imread|complex|i?fft2?)$", name,
                                     G_REGEX_RAW, 0))
        return true;
    if (expr->kind == EXPR_LITERAL)
        return expr->type->kind == TYPE_COMPLEX ||
               g_regex_match_simple("^'(u?int\\d+|single)'$", expr->as.text, G_REGEX_RAW, 0);
    if (key && !name)
        return g_hash_table_contains(hints->kinds, key);
    bool has = false;
    if (!name || !g_strv_contains((const char *[]){"double", "abs", "real", "imag", "size", "numel",
                                                   "length", NULL},
                                  name))
        for (int i = name != NULL; i < expr->operands.count; i++)
            has |= has_other_class(hints, expr->operands.items[i]);
    return has && (expr->kind != EXPR_BINARY || expr->as.op < OP_BIT_AND);
}

static bool note_assignments(const Stmt *stmt, void *context)
{
    Hints *hints = context;
    if (stmt->kind != STMT_ASSIGN)
        return true;
    const Expr *target = stmt->as.assign.target, *value = stmt->as.assign.value;
    if (form_of(target) != FORM_MATRIX) {
        const char *key = class_key(hints, target);
        if (key && has_other_class(hints, value)) {
            hints->has_grown |= g_hash_table_add(hints->kinds, (void *)key);
            note(hints, target, KIND_VALUE);
        }
        note(hints, target, guess(hints, value));
        if (matlab_is_slice(target) && guess(hints, value) != KIND_VALUE)
            note(hints, value, KIND_VALUE);
        return true;
    }
    const char *name = form_callee(value);
    const ExprList *targets =
        target->operands.count > 0 ? &target->operands.items[0]->operands : NULL;
    for (int i = 0; targets && name && !g_str_equal(name, "size") && i < targets->count; i++)
        note(hints, targets->items[i], guess_result(hints, value, i));
    return true;
}

static GHashTable *hints_of(Lower *lower, Body body)
{
    const Workspace *workspace = body.routine->details;
    Hints hints = {lower, body.unit, g_hash_table_lookup(lower->hints, workspace), true};
    if (hints.kinds)
        return hints.kinds;
    hints.kinds = arena_string_table(lower->arena);
    g_hash_table_insert(lower->hints, (void *)workspace, hints.kinds);
    stmt_walk_exprs(workspace->as_read, note_uses, &hints);
    for (int round = 0; round < MOST_ROUNDS && hints.has_grown; round++) {
        hints.has_grown = false;
        stmt_walk(workspace->as_read, note_assignments, &hints);
    }
    return hints.kinds;
}

bool hints_has_other_class(Lower *lower, const Expr *array)
{
    const Frame *frame = lower->frame;
    Hints hints = {lower, .kinds = hints_of(lower, (Body){frame->unit, frame->routine})};
    const char *key = class_key(&hints, array);
    return key && g_hash_table_contains(hints.kinds, key);
}

/* A field means much the same throughout a program. */
Kind hints_kind(Lower *lower, const Frame *frame, const char *name)
{
    Kind kind = kind_in(hints_of(lower, (Body){frame->unit, frame->routine}), name);
    for (int i = 0; *name == '.' && i < lower->frames.count; i++) {
        const Frame *other = lower->frames.items[i];
        kind = MAX(kind, kind_in(hints_of(lower, (Body){other->unit, other->routine}), name));
    }
    return kind;
}
