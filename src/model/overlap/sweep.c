/* Tests many pieces of memory at once: sorted by their starts, each must start after the written
 * ones before it have ended, and a written one after all of them. Shell's sort takes about
 * n^1.25 steps, and n log n for pieces that are in order. */
#include "model/overlap/overlap.h"

#include "il/build.h"

static const Expr *at(const Unit *unit, const Symbol *array, const Expr *index)
{
    return build_element(unit, build_variable(unit->arena, array), &index, 1);
}

static const Expr *fresh(Arena *arena, const char *name, const Type *type)
{
    return build_variable(arena, symbol_fresh(arena, name, type));
}

static const Stmt *counted(Arena *arena, const Expr *counter, const Expr *first, const Expr *end,
                           const Stmt *body)
{
    return build_loop(arena, counter->as.symbol, first, end, build_integer(arena, 1), body);
}

static const Stmt *repeated(Arena *arena, const Stmt *start, const Expr *condition,
                            const Stmt *next, const Stmt *body)
{
    Stmt *loop = build_stmt(arena, STMT_WHILE);
    loop->as.repeat = (While){start, body, next, .condition = condition};
    return loop;
}

#define SCOPE(arena, ...)                                                                          \
    build_scope((arena), (const Stmt *[]){__VA_ARGS__},                                            \
                sizeof((const Stmt *[]){__VA_ARGS__}) / sizeof(const Stmt *))

/* Moves order[k] back among those that lie multiples of the gap before it. */
static const Stmt *insert(const Unit *unit, const Pieces *pieces, const Expr *k, const Expr *gap)
{
    Arena *arena = unit->arena;
    const Expr *piece = fresh(arena, "piece", &type_long), *slot = fresh(arena, "slot", &type_long);
    const Expr *before = at(unit, pieces->order, build_difference(arena, slot, gap));
    const Expr *is_early = build_and(arena, build_binary(arena, OP_GREATER_EQUAL, slot, gap),
                                     build_binary(arena, OP_GREATER, at(unit, pieces->low, before),
                                                  at(unit, pieces->low, piece)));
    Stmt *back = build_assign(arena, slot, gap);
    back->as.assign.op = OP_SUBTRACT;
    return SCOPE(arena, build_declare(arena, piece->as.symbol, at(unit, pieces->order, k)),
                 build_declare(arena, slot->as.symbol, k),
                 repeated(arena, NULL, is_early, back,
                          build_assign(arena, at(unit, pieces->order, slot), before)),
                 build_assign(arena, at(unit, pieces->order, slot), piece));
}

static const Stmt *sort(const Unit *unit, const Pieces *pieces)
{
    Arena *arena = unit->arena;
    const Expr *k = fresh(arena, "k", &type_long), *gap = fresh(arena, "gap", &type_long);
    const Expr *zero = build_integer(arena, 0);
    const Expr *third = build_binary(arena, OP_DIVIDE, gap, build_integer(arena, 3));
    const Stmt *round = SCOPE(arena, build_assign(arena, gap, build_offset(arena, third, 1)),
                              counted(arena, k, gap, pieces->count, insert(unit, pieces, k, gap)));
    return build_sequence(
        arena,
        (const Stmt *[]){counted(arena, k, zero, pieces->count,
                                 build_assign(arena, at(unit, pieces->order, k), k)),
                         build_declare(arena, gap->as.symbol, pieces->count),
                         repeated(arena, NULL,
                                  build_binary(arena, OP_GREATER, gap, build_integer(arena, 1)),
                                  NULL, round)},
        3);
}

const Stmt *overlap_sweep(const Unit *unit, const Pieces *pieces, const Stmt *on_overlap)
{
    Arena *arena = unit->arena;
    const Expr *k = fresh(arena, "k", &type_long), *piece = fresh(arena, "piece", &type_long);
    const Expr *end = fresh(arena, "end", &overlap_address_type),
               *written_end = fresh(arena, "written_end", &overlap_address_type);
    const Expr *is_written = build_binary(arena, OP_LESS, piece, pieces->written);
    const Expr *high = at(unit, pieces->high, piece), *zero = build_integer(arena, 0);
    const Expr *overlaps = build_binary(arena, OP_LESS, at(unit, pieces->low, piece),
                                        build_conditional(arena, is_written, end, written_end));
    const Stmt *visit =
        SCOPE(arena, build_declare(arena, piece->as.symbol, at(unit, pieces->order, k)),
              build_if(arena, overlaps, on_overlap, NULL),
              build_assign(arena, end, build_intrinsic(arena, INTRINSIC_MAX, end, high)),
              build_if(arena, is_written,
                       build_assign(arena, written_end,
                                    build_intrinsic(arena, INTRINSIC_MAX, written_end, high)),
                       NULL));
    Stmt *sweep = build_sequence(
        arena,
        (const Stmt *[]){sort(unit, pieces), build_declare(arena, end->as.symbol, zero),
                         build_declare(arena, written_end->as.symbol, zero),
                         counted(arena, k, zero, pieces->count, visit)},
        4);
    sweep->note = "Sort the pieces by address. None may overlap one that is written.";
    return sweep;
}
