/* Elements, fields and the contents of cells: reading them, and assigning to them. */
#include "matlab/compile/lower.h"

#include "matlab/analysis/changes.h"

typedef struct {
    ExprList list;    /* each a Subscript */
    ExprList numbers; /* the same as doubles, if all are scalars; else empty */
} Subscripts;

static const Expr *lower_subscript(Lower *lower, const Expr *expr, ExprList *numbers,
                                   ExprList *steps)
{
    const Expr *const *parts = expr->operands.items;
    if (form_of(expr) == FORM_COLON)
        return tree_call(lower, &type_subscript, "m_all", (ExprList){0});
    if (expr->kind == EXPR_RANGE) {
        ExprList bounds = lower_bounds(lower, parts[0], parts[2], parts[1]);
        for (int i = 0; steps && i < bounds.count; i++)
            bounds.items[i] = tree_keep(lower, (Code){KIND_DOUBLE, .c = bounds.items[i]}, steps).c;
        return tree_call(lower, &type_subscript, "m_span", bounds);
    }
    Code index = lower_expr(lower, expr);
    if (index.kind == KIND_DOUBLE)
        index.c = tree_reread(lower, index.c, "m_subscript_at");
    index = steps ? tree_keep(lower, index, steps) : index;
    if (index.kind == KIND_DOUBLE) {
        VECTOR_PUSH(lower->arena, numbers, index.c);
        return tree_call(lower, &type_subscript, "m_one", EXPRS(index.c));
    }
    /* A later call could free a list that only a global variable holds. */
    ExprList holding = {0};
    if (index.kind == KIND_VALUE && tree_depends_on_order(index.c))
        index = tree_keep(lower, index, &holding);
    return tree_after(
        lower, &holding,
        tree_call(lower, &type_subscript, "m_each_of", EXPRS(tree_boxed(lower, index))));
}

static bool has_loose_end(const Expr *element)
{
    bool has = false;
    for (int i = 1; i < element->operands.count; i++)
        has |= code_has_loose_end(element->operands.items[i]);
    return has;
}

/* With `steps`, all that the subscripts read is read by those. */
static Subscripts lower_subscripts(Lower *lower, const Expr *element, const Expr *array,
                                   ExprList *steps)
{
    Subscripts subscripts = {0};
    Ending outer = lower->ending;
    int count = element->operands.count - 1;
    if (count == 0 || count > MOST_SUBSCRIPTS)
        lower_refuse(lower, element->span, "not-compilable", "'%s' needs from 1 to %d subscripts",
                     expr_describe(lower->arena, element), MOST_SUBSCRIPTS);
    for (int i = 1; i <= count; i++) {
        lower->ending = (Ending){array, i, count};
        const Expr *subscript = lower_subscript(lower, expr_strip(element->operands.items[i]),
                                                &subscripts.numbers, steps);
        VECTOR_PUSH(lower->arena, &subscripts.list, subscript);
    }
    lower->ending = outer;
    subscripts.numbers.count = subscripts.numbers.count == count ? count : 0;
    return subscripts;
}

static const Expr *call_with(Lower *lower, const Type *type, const char *name, ExprList first,
                             const ExprList *rest)
{
    ExprList all = {0};
    for (int i = 0; i < first.count + rest->count; i++)
        VECTOR_PUSH(lower->arena, &all,
                    i < first.count ? first.items[i] : rest->items[i - first.count]);
    return tree_call(lower, type, name, all);
}

static bool is_element(Lower *lower, const Expr *expr)
{
    return (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_CALL) && !calls_is_call(lower, expr);
}

static const Expr *lower_base(Lower *lower, const Expr *expr);

/* A field or a content, as a Value. */
static const Expr *read_part(Lower *lower, const Expr *expr)
{
    const Expr *owner = expr->operands.items[0];
    if (expr->kind != EXPR_MEMBER) {
        const Expr *cells = lower_base(lower, owner);
        Subscripts subscripts = lower_subscripts(lower, expr, cells, NULL);
        return call_with(lower, &type_value, "m_content", EXPRS(cells), &subscripts.list);
    }
    const Expr *name = tree_string(lower, expr->as.member.name);
    if (!is_element(lower, owner))
        return tree_value(lower, "m_field", EXPRS(lower_base(lower, owner), name)).c;
    const Expr *records = lower_base(lower, owner->operands.items[0]);
    Subscripts subscripts = lower_subscripts(lower, owner, records, NULL);
    return call_with(lower, &type_value, "m_member", EXPRS(records, name), &subscripts.list);
}

/* What is subscripted is never taken for a number. */
static const Expr *lower_base(Lower *lower, const Expr *expr)
{
    expr = expr_strip(expr);
    if (expr->kind == EXPR_MEMBER || form_of(expr) == FORM_CONTENT)
        return read_part(lower, expr);
    if (!is_element(lower, expr))
        return tree_boxed(lower, lower_expr(lower, expr));
    const Expr *array = lower_base(lower, expr->operands.items[0]);
    Subscripts subscripts = lower_subscripts(lower, expr, array, NULL);
    return call_with(lower, &type_value, "m_index", EXPRS(array), &subscripts.list);
}

static Code read_field(Lower *lower, const Expr *expr, bool is_operand)
{
    const Expr *part = read_part(lower, expr);
    if (!lower->speculates || expr->kind != EXPR_MEMBER ||
        hints_kind(lower, lower->frame, arena_printf(lower->arena, ".%s", expr->as.member.name)) !=
            KIND_DOUBLE)
        return (Code){KIND_VALUE, .c = part};
    return tree_double(lower, "m_number",
                       EXPRS(part, tree_word(lower, is_operand ? "M_CHAR" : "M_DOUBLE")));
}

Code access_read(Lower *lower, const Expr *expr, bool is_operand)
{
    if (expr->kind == EXPR_MEMBER || form_of(expr) == FORM_CONTENT)
        return read_field(lower, expr, is_operand);
    const Expr *array = lower_base(lower, expr->operands.items[0]);
    Subscripts subscripts = lower_subscripts(lower, expr, array, NULL);
    if (subscripts.numbers.count == 0 || !lower->speculates ||
        hints_has_other_class(lower, expr->operands.items[0]))
        return (Code){KIND_VALUE, .c = call_with(lower, &type_value, "m_index", EXPRS(array),
                                                 &subscripts.list)};
    return (Code){KIND_DOUBLE,
                  .c = call_with(lower, &type_double, is_operand ? "m_at" : "m_double_at",
                                 EXPRS(array), &subscripts.numbers)};
}

static Subscripts target_subscripts(Lower *lower, const Expr *element, ExprList *steps)
{
    const Expr *array =
        has_loose_end(element) ? lower_base(lower, element->operands.items[0]) : NULL;
    return lower_subscripts(lower, element, array, steps);
}

static const Expr *lower_place(Lower *lower, const Expr *expr, ExprList *steps);

/* The place of what a target subscripts. `own` are the steps of its
 * subscripts, which follow those of the owner's. */
static const Expr *owner_place(Lower *lower, const Expr *owner, const ExprList *own,
                               ExprList *steps)
{
    const Expr *place = lower_place(lower, owner, steps);
    for (int i = 0; i < own->count; i++)
        VECTOR_PUSH(lower->arena, steps, own->items[i]);
    return owner->kind == EXPR_VARIABLE
               ? place
               : tree_call(lower, &type_value_place, "m_inner_place", EXPRS(place));
}

/* The address of a variable, a field or a content. Taking it may create it, so all that is read is
 * read before, by `steps`. */
static const Expr *lower_place(Lower *lower, const Expr *expr, ExprList *steps)
{
    if (expr->kind == EXPR_VARIABLE)
        return variables_place(lower, expr);
    if (expr->kind != EXPR_MEMBER && form_of(expr) != FORM_CONTENT)
        return lower_refuse(lower, expr->span, "not-compilable",
                            "an assignment to '%s' cannot be compiled",
                            expr_describe(lower->arena, expr))
            .c;
    const Expr *owner = expr->operands.items[0];
    ExprList own = {0};
    if (expr->kind != EXPR_MEMBER) {
        Subscripts subscripts = target_subscripts(lower, expr, &own);
        return call_with(lower, &type_value_place, "m_content_place",
                         EXPRS(owner_place(lower, owner, &own, steps)), &subscripts.list);
    }
    const Expr *name = tree_string(lower, expr->as.member.name);
    if (owner->kind != EXPR_ELEMENT)
        return tree_call(lower, &type_value_place, "m_field_place",
                         EXPRS(lower_place(lower, owner, steps), name));
    Subscripts subscripts = target_subscripts(lower, owner, &own);
    return call_with(lower, &type_value_place, "m_member_place",
                     EXPRS(owner_place(lower, owner->operands.items[0], &own, steps), name),
                     &subscripts.list);
}

/* `function` is m_store or m_add; m_delete takes no value. Octave evaluates the target's subscripts
 * before the value. */
static const Expr *write_part(Lower *lower, const Expr *target, const char *function,
                              const Code *given)
{
    bool is_indexed = target->kind == EXPR_ELEMENT;
    const Expr *whole = is_indexed ? target->operands.items[0] : target, *held = NULL;
    Code value = given ? *given : (Code){.kind = KIND_NONE};
    bool has_steps = whole->kind != EXPR_VARIABLE || (value.c && tree_depends_on_order(value.c));
    ExprList steps = {0}, own = {0};
    Subscripts subscripts =
        is_indexed ? target_subscripts(lower, target, has_steps ? &own : NULL) : (Subscripts){0};
    const Expr *place =
        is_indexed ? owner_place(lower, whole, &own, &steps) : lower_place(lower, whole, &steps);
    if (has_steps && value.kind == KIND_VALUE) {
        /* It may be the very structure that changes, which must then be copied. */
        held = tree_temporary(lower, &type_value);
        const Expr *step = tree_set(lower, held, value.c);
        VECTOR_PUSH(lower->arena, &steps, step);
        value.c = held;
    } else if (has_steps && given) {
        value = tree_keep(lower, value, &steps);
    }
    const Expr *store = NULL;
    if (!given)
        store = call_with(lower, &type_void, function, EXPRS(place), &subscripts.list);
    else if (!is_indexed)
        store = tree_call(lower, &type_void, "m_set", EXPRS(place, tree_boxed(lower, value)));
    else if (value.kind == KIND_DOUBLE && subscripts.numbers.count > 0 &&
             g_str_equal(function, "m_store"))
        store = call_with(lower, &type_void, "m_put", EXPRS(place, value.c), &subscripts.numbers);
    else
        store = call_with(lower, &type_void, function, EXPRS(place, tree_boxed(lower, value)),
                          &subscripts.list);
    if (!held)
        return tree_after(lower, &steps, store);
    VECTOR_PUSH(lower->arena, &steps, store);
    return tree_after(lower, &steps, tree_set(lower, held, tree_word(lower, "NULL")));
}

const Expr *access_write(Lower *lower, const Expr *target, Code value)
{
    if (target->kind == EXPR_VARIABLE)
        return variables_write(lower, target, value);
    return write_part(lower, target, "m_store", &value);
}

/* x = [x, more] or [x; more]: `more`, else NULL. */
static const Expr *appended(const Expr *target, const Expr *value, int *dimension)
{
    if (target->kind != EXPR_VARIABLE || form_of(value) != FORM_MATRIX ||
        value->operands.count == 0)
        return NULL;
    const ExprList *rows = &value->operands, *first = &rows->items[0]->operands;
    const ExprList *last = &rows->items[rows->count - 1]->operands;
    *dimension = rows->count == 1;
    bool has_two = rows->count == 1 ? first->count == 2
                                    : rows->count == 2 && first->count == 1 && last->count == 1;
    return has_two && target->as.symbol->kind != SYMBOL_GLOBAL &&
                   form_equal(first->items[0], target)
               ? last->items[last->count - 1]
               : NULL;
}

static bool has_call(Lower *lower, const Expr *expr)
{
    Gives gives;
    bool takes_array;
    const char *name = form_callee(expr);
    bool has = calls_is_call(lower, expr) &&
               (!name || calls_is_users(lower, name) || g_str_has_prefix(name, "rand") ||
                !builtins_describe(name, &gives, &takes_array));
    for (int i = expr->kind == EXPR_CALL; i < expr->operands.count; i++)
        has |= has_call(lower, expr->operands.items[i]);
    return has;
}

static bool is_global(const Symbol *symbol)
{
    return symbol && symbol->kind == SYMBOL_GLOBAL;
}

static bool may_change(const Symbol *symbol, const SymbolList *assigned)
{
    return is_global(symbol) || symbol_list_has(assigned, symbol);
}

static bool reads_changing(const Expr *expr, const SymbolList *assigned)
{
    bool reads = expr->kind == EXPR_VARIABLE && may_change(expr->as.symbol, assigned);
    for (int i = 0; i < expr->operands.count; i++)
        reads |= reads_changing(expr->operands.items[i], assigned);
    return reads;
}

void access_check_targets(Lower *lower, const ExprList *targets)
{
    SymbolList assigned = {0};
    for (int i = 0; i < targets->count; i++) {
        const Expr *target = targets->items[i];
        const Symbol *root = changes_root(target);
        if (!root)
            continue;
        bool may_differ = has_call(lower, target);
        for (const Expr *part = target; part->operands.count > 0; part = part->operands.items[0]) {
            may_differ |= has_loose_end(part) && may_change(root, &assigned);
            for (int k = 1; k < part->operands.count; k++)
                may_differ |= reads_changing(part->operands.items[k], &assigned);
        }
        if (may_differ)
            lower_refuse(lower, target->span, "not-compilable",
                         "the subscripts of '%s' may depend on the call, or on an earlier target",
                         expr_describe(lower->arena, target));
        VECTOR_PUSH(lower->arena, &assigned, root);
    }
}

/* K(i, j) = K(i, j) + more, where K may well be sparse: `more`, else NULL. */
static const Expr *accumulated(Lower *lower, const Expr *target, const Expr *value)
{
    if (target->kind != EXPR_ELEMENT || target->operands.count != 3 || value->kind != EXPR_BINARY ||
        value->as.op != OP_ADD || !form_equal(value->operands.items[0], target) ||
        has_call(lower, target) || !changes_root(target) || is_global(changes_root(target)))
        return NULL;
    GHashTable *names = lower->frame->unit->names;
    bool may_be_sparse = !lower->speculates || g_hash_table_contains(names, "sparse") ||
                         g_hash_table_contains(names, "spalloc");
    return may_be_sparse ? value->operands.items[1] : NULL;
}

static bool is_empty_literal(const Expr *value)
{
    return (form_of(value) == FORM_MATRIX && value->operands.count == 0) ||
           (value->kind == EXPR_LITERAL &&
            (g_str_equal(value->as.text, "''") || g_str_equal(value->as.text, "\"\"")));
}

/* Why `target op= operand` is not the same as `target = value`, which spells it out; else NULL. */
static const char *update_problem(Lower *lower, const Expr *target, const Expr *value)
{
    if (has_call(lower, target))
        return "has a call in its subscripts";
    if (!infix_of(value) || value->operands.count != 2)
        return NULL;
    const Expr *operand = expr_strip(value->operands.items[1]);
    if (reads_changing(target, &(SymbolList){0}) && has_call(lower, operand))
        return "a call may change it in between";
    return g_str_equal(infix_of(value)->function, "mtimes") && form_is_transpose(operand)
               ? "is multiplied by a transposed operand"
               : NULL;
}

const Expr *access_assign(Lower *lower, const Expr *target, Operator op, const Expr *value)
{
    bool is_update = op != OP_NONE || !value->is_verbatim;
    value = op == OP_NONE ? expr_strip(value) : build_binary(lower->arena, op, target, value);
    const char *problem = is_update ? update_problem(lower, target, value) : NULL;
    if (problem)
        return lower_refuse(lower, target->span, "not-compilable",
                            "'%s' is both read and assigned, and %s",
                            expr_describe(lower->arena, target), problem)
            .c;
    if (target->kind == EXPR_ELEMENT && is_empty_literal(value))
        return write_part(lower, target, "m_delete", NULL);
    int dimension = 0;
    const Expr *more = appended(target, value, &dimension);
    if (more) {
        variables_read(lower, target, false);
        const Expr *piece = tree_boxed(lower, lower_expr(lower, more));
        return tree_call(
            lower, &type_void, "m_append",
            EXPRS(variables_place(lower, target), tree_word(lower, "%d", dimension), piece));
    }
    more = accumulated(lower, target, value);
    Code code = lower_expr(lower, more ? more : value);
    return more ? write_part(lower, target, "m_add", &code) : access_write(lower, target, code);
}
