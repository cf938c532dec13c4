/* What passes into and out of a nest: the variables that it names and the memory behind them. */
#include "tune/replay/interface.h"

#include "effects/effects.h"
#include "effects/liveness.h"
#include "il/build.h"
#include "lang/directives.h"
#include "lang/fortran/fortran.h"
#include "probe/probe.h"

#include <string.h>

typedef struct {
    const Site *site;
    Interface *interface;
    SymbolList seen;
} Collector;

int interface_type_flags(const Unit *unit, const Type *type)
{
    const int part = type->kind == TYPE_COMPLEX ? type->size / 2 : type->size;
    const int quad = part == 16 && unit->language == &language_fortran ? DATA_QUAD : 0;
    if (type->kind == TYPE_POINTER)
        return DATA_POINTER;
    if (type->kind == TYPE_COMPLEX)
        return DATA_COMPLEX | quad;
    return type->kind == TYPE_REAL ? DATA_REAL | quad : 0;
}

const Type *interface_element(const Piece *piece)
{
    return piece->is_table ? piece->first->type->element : piece->first->type;
}

static bool is_written(const Footprint *footprint, const Expr *place)
{
    for (int i = 0; i < footprint->pieces.count; i++)
        if (footprint->pieces.items[i].is_written &&
            expr_equal(footprint->pieces.items[i].first, place))
            return true;
    return false;
}

static int variable_flags(const Collector *collector, const Symbol *symbol, const Expr *value)
{
    const Type *type = symbol->type;
    if (!type_is_scalar(type) || (symbol->is_indirect && collector->site->unit->rules.has_pointers))
        return DATA_OBJECT;
    return interface_type_flags(collector->site->unit, type) |
           (is_written(&collector->interface->footprint, value) ? DATA_WRITTEN : 0);
}

static bool collect_expr(const Expr *expr, void *context);

static void collect_type(Collector *collector, const Type *type)
{
    for (; type; type = type->element)
        for (int i = 0; type->kind == TYPE_ARRAY && type->dimensions && i < type->rank; i++) {
            if (type->dimensions[i].lower)
                expr_walk(type->dimensions[i].lower, collect_expr, collector);
            if (type->dimensions[i].extent)
                expr_walk(type->dimensions[i].extent, collect_expr, collector);
        }
}

/* The replay sees the file's own constants as the nest does. */
static bool is_file_constant(const Site *site, const Symbol *symbol)
{
    return symbol->kind == SYMBOL_GLOBAL && symbol->type->is_const && symbol->value &&
           type_is_arithmetic(symbol->type) && !span_contains(site->routine->span, symbol->span);
}

static const Expr *name_bound(const Collector *collector, const Expr *array, const Type *type,
                              int dimension, bool is_lower)
{
    const Unit *unit = collector->site->unit;
    Arena *arena = unit->arena;
    const Dimension *own = &type->dimensions[dimension];
    const Expr *value = probe_bound(unit, array, type, dimension, is_lower);
    if (!value)
        return is_lower ? own->lower : own->extent;
    const char *name = arena_printf(arena, "whet_bound_%d", collector->interface->variables.count);
    const Symbol *symbol = symbol_fresh(arena, name, &type_long);
    VECTOR_PUSH(arena, &collector->interface->variables, (Variable){symbol, value, &type_long, 0});
    return build_variable(arena, symbol);
}

/* The type of `place`, with a variable for each bound that only the running program knows. */
static const Type *shaped_type(const Collector *collector, const Expr *place, const Type *type)
{
    Arena *arena = collector->site->unit->arena;
    if (type->kind == TYPE_POINTER) {
        Type *pointer = arena_copy(arena, type, sizeof *type);
        pointer->element =
            shaped_type(collector, build_unary(arena, OP_DEREFERENCE, place), type->element);
        return pointer;
    }
    if (type->kind != TYPE_ARRAY)
        return type;
    Dimension *dimensions = ARENA_ARRAY(arena, Dimension, type->rank);
    for (int i = 0; i < type->rank; i++) {
        dimensions[i].lower = name_bound(collector, place, type, i, true);
        dimensions[i].extent = name_bound(collector, place, type, i, false);
    }
    return type_array(arena, type->element, dimensions, type->rank);
}

static void add_variable(const Collector *collector, const Symbol *symbol, const Expr *value)
{
    Variable variable = {symbol, value, shaped_type(collector, value, symbol->type),
                         variable_flags(collector, symbol, value)};
    VECTOR_PUSH(collector->site->unit->arena, &collector->interface->variables, variable);
}

static const Variable *find_variable(const Interface *interface, const Expr *value)
{
    for (int i = 0; i < interface->variables.count; i++)
        if (expr_equal(interface->variables.items[i].value, value))
            return &interface->variables.items[i];
    return NULL;
}

/* Without pointers to follow, what a record holds cannot be reached from a copy of it. So a
 * component such as grid%size%rows is a variable of its own. Returns whether the expression is one.
 */
static bool collect_component(const Collector *collector, const Expr *expr)
{
    const Site *site = collector->site;
    Arena *arena = site->unit->arena;
    const Expr *root = expr;
    while (root->kind == EXPR_MEMBER)
        root = root->operands.items[0];
    if (site->unit->rules.has_pointers || root == expr || root->kind != EXPR_VARIABLE ||
        root->type->rank > 0)
        return false;
    const char *name = arena_printf(arena, "whet_part_%d", collector->interface->variables.count);
    if (!find_variable(collector->interface, expr))
        add_variable(collector, symbol_fresh(arena, name, expr->type), expr);
    return true;
}

static void collect_symbol(Collector *collector, const Symbol *symbol)
{
    const Site *site = collector->site;
    Arena *arena = site->unit->arena;
    if (symbol->kind == SYMBOL_CONSTANT || symbol->kind == SYMBOL_ROUTINE ||
        is_file_constant(site, symbol) || symbol_list_has(&collector->seen, symbol))
        return;
    VECTOR_PUSH(arena, &collector->seen, symbol);
    collect_type(collector, symbol->type);
    if (!stmt_declares(site->stmt, symbol))
        add_variable(collector, symbol, build_variable(arena, symbol));
}

static bool collect_expr(const Expr *expr, void *context)
{
    if (expr->kind == EXPR_VARIABLE)
        collect_symbol(context, expr->as.symbol);
    return !collect_component(context, expr);
}

static bool collect_stmt(const Stmt *stmt, void *context)
{
    if (stmt->kind == STMT_LOOP)
        collect_symbol(context, stmt->as.loop.counter);
    if (stmt->kind == STMT_DECLARE)
        collect_type(context, stmt->as.declare.symbol->type);
    return true;
}

bool interface_holds(const Interface *interface, const Piece *piece)
{
    const Variable *variable = find_variable(interface, piece->first);
    return variable ? !(variable->flags & DATA_OBJECT) : expr_variable(piece->first) != NULL;
}

static const char *variable_problem(Arena *arena, const Variable *variable)
{
    const Symbol *symbol = variable->symbol;
    bool is_value = !(variable->flags & (DATA_OBJECT | DATA_POINTER));
    if (symbol->may_be_absent)
        return arena_printf(arena, "'%s' may be absent", symbol->name);
    if (symbol->type->kind == TYPE_UNKNOWN ||
        (is_value && (symbol->type->size <= 0 || symbol->type->size > SLOT_BYTES)))
        return arena_printf(arena, "the size of '%s' is not known", symbol->name);
    if ((variable->flags & DATA_POINTER) && (variable->flags & DATA_WRITTEN))
        return arena_printf(arena, "it changes the pointer '%s'", symbol->name);
    return NULL;
}

static const char *piece_problem(Arena *arena, const Piece *piece)
{
    const Type *element = interface_element(piece);
    if (!element || element->size <= 0)
        return arena_printf(arena, "the size of '%s' is not known",
                            expr_describe(arena, piece->base));
    if (piece->is_written && element->kind == TYPE_POINTER)
        return arena_printf(arena, "it stores pointers in '%s'", expr_describe(arena, piece->base));
    return NULL;
}

static const char *find_problem(Arena *arena, const Interface *interface)
{
    const char *problem = NULL;
    if (interface->variables.count > CAPTURE_MAX_SLOTS)
        return arena_printf(arena, "it names more than %d variables", CAPTURE_MAX_SLOTS);
    for (int i = 0; i < interface->variables.count && !problem; i++)
        problem = variable_problem(arena, &interface->variables.items[i]);
    for (int i = 0; i < interface->footprint.pieces.count && !problem; i++)
        if (!interface_holds(interface, &interface->footprint.pieces.items[i]))
            problem = piece_problem(arena, &interface->footprint.pieces.items[i]);
    return problem;
}

/* Directives keep a nest from being reordered, but they do not change what it touches. */
static Site undirected(const Site *site)
{
    Arena *arena = site->unit->arena;
    Site copy = unit_find_handle(unit_fork(arena, site->unit), site->stmt->handle);
    return unit_replace(&copy, directives_strip(arena, copy.stmt));
}

/* Liveness as the pass `partition` sees it, which gives a thread temporaries of its own. */
static Site for_liveness(const Site *plain)
{
    const Site opened = directives_opened(plain, true);
    return opened.stmt ? opened : *plain;
}

static void forget_temporaries(const Site *serial, Footprint *footprint)
{
    for (int i = 0; i < footprint->pieces.count; i++) {
        Piece *piece = &footprint->pieces.items[i];
        const Symbol *scalar = expr_variable(piece->first);
        piece->is_written &= !scalar || liveness_after(serial, scalar);
    }
}

/* The first or the last element of an array; NULL if its bounds cannot be named. */
static const Expr *corner(const Unit *unit, const Expr *array, bool is_last)
{
    Arena *arena = unit->arena;
    const Type *type = array->type;
    const Expr **subscripts = ARENA_ARRAY(arena, const Expr *, type->rank);
    for (int i = 0; i < type->rank; i++) {
        const Expr *lower = probe_bound(unit, array, type, i, true);
        const Expr *extent = probe_bound(unit, array, type, i, false);
        lower = lower ? lower : type->dimensions[i].lower;
        lower = lower ? lower : build_integer(arena, 0);
        extent = extent ? extent : type->dimensions[i].extent;
        if (!extent)
            return NULL;
        subscripts[unit->rules.column_major ? type->rank - 1 - i : i] =
            is_last ? build_offset(arena, build_sum(arena, lower, extent), -1) : lower;
    }
    return build_element(unit, array, subscripts, type->rank);
}

/* A record may reach further memory, which its own bytes do not show. */
static bool holds_scalars(const Piece *piece)
{
    const Type *element = piece->first ? interface_element(piece) : NULL;
    return element && type_is_scalar(element) && element->size > 0;
}

static Piece whole_variable(const Unit *unit, const Symbol *symbol)
{
    const bool is_array = symbol->type->kind == TYPE_ARRAY;
    const Expr *whole = build_variable(unit->arena, symbol);
    return (Piece){.base = whole,
                   .first = is_array ? corner(unit, whole, false) : whole,
                   .last = is_array ? corner(unit, whole, true) : whole};
}

/* A rewrite need not leave the last values of such a variable. */
static bool is_scratch(const Site *site, const Symbol *symbol)
{
    const bool is_private_array = symbol->type->kind == TYPE_ARRAY &&
                                  symbol->kind == SYMBOL_LOCAL && !symbol->is_seen_after &&
                                  !symbol->is_indirect && !symbol->overlay &&
                                  !site_mentions_beside(site, symbol);
    return is_private_array || !liveness_after(site, symbol);
}

static Written whole_variables(const Site *site, const Effects *effects)
{
    Written written = {.is_partial = effects->written_places.count || effects->touching_call ||
                                     effects->unknown_call || effects->opaque};
    for (int i = 0; i < effects->writes.count; i++) {
        const Symbol *symbol = effects->writes.items[i];
        if (stmt_declares(site->stmt, symbol) || is_scratch(site, symbol))
            continue;
        Piece piece = whole_variable(site->unit, symbol);
        piece.is_written = true;
        if (holds_scalars(&piece) && !symbol->may_be_absent)
            VECTOR_PUSH(site->unit->arena, &written.footprint.pieces, piece);
        else
            written.is_partial = true;
    }
    return written;
}

/* C keeps its local scalars on the stack, where they are not compared anyway. */
static void add_scratch(const Site *site, const Effects *effects, Written *written)
{
    const Unit *unit = site->unit;
    for (int i = 0; i < effects->writes.count; i++) {
        const Symbol *symbol = effects->writes.items[i];
        const bool is_on_stack = unit->rules.has_pointers && symbol->kind != SYMBOL_GLOBAL &&
                                 symbol->type->kind != TYPE_ARRAY;
        if (is_on_stack || symbol->may_be_absent || stmt_declares(site->stmt, symbol) ||
            !is_scratch(site, symbol))
            continue;
        const Piece piece = whole_variable(unit, symbol);
        if (piece.first && piece.first->type->size > 0)
            VECTOR_PUSH(unit->arena, &written->scratch, piece);
        for (int k = 0; k < written->footprint.pieces.count; k++)
            if (expr_variable(written->footprint.pieces.items[k].base) == symbol)
                written->footprint.pieces.items[k].is_written = false;
    }
}

/* A Fortran compiler makes large local arrays static, a callee's and a variant's too. */
Written interface_written(Analysis *analysis, const Site *site)
{
    const Effects effects = effects_of_stmt(site->unit, site->stmt);
    Site plain = undirected(site);
    const Site serial = for_liveness(&plain);
    Footprint footprint = footprint_of_writes(analysis, &plain);
    forget_temporaries(&serial, &footprint);
    bool is_known = !footprint.refusal;
    for (int i = 0; i < footprint.pieces.count; i++)
        is_known &= holds_scalars(&footprint.pieces.items[i]);
    Written written =
        is_known ? (Written){.footprint = footprint} : whole_variables(&serial, &effects);
    add_scratch(&serial, &effects, &written);
    written.has_own_statics = !site->unit->rules.has_pointers;
    return written;
}

Interface interface_of(Analysis *analysis, const Site *site)
{
    Site plain = undirected(site);
    Interface interface = {.footprint = footprint_of(analysis, &plain)};
    if (interface.footprint.refusal)
        return (Interface){.problem = interface.footprint.refusal->message};
    const Site serial = for_liveness(&plain);
    forget_temporaries(&serial, &interface.footprint);
    Collector collector = {.site = site, .interface = &interface};
    stmt_walk_exprs(site->stmt, collect_expr, &collector);
    stmt_walk(site->stmt, collect_stmt, &collector);
    interface.problem = find_problem(site->unit->arena, &interface);
    return interface;
}

int64_t interface_slot_integer(const Slot *slot)
{
    union {
        int8_t byte;
        int16_t half;
        int32_t word;
        int64_t wide;
    } value;
    memcpy(&value, slot->value, sizeof value);
    if (slot->size <= (int64_t)sizeof value.half)
        return slot->size == sizeof value.half ? value.half : value.byte;
    return slot->size == sizeof value.word ? value.word : value.wide;
}
