/* The words for a listing's parts. */
#include "report/loops/words.h"

#include "base/diag.h"

#include <inttypes.h>
#include <string.h>

const char *words_counter(const LoopFacts *loop)
{
    const Stmt *stmt = loop->site.stmt;
    return stmt->kind == STMT_LOOP ? stmt->as.loop.counter->name : NULL;
}

const char *words_kind(const Dependence *dependence)
{
    switch (dependence->kind) {
    case DEPENDENCE_FLOW:
        return "flow";
    case DEPENDENCE_ANTI:
        return "anti";
    case DEPENDENCE_OUTPUT:
        return "output";
    }
    UNREACHABLE();
}

const char *words_direction(Direction direction)
{
    static const char *const signs[] = {"*", "<", "=", "<=", ">", "<>", ">=", "*"};
    return signs[direction.may_be_later + 2 * direction.may_be_same + 4 * direction.may_be_earlier];
}

const char *words_vectors(const LoopFacts *loop, const Dependence *dependence)
{
    Arena *arena = loop->site.unit->arena;
    GString *directions = arena_string(arena), *distances = arena_string(arena);
    bool has_distance = false;
    for (int i = 0; i < dependence->directions.count; i++) {
        Direction direction = dependence->directions.items[i];
        const char *comma = i > 0 ? ", " : "";
        g_string_append_printf(directions, "%s%s", comma, words_direction(direction));
        if (direction.has_distance)
            g_string_append_printf(distances, "%s%" PRId64, comma, direction.distance);
        else
            g_string_append_printf(distances, "%s*", comma);
        has_distance |= direction.has_distance;
    }
    if (!has_distance)
        return arena_printf(arena, "direction (%s)", directions->str);
    return arena_printf(arena, "direction (%s), distance (%s)", directions->str, distances->str);
}

const char *words_access(const LoopFacts *loop, const Dependence *dependence, const Expr *access)
{
    return expr_describe(loop->site.unit->arena, access ? access : dependence->variable);
}

int words_access_line(const Stmt *stmt, const Expr *access)
{
    return span_line(access && span_contains(stmt->span, access->span) ? access->span : stmt->span);
}

/* The array that an element belongs to. */
static const char *array_name(Arena *arena, const Expr *element)
{
    const Expr *expr = expr_strip(element);
    while (expr->kind == EXPR_ELEMENT)
        expr = expr_strip(expr->operands.items[0]);
    return expr_describe(arena, expr);
}

static const char *apart(Arena *arena, const Expr *one, const Expr *other)
{
    const char *first = array_name(arena, one), *second = array_name(arena, other);
    if (strcmp(first, second) == 0)
        return arena_printf(arena, "the rows of %s do not overlap", first);
    bool is_ordered = strcmp(first, second) < 0;
    return arena_printf(arena, "%s and %s do not overlap", is_ordered ? first : second,
                        is_ordered ? second : first);
}

static void add_once(Arena *arena, StringList *list, const char *text)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return;
    VECTOR_PUSH(arena, list, text);
}

static void add_condition(Arena *arena, StringList *list, const Expr *condition)
{
    const Expr *const *parts = condition->operands.items;
    if (condition->kind == EXPR_BINARY && condition->as.op == OP_AND) {
        add_condition(arena, list, parts[0]);
        add_condition(arena, list, parts[1]);
    } else if (condition->kind == EXPR_INTRINSIC && condition->as.intrinsic == INTRINSIC_DISJOINT) {
        add_once(arena, list, apart(arena, parts[0], parts[2]));
    } else {
        add_once(arena, list, expr_describe(arena, condition));
    }
}

StringList words_conditions(const LoopFacts *loop)
{
    Arena *arena = loop->site.unit->arena;
    const Guard *needs =
        loop->parallelism.refusal ? &loop->dependences.needs : &loop->parallelism.needs;
    StringList list = {0};
    for (int i = 0; i < needs->conditions.count; i++)
        add_condition(arena, &list, needs->conditions.items[i]);
    for (int i = 0; i + 1 < needs->apart.count; i += 2)
        add_once(arena, &list, apart(arena, needs->apart.items[i], needs->apart.items[i + 1]));
    return list;
}

const char *words_remedy(const LoopFacts *loop, const Remedy *remedy)
{
    Arena *arena = loop->site.unit->arena;
    if (g_str_has_prefix(remedy->name, "pure("))
        return arena_printf(arena,
                            "if the routine keeps no state and writes nothing, stating the fact %s "
                            "gives a parallel loop here",
                            remedy->name);
    const char *prefix = remedy->name[0] == '-' ? "" : "--passes ";
    if (remedy->loops == 1)
        return arena_printf(arena, "%s%s gives a parallel loop here", prefix, remedy->name);
    return arena_printf(arena, "%s%s gives %d loops here, %d of them parallel", prefix,
                        remedy->name, remedy->loops, remedy->parallel);
}
