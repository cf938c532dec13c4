/* The checks for a model's overlaps. A few pairs are compared one by one. Many pointers, and the
 * rows of tables, are listed as pieces of memory and swept in the order of their addresses. */
#include "model/overlap/overlap.h"

#include "effects/speculation.h"
#include "il/build.h"
#include "model/needs.h"
#include "model/render.h"

#include <string.h>

enum { MOST_PAIRS = 16, MOST_ON_STACK = 256 };

/* An array in some pair. */
typedef struct {
    const Array *array;
    const Expr *corners[2]; /* unless it is scanned */
    const Expr *row;        /* of a table, in the corners */
    const Expr *low, *high; /* unless it is compared by its corners */
    int leader;             /* the first of those whose memory it is listed with */
    bool is_written;        /* of a leader: one of those is */
} Member;

typedef struct {
    NestModel *model;
    const Unit *unit;
    Arena *arena;
    Guard *guard;
    VECTOR(Member) members;
    StmtList probe;
} Checking;

void overlap_settle(NestModel *model)
{
    for (int i = 0; i < model->arrays.count; i++) {
        const Array *array = model->arrays.items[i];
        bool is_checked = false;
        for (int k = 0; k < model->overlaps.count; k++)
            is_checked |=
                model->overlaps.items[k].first == array || model->overlaps.items[k].second == array;
        if (is_checked && array->witness &&
            (array->is_table || !can_speculate(model->site.unit, array->base) ||
             array->bounds == BOUNDS_WHOLE))
            needs_reach(model, array->witness);
    }
}

/* Members of the same records lie among each other. */
static bool is_listed_with(const Member *a, const Member *b)
{
    return a->array->is_pointee == b->array->is_pointee &&
           a->array->is_table == b->array->is_table && expr_equal(a->array->base, b->array->base);
}

static int member_for(Checking *checking, const Array *array)
{
    for (int i = 0; i < checking->members.count; i++)
        if (checking->members.items[i].array == array)
            return i;
    Member member = {array, .leader = checking->members.count};
    for (int i = checking->members.count - 1; i >= 0; i--)
        if (is_listed_with(&checking->members.items[i], &member)) {
            member.leader = i;
            member.row = checking->members.items[i].row;
        }
    if (array->is_table && !member.row)
        member.row =
            build_variable(checking->arena, symbol_fresh(checking->arena, "row",
                                                         render_begin(checking->model).type));
    if (array->bounds != BOUNDS_SCANNED)
        overlap_corners(checking->model, array, member.row, member.corners);
    VECTOR_PUSH(checking->arena, &checking->members, member);
    checking->members.items[member.leader].is_written |= array->is_written;
    return checking->members.count - 1;
}

static const Stmt *on_overlap(Checking *checking)
{
    Arena *arena = checking->arena;
    if (!checking->guard->flag)
        checking->guard->flag = symbol_fresh(arena, "apart", &type_boolean);
    return build_assign(arena, build_variable(arena, checking->guard->flag),
                        build_boolean(arena, false));
}

static void note_apart(Checking *checking, ArrayPair pair)
{
    VECTOR_PUSH(checking->arena, &checking->guard->apart, pair.first->base);
    VECTOR_PUSH(checking->arena, &checking->guard->apart, pair.second->base);
}

static const Expr *no_address(Arena *arena, bool is_highest)
{
    const Expr *zero = build_integer(arena, 0);
    return is_highest
               ? build_unary(arena, OP_BIT_NOT, build_convert(arena, &overlap_address_type, zero))
               : zero;
}

/* Gives each scanned array two variables, and fills them. */
static void add_scan(Checking *checking)
{
    Arena *arena = checking->arena;
    Extents extents = {0};
    for (int i = 0; i < checking->members.count; i++) {
        Member *member = &checking->members.items[i];
        if (member->array->bounds != BOUNDS_SCANNED) {
            member->low = overlap_address(arena, member->corners[0], false);
            member->high = overlap_address(arena, member->corners[1], true);
            continue;
        }
        const Expr *base = expr_strip(member->array->base);
        const char *name =
            base->kind == EXPR_MEMBER &&
                    g_ascii_isalnum(base->as.member.name[strlen(base->as.member.name) - 1])
                ? base->as.member.name
            : expr_root(base) ? expr_root(base)->name
                              : "data";
        const Expr **bounds[] = {&member->low, &member->high};
        for (int k = 0; k < 2; k++) {
            const Symbol *bound = symbol_fresh(
                arena,
                g_strdelimit(arena_printf(arena, "%s_%s", name, k ? "high" : "low"), ":.", '_'),
                &overlap_address_type);
            VECTOR_PUSH(arena, &checking->probe,
                        build_declare(arena, bound, no_address(arena, !k)));
            *bounds[k] = build_variable(arena, bound);
        }
        VECTOR_PUSH(arena, &extents, (Extent){member->array, member->low, member->high});
    }
    const Stmt *scan = extents.count ? overlap_scan(checking->model, &extents) : NULL;
    if (extents.count)
        VECTOR_PUSH(arena, &checking->probe, scan ? scan : on_overlap(checking));
}

static void compare_pair(Checking *checking, ArrayPair pair)
{
    Arena *arena = checking->arena;
    const int first = member_for(checking, pair.first), second = member_for(checking, pair.second);
    const Member *a = &checking->members.items[first], *b = &checking->members.items[second];
    const Expr *overlaps = NULL;
    if (a->corners[0] && b->corners[0]) {
        Expr *disjoint = build_expr(
            arena, EXPR_INTRINSIC, &type_boolean,
            (const Expr *[]){a->corners[0], a->corners[1], b->corners[0], b->corners[1]}, 4);
        disjoint->as.intrinsic = INTRINSIC_DISJOINT;
        if (a->array->bounds == BOUNDS_BOX && b->array->bounds == BOUNDS_BOX) {
            VECTOR_PUSH(arena, &checking->guard->conditions, disjoint);
            return;
        }
        overlaps = build_unary(arena, OP_NOT, disjoint);
    } else {
        overlaps = build_and(arena, build_binary(arena, OP_LESS, a->low, b->high),
                             build_binary(arena, OP_LESS, b->low, a->high));
    }
    VECTOR_PUSH(arena, &checking->probe, build_if(arena, overlaps, on_overlap(checking), NULL));
    note_apart(checking, pair);
}

/* The piece of a member and of those that it leads. */
static StmtList list_piece(const Checking *checking, const Pieces *pieces, int leader,
                           const Expr *index)
{
    Arena *arena = checking->arena;
    const Expr *low = build_element(checking->unit, build_variable(arena, pieces->low), &index, 1);
    const Expr *high =
        build_element(checking->unit, build_variable(arena, pieces->high), &index, 1);
    StmtList items = {0};
    for (int i = leader; i < checking->members.count; i++) {
        const Member *member = &checking->members.items[i];
        if (member->leader != leader)
            continue;
        VECTOR_PUSH(arena, &items,
                    build_assign(arena, low,
                                 i == leader
                                     ? member->low
                                     : build_intrinsic(arena, INTRINSIC_MIN, low, member->low)));
        VECTOR_PUSH(arena, &items,
                    build_assign(arena, high,
                                 i == leader
                                     ? member->high
                                     : build_intrinsic(arena, INTRINSIC_MAX, high, member->high)));
    }
    return items;
}

static const Expr *outer_row(const Checking *checking, int leader, bool is_last)
{
    const Expr *row = NULL;
    for (int i = leader; i < checking->members.count; i++) {
        const Member *member = &checking->members.items[i];
        if (member->leader != leader)
            continue;
        const Expr *own = needs_corner(checking->model, member->array, is_last)[0];
        row = !row || expr_equal(row, own)
                  ? own
                  : build_intrinsic(checking->arena, is_last ? INTRINSIC_MAX : INTRINSIC_MIN, row,
                                    own);
    }
    return row;
}

/* Lists a leader's pieces from Pieces.count on, and counts them. */
static const Stmt *list_pieces(Checking *checking, Pieces *pieces, int leader)
{
    Arena *arena = checking->arena;
    const Member *member = &checking->members.items[leader];
    if (!member->row) {
        const StmtList items = list_piece(checking, pieces, leader, pieces->count);
        pieces->count = build_offset(arena, pieces->count, 1);
        return build_sequence(arena, items.items, items.count);
    }
    const Expr *first = outer_row(checking, leader, false);
    const Expr *end = build_offset(arena, outer_row(checking, leader, true), 1);
    const StmtList items =
        list_piece(checking, pieces, leader,
                   build_sum(arena, pieces->count, build_difference(arena, member->row, first)));
    pieces->count =
        build_sum(arena, pieces->count,
                  build_convert(arena, &type_long, build_difference(arena, end, first)));
    return build_loop(arena, member->row->as.symbol, first, end, build_integer(arena, 1),
                      build_scope(arena, items.items, items.count));
}

/* The rows of tables are too many for the stack. */
static const Stmt *with_storage(Checking *checking, const Pieces *pieces, const Stmt *work)
{
    Arena *arena = checking->arena;
    const Symbol *arrays[] = {pieces->low, pieces->high, pieces->order};
    Stmt *guard = build_stmt(arena, STMT_GUARD);
    StmtList items = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        ((Dimension *)arrays[i]->type->dimensions)->extent = pieces->count;
        VECTOR_PUSH(arena, &guard->as.guard.buffers, arrays[i]);
        VECTOR_PUSH(arena, &items, build_declare(arena, arrays[i], NULL));
    }
    VECTOR_PUSH(arena, &items, work);
    guard->as.guard.fast = work;
    guard->as.guard.fallback = on_overlap(checking);
    return pieces->count->kind == EXPR_INTEGER && pieces->count->as.integer <= MOST_ON_STACK
               ? build_sequence(arena, items.items, items.count)
               : guard;
}

static void sweep_all(Checking *checking)
{
    Arena *arena = checking->arena;
    const Expr *none = build_integer(arena, 0);
    Pieces pieces = {build_array(checking->unit, "low", &overlap_address_type, &none, 1),
                     build_array(checking->unit, "high", &overlap_address_type, &none, 1),
                     build_array(checking->unit, "order", &type_long, &none, 1), .count = none};
    StmtList work = {0};
    for (int is_read = 0; is_read < 2; is_read++) {
        pieces.written = is_read ? pieces.count : NULL;
        for (int i = 0; i < checking->members.count; i++)
            if (checking->members.items[i].leader == i &&
                checking->members.items[i].is_written != is_read)
                VECTOR_PUSH(arena, &work, list_pieces(checking, &pieces, i));
    }
    if (pieces.count->kind != EXPR_INTEGER) {
        const Symbol *count = symbol_fresh(arena, "pieces", &type_long);
        VECTOR_PUSH(arena, &checking->probe, build_declare(arena, count, pieces.count));
        pieces.count = build_variable(arena, count);
    }
    VECTOR_PUSH(arena, &work, overlap_sweep(checking->unit, &pieces, on_overlap(checking)));
    VECTOR_PUSH(arena, &checking->probe,
                with_storage(checking, &pieces, build_sequence(arena, work.items, work.count)));
    for (int i = 0; i < checking->model->overlaps.count; i++)
        note_apart(checking, checking->model->overlaps.items[i]);
}

void overlap_add_checks(NestModel *model, Guard *guard)
{
    const Unit *unit = model->site.unit;
    Checking checking = {model, unit, unit->arena, .guard = guard};
    bool sweeps = model->overlaps.count > MOST_PAIRS && unit->rules.has_pointers;
    for (int i = 0; i < model->overlaps.count && !model_refusal(model); i++) {
        const ArrayPair pair = model->overlaps.items[i];
        member_for(&checking, pair.first);
        member_for(&checking, pair.second);
        sweeps |= pair.first->is_table || pair.second->is_table;
    }
    if (model_refusal(model))
        return;
    add_scan(&checking);
    if (sweeps)
        sweep_all(&checking);
    for (int i = 0; i < model->overlaps.count && !sweeps; i++)
        compare_pair(&checking, model->overlaps.items[i]);
    if (checking.probe.count)
        guard->probe = build_scope(unit->arena, checking.probe.items, checking.probe.count);
}
