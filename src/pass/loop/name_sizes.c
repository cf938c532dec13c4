/* name-sizes: gives the sizes of tiles names, for whoever reads the code.
 *
 *     for (i_tile = 0; ...; i_tile += 32)          const int i_tile_size = 32;
 *         for (...; i <= i_tile + 31; ...)    ->   for (i_tile = 0; ...; i_tile += i_tile_size)
 *                                                      for (...; i <= i_tile + i_tile_size - 1;
 * ...)
 *
 * Every expression keeps its value. The bounds were computed for that one size, as a comment in
 * the output says. Passes that generate loops write numbers again, so this one goes last. */
#include "il/build.h"
#include "rewrite/pass.h"

/* A literal counts as a multiple of the size if it is off by at most this part of it. */
enum { TOLERANCE = 4 };

typedef struct {
    const Symbol *counter, *name;
    int64_t size;
} Tile;

typedef struct {
    Arena *arena;
    VECTOR(Tile) tiles;
    SymbolList names;
} Namer;

static bool find_tile(const Stmt *stmt, void *context)
{
    Namer *namer = context;
    const Loop *loop = &stmt->as.loop;
    if (stmt->kind == STMT_LOOP && stmt->text == TEXT_GENERATED && loop->counter->is_generated &&
        loop->step->kind == EXPR_INTEGER &&
        (g_str_has_suffix(loop->counter->name, "_tile") ||
         g_str_has_suffix(loop->counter->name, "_block")))
        VECTOR_PUSH(namer->arena, &namer->tiles,
                    (Tile){.counter = loop->counter, .size = loop->step->as.integer});
    return true;
}

/* Tiles share a name if they are all of one size, or else if their counters and sizes are alike. */
static void choose_names(Namer *namer)
{
    Tile *tiles = namer->tiles.items;
    bool is_uniform = namer->tiles.count > 1;
    for (int i = 1; i < namer->tiles.count; i++)
        is_uniform &= tiles[i].size == tiles[0].size;
    for (int i = 0; i < namer->tiles.count; i++) {
        const char *name =
            arena_printf(namer->arena, "%s_size", is_uniform ? "tile" : tiles[i].counter->name);
        for (int k = 0; k < i; k++)
            if (tiles[k].size == tiles[i].size && g_str_equal(tiles[k].name->name, name))
                tiles[i].name = tiles[k].name;
        if (!tiles[i].name)
            tiles[i].name =
                symbol_constant(namer->arena, name, build_integer(namer->arena, tiles[i].size));
        symbol_list_add(namer->arena, &namer->names, tiles[i].name);
    }
}

static bool is_operation(const Expr *expr, Operator op)
{
    return expr->kind == EXPR_BINARY && expr->as.op == op;
}

/* How many times a sum adds the counter. */
static int64_t times_added(const Expr *sum, const Symbol *counter)
{
    const Expr *const *operands = sum->operands.items;
    if (is_operation(sum, OP_ADD))
        return times_added(operands[0], counter) + times_added(operands[1], counter);
    if (is_operation(sum, OP_SUBTRACT))
        return times_added(operands[0], counter) - times_added(operands[1], counter);
    if (is_operation(sum, OP_MULTIPLY) && operands[0]->kind == EXPR_INTEGER)
        return expr_variable(operands[1]) == counter ? operands[0]->as.integer : 0;
    return expr_variable(sum) == counter;
}

/* i_tile + 31 becomes i_tile + i_tile_size - 1. */
static const Expr *name_offset(const Expr *expr, void *context)
{
    Namer *namer = context;
    Arena *arena = namer->arena;
    if (expr->is_verbatim || !is_operation(expr, OP_ADD) ||
        expr->operands.items[1]->kind != EXPR_INTEGER ||
        !type_equal(expr->operands.items[1]->type, &type_int))
        return NULL;
    const Expr *sum = expr->operands.items[0];
    const int64_t offset = expr->operands.items[1]->as.integer;
    for (int i = 0; i < namer->tiles.count; i++) {
        const Tile *tile = &namer->tiles.items[i];
        const int64_t times = times_added(sum, tile->counter);
        if (times <= 0 || times > offset ||
            TOLERANCE * ABS(offset - times * tile->size) > times * tile->size)
            continue;
        const Expr *size =
            build_product(arena, build_integer(arena, times), build_variable(arena, tile->name));
        return build_offset(
            arena, build_binary(arena, OP_ADD, expr_map(arena, sum, name_offset, namer), size),
            offset - times * tile->size);
    }
    return NULL;
}

static const Stmt *name_in(Namer *namer, const Stmt *stmt)
{
    Arena *arena = namer->arena;
    const Stmt *result = stmt;
    for (int i = 0; i < stmt_child_count(stmt); i++)
        result = stmt_with_child(arena, result, i, name_in(namer, stmt_child(stmt, i)));
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        result = stmt_with_expr(arena, result, i,
                                expr_map(arena, stmt_expr(stmt, i), name_offset, namer));
    for (int i = 0; stmt->kind == STMT_LOOP && i < namer->tiles.count; i++) {
        const Tile *tile = &namer->tiles.items[i];
        const Expr *step = stmt->as.loop.step;
        if (tile->counter == stmt->as.loop.counter && step->kind == EXPR_INTEGER &&
            step->as.integer == tile->size) {
            Stmt *loop = stmt_copy(arena, result);
            loop->as.loop.step = build_variable(arena, tile->name);
            return loop;
        }
    }
    return result;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context, (void)args;
    Namer namer = {.arena = site->unit->arena};
    stmt_walk(site->stmt, find_tile, &namer);
    if (namer.tiles.count == 0)
        return pass_refuse(site, site->stmt->span, "not-applicable",
                           "there is no loop over tiles whose size is a bare number");
    choose_names(&namer);
    StmtList items = {0};
    for (int i = 0; i < namer.names.count; i++) {
        Stmt *declaration = build_declare(namer.arena, namer.names.items[i], NULL);
        if (i == 0)
            declaration->note = "the bounds below hold for these sizes only; for others, apply "
                                "the recipe again";
        VECTOR_PUSH(namer.arena, &items, declaration);
    }
    VECTOR_PUSH(namer.arena, &items, name_in(&namer, site->stmt));
    Verdict verdict = pass_accept(site, build_sequence(namer.arena, items.items, items.count),
                                  "named the tile sizes");
    verdict.is_respelling = true;
    return verdict;
}

const Pass pass_name_sizes = {
    .name = "name-sizes",
    .summary = "give the sizes of tiles names, as a last step",
    .reach = REACH_OUTERMOST,
    .before =
        "for (i_tile = 0; i_tile < n; i_tile += 32)\n    for (i = i_tile; i < min(n, i_tile + "
        "32); i++)\n        a[i] = 0;",
    .after = "enum { i_tile_size = 32 };\nfor (i_tile = 0; i_tile < n; i_tile += i_tile_size)\n    "
             "for (i = i_tile; i < min(n, i_tile + i_tile_size); i++)\n        a[i] = 0;",
    .propose = propose,
};
