/* What a call does: the callee's summary, with the arguments in its parameters' places. */
#include "effects/library.h"
#include "effects/stated.h"
#include "effects/summary.h"
#include "il/build.h"

enum { MOST_ARGUMENTS = 64 };

const Symbol summary_any_index = {.name = "...", .kind = SYMBOL_LOCAL, .type = &type_long};

/* One touch on its way from the callee's terms to the caller's. */
typedef struct {
    const Unit *unit;
    Arena *arena;
    const Summary *summary;
    const Expr *call;
    enum { MAP_EXACT, MAP_WHOLE, MAP_UNKNOWN, MAP_NOTHING } outcome;
    const Expr *whole; /* with MAP_WHOLE: the argument, some of whose array is touched */
} Mapping;

static const Expr *any_index(Arena *arena)
{
    return build_variable(arena, &summary_any_index);
}

static bool is_literal(const Expr *expr, int64_t *value)
{
    return expr && expr_constant(expr, value);
}

static bool is_zero(const Expr *index)
{
    int64_t value = 0;
    return is_literal(index, &value) && value == 0;
}

static bool is_operator(const Expr *expr, Operator op)
{
    return (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY) && expr->as.op == op;
}

static const Type *cell_type(const Type *type)
{
    return type->kind == TYPE_ARRAY ? type->element : type;
}

const Expr *call_add_indices(Arena *arena, const Expr *a, const Expr *b)
{
    if (expr_mentions(a, &summary_any_index) || expr_mentions(b, &summary_any_index))
        return any_index(arena);
    if (is_zero(a) || is_zero(b))
        return is_zero(a) ? b : a;
    const Type *type = type_equal(a->type, b->type) && !a->type->is_unsigned ? a->type : &type_long;
    return build_sum(arena, build_convert(arena, type, a), build_convert(arena, type, b));
}

/* A copy of an element whose subscripts can be changed. */
static Expr *copy_element(Arena *arena, const Expr *element)
{
    return build_expr(arena, EXPR_ELEMENT, element->type, element->operands.items,
                      element->operands.count);
}

const Expr *call_element(Arena *arena, const Expr *pointer, const Expr *index, const Type *type)
{
    const Expr *bare = expr_strip(pointer), *const *operands = bare->operands.items;
    if (is_operator(bare, OP_ADD) && operands[1]->type->kind == TYPE_INTEGER)
        return call_element(arena, operands[0], call_add_indices(arena, operands[1], index), type);
    const Expr *target = is_operator(bare, OP_ADDRESS) ? expr_strip(operands[0]) : NULL;
    if (target &&
        (is_zero(index) || (target->kind == EXPR_VARIABLE && !target->as.symbol->is_indirect)))
        return target;
    if (target && target->kind == EXPR_ELEMENT && target->operands.count == 2)
        return call_element(arena, target->operands.items[0],
                            call_add_indices(arena, target->operands.items[1], index), type);
    return build_expr(arena, EXPR_ELEMENT, type, (const Expr *[]){pointer, index}, 2);
}

static int position_of(const Mapping *mapping, const Symbol *symbol)
{
    for (int i = 0; i < mapping->summary->parameters.count; i++)
        if (mapping->summary->parameters.items[i] == symbol)
            return i + 1;
    return 0;
}

/* The argument for a parameter; NULL if it is left out, and for any other symbol. */
static const Expr *argument_for(const Mapping *mapping, const Symbol *symbol)
{
    const int position = position_of(mapping, symbol);
    const ExprList *operands = &mapping->call->operands;
    return position && position < operands->count ? operands->items[position] : NULL;
}

static const Expr *put_value(const Expr *expr, void *context)
{
    const Mapping *mapping = context;
    if (expr->kind != EXPR_VARIABLE || !position_of(mapping, expr->as.symbol))
        return NULL;
    const Expr *argument = argument_for(mapping, expr->as.symbol);
    /* By reference, nothing converts an argument of another type. */
    const bool fits =
        argument && argument->type->kind == TYPE_INTEGER &&
        (!mapping->unit->rules.arguments_by_reference || type_equal(argument->type, expr->type));
    return fits ? build_convert(mapping->arena, expr->type, argument) : any_index(mapping->arena);
}

static const Expr *map_index(Mapping *mapping, const Expr *index)
{
    index = expr_map(mapping->arena, index, put_value, mapping);
    return expr_mentions(index, &summary_any_index) ? any_index(mapping->arena) : index;
}

static bool is_lvalue(const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->as.symbol->kind != SYMBOL_CONSTANT && expr->as.symbol->kind != SYMBOL_ROUTINE;
    return expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER ||
           is_operator(expr, OP_DEREFERENCE);
}

static const Expr *give_up(Mapping *mapping, int outcome, const Expr *whole)
{
    if (mapping->outcome == MAP_EXACT) {
        mapping->outcome = outcome;
        mapping->whole = whole;
    }
    return NULL;
}

/* The variable, element or member that is passed for a parameter by reference. */
static const Expr *passed_place(Mapping *mapping, const Symbol *parameter)
{
    const Expr *argument = argument_for(mapping, parameter);
    if (!argument)
        return give_up(mapping, parameter->may_be_absent ? MAP_NOTHING : MAP_UNKNOWN, NULL);
    const Expr *place = expr_strip(argument);
    /* A temporary, unless C++ finds a reference in it. */
    if (!is_lvalue(place) ||
        (mapping->unit->rules.arguments_by_reference && argument->kind == EXPR_PAREN)) {
        const bool is_number = type_is_arithmetic(cell_type(place->type)) &&
                               (mapping->unit->rules.arguments_by_reference ||
                                (place->kind == EXPR_BINARY && place->as.op != OP_COMMA) ||
                                place->kind == EXPR_INTEGER || place->kind == EXPR_LITERAL);
        return give_up(mapping, is_number ? MAP_NOTHING : MAP_UNKNOWN, NULL);
    }
    const Type *own = cell_type(parameter->type);
    if (!type_equal(own, cell_type(place->type)) || own->kind == TYPE_TEXT)
        return give_up(mapping, MAP_WHOLE, place);
    return place;
}

static bool is_steady(const Mapping *mapping, const Expr *bound)
{
    /* Without pointers, the reader has dropped the bounds that may change. */
    const Symbol *symbol = bound->kind == EXPR_VARIABLE ? bound->as.symbol : NULL;
    bool is = !symbol || symbol->kind == SYMBOL_CONSTANT || symbol->type->is_const ||
              !mapping->unit->rules.has_pointers ||
              (!symbol->is_exposed && summary_keeps_parameter(mapping->unit, symbol));
    for (int i = 0; is && i < bound->operands.count; i++)
        is = bound->kind != EXPR_MEMBER && is_steady(mapping, bound->operands.items[i]);
    return is;
}

/* Whether the callee's array has the same extents as the caller's, from `first` to before `end`. */
static bool has_same_extents(Mapping *mapping, const Type *own, const Type *given, int first,
                             int end)
{
    bool has = own->rank == given->rank && own->dimensions && given->dimensions;
    for (int i = first; has && i < end; i++) {
        const Expr *extent = own->dimensions[i].extent, *other = given->dimensions[i].extent;
        has = extent && other && is_steady(mapping, other) &&
              expr_equal(map_index(mapping, extent), other);
    }
    return has;
}

/* An element of an array that is passed by reference, in column-major order: the argument is a
 * whole array, or the element at which the callee's starts. */
static const Expr *map_dummy_element(Mapping *mapping, const Expr *element, const Symbol *dummy)
{
    Arena *arena = mapping->arena;
    const Expr *given = passed_place(mapping, dummy);
    if (!given)
        return NULL;
    const Type *own = dummy->type;
    const bool is_start = given->kind == EXPR_ELEMENT && !given->type->rank;
    const Expr *array = is_start ? given->operands.items[0] : given;
    const bool lines_up = is_start
                              ? own->rank == 1
                              : given->kind != EXPR_ELEMENT &&
                                    has_same_extents(mapping, own, given->type, 0, own->rank - 1);
    if (!lines_up || !own->dimensions || element->operands.count != own->rank + 1)
        return give_up(mapping, MAP_WHOLE, given);
    Expr *mapped = copy_element(arena, is_start ? given : element);
    mapped->operands.items[0] = array;
    for (int i = 0; i < own->rank; i++) {
        const Expr *start = is_start ? given->operands.items[1] : array->type->dimensions[i].lower;
        int64_t lower = 0;
        if (!is_literal(own->dimensions[i].lower, &lower) ||
            !(is_start || is_literal(start, &(int64_t){0})))
            return give_up(mapping, MAP_WHOLE, given);
        const Expr *index = map_index(mapping, element->operands.items[i + 1]);
        mapped->operands.items[i + 1] =
            call_add_indices(arena, start, build_offset(arena, index, -lower));
    }
    return mapped;
}

static const Expr *map_lvalue(Mapping *mapping, const Expr *lvalue);

/* What stands before a subscript or a member: a pointer parameter, or an lvalue. */
static const Expr *map_base(Mapping *mapping, const Expr *base)
{
    const Symbol *symbol = expr_variable(base);
    if (!symbol || !symbol_list_has(&mapping->summary->values, symbol))
        return map_lvalue(mapping, base);
    const Expr *argument = argument_for(mapping, symbol);
    const Type *own = symbol->type->element, *given = argument ? argument->type : &type_unknown;
    /* An array of arrays decays to a pointer to its rows. */
    const int decayed = given->kind == TYPE_ARRAY;
    const Type *rows = decayed ? given : given->element;
    bool fits =
        rows && type_equal(cell_type(own), cell_type(rows)) && own->rank == rows->rank - decayed;
    if (fits && own->rank) {
        Type row = *rows;
        row.rank -= decayed;
        row.dimensions = rows->dimensions ? rows->dimensions + decayed : NULL;
        fits = has_same_extents(mapping, own, &row, 0, own->rank);
    }
    return fits ? argument : give_up(mapping, MAP_UNKNOWN, NULL);
}

static const Expr *map_element(Mapping *mapping, const Expr *element)
{
    const Expr *const *operands = element->operands.items;
    const Symbol *symbol = expr_variable(operands[0]);
    if (symbol && position_of(mapping, symbol) && mapping->unit->rules.column_major)
        return map_dummy_element(mapping, element, symbol);
    const Expr *base = map_base(mapping, operands[0]);
    if (!base)
        return NULL;
    if (element->operands.count == 2)
        return call_element(mapping->arena, base, map_index(mapping, operands[1]), element->type);
    Expr *mapped = copy_element(mapping->arena, element);
    mapped->operands.items[0] = base;
    for (int i = 1; i < element->operands.count; i++)
        mapped->operands.items[i] = map_index(mapping, operands[i]);
    return mapped;
}

static const Expr *map_lvalue(Mapping *mapping, const Expr *lvalue)
{
    if (lvalue->kind == EXPR_ELEMENT)
        return map_element(mapping, lvalue);
    if (lvalue->kind == EXPR_MEMBER) {
        const Expr *record = map_lvalue(mapping, lvalue->operands.items[0]);
        return record ? expr_with_operands(mapping->arena, lvalue, &record) : NULL;
    }
    if (lvalue->kind != EXPR_VARIABLE)
        return give_up(mapping, MAP_UNKNOWN, NULL);
    if (!position_of(mapping, lvalue->as.symbol))
        return lvalue;
    const Expr *place = passed_place(mapping, lvalue->as.symbol);
    return place && (lvalue->type->rank || place->type->rank) && mapping->unit->rules.column_major
               ? give_up(mapping, MAP_WHOLE, place)
               : place;
}

/* All that a callee may reach through an argument: the section, or the array of the element. */
static const Expr *whole_of(Arena *arena, const Expr *argument)
{
    if (argument->kind == EXPR_VARIABLE)
        return argument;
    if (argument->kind == EXPR_MEMBER) {
        const Expr *record = expr_strip(argument->operands.items[0]);
        return record->type->rank && !argument->as.member.is_indirect ? whole_of(arena, record)
                                                                      : argument;
    }
    if (argument->kind != EXPR_ELEMENT)
        return NULL;
    Expr *whole = copy_element(arena, argument);
    whole->type = cell_type(argument->type);
    for (int i = 1; !argument->type->rank && i < argument->operands.count; i++)
        whole->operands.items[i] = any_index(arena);
    return whole;
}

/* Whether the way to an lvalue leaves the storage of the variable that it starts from. */
static bool follows_pointer(const Expr *lvalue)
{
    if (!lvalue->operands.count)
        return false;
    const Expr *whole = lvalue->operands.items[0];
    return (lvalue->kind == EXPR_MEMBER && lvalue->as.member.is_indirect) ||
           whole->type->kind == TYPE_POINTER || follows_pointer(whole);
}

static const Stmt *map_loop(Mapping *mapping, const Stmt *stmt)
{
    Stmt *mapped = stmt_copy(mapping->arena, stmt);
    mapped->as.loop.first = map_index(mapping, stmt->as.loop.first);
    mapped->as.loop.limit = map_index(mapping, stmt->as.loop.limit);
    return mapped;
}

static void add_touch(Mapping mapping, Touch touch, Behaviour *does)
{
    const Expr *own = touch.lvalue;
    touch.call = mapping.call;
    touch.lvalue = own ? map_lvalue(&mapping, own) : NULL;
    const bool stays_inside = own && !follows_pointer(own);
    if (mapping.outcome == MAP_NOTHING && stays_inside) {
        /* A pass may put a variable of its own in an expression's place. */
        if (touch.is_write && argument_for(&mapping, expr_root(own)))
            does->barrier = BARRIER_UNKNOWN;
        return;
    }
    if (mapping.outcome == MAP_WHOLE && stays_inside)
        touch.lvalue = whole_of(mapping.arena, mapping.whole);
    if (mapping.outcome == MAP_WHOLE && stays_inside && touch.lvalue)
        touch.type = cell_type(touch.lvalue->type);
    /* Only a pointer's targets can do without a name. */
    if (!touch.lvalue && stays_inside && mapping.unit->rules.arguments_by_reference)
        does->barrier = BARRIER_UNKNOWN;
    touch.overwrites &= mapping.outcome == MAP_EXACT;
    const StmtList loops = touch.loops;
    touch.loops = (StmtList){0};
    for (int i = 0; mapping.outcome == MAP_EXACT && i < loops.count; i++)
        VECTOR_PUSH(mapping.arena, &touch.loops, map_loop(&mapping, loops.items[i]));
    VECTOR_PUSH(mapping.arena, &does->touches, touch);
}

/* Whether a callee may run from an argument into the storage after it. Old code passes a scalar for
 * an array, two reals for a complex number, and the start of a COMMON block for all of it. */
static bool may_run_on(const Symbol *parameter, const Expr *argument)
{
    const Expr *place = expr_strip(argument);
    if (!is_lvalue(place))
        return false;
    const Type *own = cell_type(parameter->type), *given = cell_type(place->type);
    if (type_is_arithmetic(own) && !type_equal(own, given))
        return true;
    if (!parameter->type->rank)
        return false;
    if (!place->type->rank && place->kind != EXPR_ELEMENT)
        return true;
    const Symbol *root = expr_root(place);
    bool is_start = root && root->link_name && root->link_name[0] == '/';
    for (int i = 1; is_start && i < place->operands.count; i++)
        is_start = is_literal(place->operands.items[i], &(int64_t){0});
    return is_start;
}

static void add_body(const Unit *unit, const Expr *call, Body body, bool is_only,
                     CallEffects *effects)
{
    const Summary *summary = summary_of_body(body);
    const Mapping mapping = {.unit = unit, .arena = unit->arena, .summary = summary, .call = call};
    Behaviour *does = &effects->does;
    does->barrier = MAX(does->barrier, summary->does.barrier);
    does->reads_anything |= summary->does.reads_anything;
    does->may_trap |= summary->does.may_trap;
    does->sets_errno |= summary->does.sets_errno;
    for (int i = 0; i < summary->parameters.count; i++) {
        const Symbol *parameter = summary->parameters.items[i];
        const Expr *argument = argument_for(&mapping, parameter);
        does->may_trap |= !argument || !type_equal(argument->type, parameter->type);
        if (argument && unit->rules.arguments_by_reference && may_run_on(parameter, argument))
            does->barrier = BARRIER_UNKNOWN;
        if (!symbol_list_has(&summary->values, parameter))
            effects->located |= UINT64_C(1) << MIN(i, MOST_ARGUMENTS - 1);
    }
    for (int i = 0; !does->barrier && i < summary->does.touches.count; i++) {
        Touch touch = summary->does.touches.items[i];
        touch.overwrites &= is_only;
        add_touch(mapping, touch, does);
    }
}

static Behaviour library_behaviour(Arena *arena, const Expr *call)
{
    const char *uses = library_argument_uses(call);
    Behaviour does = {.may_trap = true};
    if (!uses)
        does.barrier = library_is_named(call, LIBRARY_STREAM) ? BARRIER_STREAM
                       : library_is_named(call, LIBRARY_EXIT) ? BARRIER_STOP
                                                              : BARRIER_UNKNOWN;
    for (int i = 1; uses && i < call->operands.count; i++) {
        const Expr *pointer = call->operands.items[i];
        const Type *target = pointer->type->element;
        const char use = uses[i - 1];
        if (use == '-')
            continue;
        Touch touch = {.type = &type_unknown, .call = call, .is_write = use != 'R'};
        touch.overwrites = use == 'w' && target && !pointer->type->rank;
        if (touch.overwrites)
            touch.type = target;
        if (target && pointer->type->rank <= 1)
            touch.lvalue =
                call_element(arena, pointer,
                             touch.overwrites ? build_integer(arena, 0) : any_index(arena), target);
        VECTOR_PUSH(arena, &does.touches, touch);
    }
    return does;
}

static bool takes_only_numbers(const Expr *call)
{
    for (int i = 1; i < call->operands.count; i++)
        if (!type_is_arithmetic(call->operands.items[i]->type))
            return false;
    return true;
}

static bool only_reads(const Behaviour *does)
{
    for (int i = 0; i < does->touches.count; i++)
        if (does->touches.items[i].is_write)
            return false;
    return !does->barrier;
}

CallEffects call_effects(const Unit *unit, const Expr *call)
{
    const CallEffects pure = {.does.may_trap = true};
    const CallEffects reading = {{.reads_anything = true, .may_trap = true}, UINT64_MAX};
    const CallEffects unknown = {{.barrier = BARRIER_UNKNOWN, .may_trap = true}, UINT64_MAX};
    const Symbol *callee = expr_variable(call->operands.items[0]);
    if (!callee || callee->kind != SYMBOL_ROUTINE)
        return unknown;
    if (callee->purity == PURITY_PURE)
        return (CallEffects){.does = {.may_trap = true, .sets_errno = callee->is_library}};
    if (stated_pure(unit, call))
        return takes_only_numbers(call) ? pure : reading;
    const BodyList bodies = program_bodies(unit, callee);
    CallEffects effects = bodies.count ? (CallEffects){0} : unknown;
    if (callee->is_library)
        effects = (CallEffects){.does = library_behaviour(unit->arena, call)};
    for (int i = 0; i < bodies.count; i++)
        add_body(unit, call, bodies.items[i], bodies.count == 1, &effects);
    if (callee->purity == PURITY_READS && !only_reads(&effects.does))
        return reading;
    if (effects.does.barrier) {
        effects.does.touches.count = 0;
        effects.located = UINT64_MAX;
    }
    return effects;
}

bool call_takes_value(const CallEffects *call, int operand)
{
    return operand == 0 || !(call->located >> MIN(operand - 1, MOST_ARGUMENTS - 1) & 1);
}

bool call_is_pure(const Unit *unit, const Expr *call)
{
    const Behaviour does = call_effects(unit, call).does;
    return !does.barrier && !does.reads_anything && !does.touches.count;
}
