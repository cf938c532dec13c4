/* The instruction tree, its minimal form and the execution chain. */
#include "matlab/engine/chain.h"

#include "lang/matlab/nests.h"
#include "matlab/analysis/builtins.h"

typedef struct {
    Arena *arena;
    const EngineModel *model;
    const Known *known;
} Prediction;

/* Of one subscript. The order is relied on: from PICK_STRIDE on, it is no forward run of elements.
 */
typedef enum { PICK_ONE, PICK_ALL, PICK_RUN, PICK_STRIDE, PICK_BACKWARD, PICK_LIST } Pick;

static Pick pick_of(const Known *known, const Expr *subscript)
{
    subscript = expr_strip(subscript);
    if (form_of(subscript) == FORM_COLON)
        return PICK_ALL;
    if (subscript->kind != EXPR_RANGE) {
        ValueTraits traits = known_traits(known, subscript);
        ValueTraits shape = traits & VALUE_SCALAR;
        bool is_list = matlab_has_range(subscript) || form_of(subscript) == FORM_MATRIX ||
                       (shape != VALUE_SCALAR && (shape || traits & VALUE_LOGICAL));
        return is_list ? PICK_LIST : PICK_ONE;
    }
    const Expr *step = expr_strip(subscript->operands.items[2]);
    if (step->kind == EXPR_ABSENT || (step->kind == EXPR_INTEGER && step->as.integer == 1))
        return PICK_RUN;
    return step->kind == EXPR_UNARY && step->as.op == OP_NEGATE ? PICK_BACKWARD : PICK_STRIDE;
}

/* A script may be handed arrays that it never assigns to. */
static bool may_be_array(const Known *known, const Expr *expr)
{
    const Unit *unit = known->unit;
    if (expr->kind != EXPR_CALL)
        return expr->kind == EXPR_ELEMENT;
    return !builtin_of(unit, expr) &&
           !g_hash_table_contains(((const MatlabFile *)unit->details)->functions,
                                  form_callee(expr));
}

SliceKind chain_slice_kind(const Known *known, const Expr *expr)
{
    SliceKind kind = SLICE_KINDS;
    bool is_whole = true; /* in all dimensions so far */
    for (int i = 1; may_be_array(known, expr) && i < expr->operands.count; i++) {
        const Expr *subscript = expr->operands.items[i];
        Pick pick = pick_of(known, subscript);
        if (pick == PICK_LIST && expr->kind == EXPR_CALL && !matlab_has_range(subscript))
            return SLICE_KINDS;
        if (pick >= PICK_STRIDE)
            return pick == PICK_LIST     ? SLICE_INDEXED
                   : pick == PICK_STRIDE ? SLICE_STRIDED
                                         : SLICE_REVERSED;
        if (pick != PICK_ONE)
            kind = is_whole              ? SLICE_CONTIGUOUS
                   : kind == SLICE_KINDS ? SLICE_STRIDED
                                         : SLICE_INTERIOR;
        is_whole &= pick == PICK_ALL;
    }
    return kind;
}

/* NULL for what computes nothing by itself. */
static const char *instruction_of(const Expr *expr)
{
    Form form = form_of(expr);
    if (infix_of(expr))
        return infix_of(expr)->function;
    if (expr->kind == EXPR_UNARY)
        return expr->as.op == OP_NOT ? "not" : expr->as.op == OP_NEGATE ? "uminus" : "uplus";
    if (form_is_transpose(expr))
        return form == FORM_TRANSPOSE ? "transpose" : "ctranspose";
    if ((form == FORM_ROW || form == FORM_MATRIX) && expr->operands.count > 1)
        return form == FORM_ROW ? "horzcat" : "vertcat";
    if (expr->kind == EXPR_RANGE)
        return "colon";
    return expr->kind == EXPR_CALL ? form_callee(expr) : NULL;
}

static void grow(const Prediction *prediction, const Expr *expr, Steps *siblings)
{
    Arena *arena = prediction->arena;
    SliceKind kind = chain_slice_kind(prediction->known, expr);
    const char *instruction = kind == SLICE_KINDS ? instruction_of(expr) : NULL;
    Step *step = ARENA_NEW(arena, Step);
    step->value = expr;
    if (kind != SLICE_KINDS && prediction->model->copies[kind])
        step->slice = expr;
    if (instruction)
        VECTOR_PUSH(arena, &step->instructions, instruction);
    bool is_leaf = kind != SLICE_KINDS || expr->kind == EXPR_ELEMENT || expr->kind == EXPR_RANGE ||
                   form_of(expr) == FORM_LAMBDA;
    for (int i = 0; !is_leaf && i < expr->operands.count; i++)
        grow(prediction, expr->operands.items[i], instruction ? &step->children : siblings);
    if (instruction || step->slice)
        VECTOR_PUSH(arena, siblings, step);
}

Steps chain_tree(const EngineModel *model, const Known *known, const Expr *expr)
{
    Steps roots = {0};
    grow(&(Prediction){known->unit->arena, model, known}, expr, &roots);
    return roots;
}

static bool combines(const Prediction *prediction, const Step *step)
{
    return !step->slice && engine_combines(prediction->model, step->instructions.items[0]);
}

static void mark_splits(const Prediction *prediction, const Step *parent)
{
    const Steps *children = &parent->children;
    int first = children->count;
    while (first > 0 && children->items[first - 1]->slice)
        first--;
    for (int i = first;
         first > 0 && combines(prediction, children->items[first - 1]) && i < children->count; i++)
        children->items[i]->splits = true;
}

static void minimize(const Prediction *prediction, Step *parent)
{
    Arena *arena = prediction->arena;
    Steps *children = &parent->children;
    for (int i = children->count - 1; i >= 0; i--) {
        Step *child = children->items[i];
        minimize(prediction, child);
        if (i < children->count - 1 || !combines(prediction, parent) ||
            !combines(prediction, child))
            continue;
        children->count--;
        for (int k = 0; k < child->instructions.count; k++)
            VECTOR_PUSH(arena, &parent->instructions, child->instructions.items[k]);
        for (int k = 0; k < child->children.count; k++)
            VECTOR_PUSH(arena, children, child->children.items[k]);
    }
    if (combines(prediction, parent))
        mark_splits(prediction, parent);
}

static void list_steps(Arena *arena, Step *step, Chain *chain)
{
    for (int i = 0; i < step->children.count; i++)
        list_steps(arena, step->children.items[i], chain);
    VECTOR_PUSH(arena, &chain->steps, step);
    chain->blocks += !step->slice;
}

Chain chain_predict(const EngineModel *model, const Known *known, const Expr *expr)
{
    Prediction prediction = {known->unit->arena, model, known};
    Chain chain = {.roots = chain_tree(model, known, expr)};
    for (int i = 0; i < chain.roots.count; i++) {
        minimize(&prediction, chain.roots.items[i]);
        list_steps(prediction.arena, chain.roots.items[i], &chain);
    }
    return chain;
}

const char *chain_describe_step(Arena *arena, const Step *step)
{
    if (step->slice)
        return expr_describe(arena, step->slice->operands.items[0]);
    GString *text = arena_string(arena);
    for (int i = 0; i < step->instructions.count; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "[", step->instructions.items[i]);
    return g_string_append_c(text, ']')->str;
}
