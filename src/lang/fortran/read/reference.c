/* Names in expressions: variables with their subscripts and components, and calls. */
#include "lang/fortran/read/derived/derived.h"
#include "lang/fortran/read/reader.h"

#include <string.h>

enum { LARGEST_EXPANSION = 2000 };

void fortran_note_written(const Expr *expr)
{
    while (expr->kind == EXPR_OPAQUE && expr->operands.count)
        expr = expr->operands.items[0];
    Entity *entity = (Entity *)expr_root(expr);
    if (entity)
        entity->is_written = true;
}

/* arguments: ( [ [keyword =] subscript {, [keyword =] subscript} ] ) */
static bool read_arguments(Parser *parser, Arguments *arguments)
{
    Arena *arena = parser->reader->arena;
    if (parser_take(parser, "()"))
        return true;
    parser->at++;
    do {
        const char *after = line_skip_name(parser->at), *keyword = NULL;
        if (after > parser->at && after[0] == '=' && after[1] != '=') {
            keyword = parser_name(parser);
            parser->at++;
            arguments->has_keywords = true;
        }
        const Expr *value = fortran_read_subscript(parser);
        if (!value)
            return false;
        VECTOR_PUSH(arena, &arguments->values, value);
        VECTOR_PUSH(arena, &arguments->keywords, keyword);
    } while (parser_take(parser, ","));
    return parser_take(parser, ")");
}

static ExprList prepend(Arena *arena, const Expr *first, const ExprList *rest)
{
    ExprList all = {0};
    VECTOR_PUSH(arena, &all, first);
    for (int i = 0; i < rest->count; i++)
        VECTOR_PUSH(arena, &all, rest->items[i]);
    return all;
}

/* `outer_rank` is that of the records which the array is a component of. */
static const Expr *subscripted(Parser *parser, const char *begin, const Expr *array,
                               const ExprList *subscripts, int outer_rank)
{
    Arena *arena = parser->reader->arena;
    const Type *element = fortran_element(array->type);
    int rank = outer_rank;
    for (int i = 0; i < subscripts->count; i++) {
        const Type *type = subscripts->items[i]->type;
        rank += type->rank;
        if (type->kind == TYPE_UNKNOWN) /* it may be a vector */
            element =
                fortran_is_intrinsic_type(element) ? &fortran_type_unknown_kind : &type_unknown;
    }
    ExprList operands = prepend(arena, array, subscripts);
    const Type *type = fortran_shaped(arena, element, MIN(rank, MOST_RANK));
    return parser_finish(
        parser, build_expr(arena, EXPR_ELEMENT, type, operands.items, operands.count), begin);
}

static const Entity *find_component(const Parser *parser, const Type *record, const char *key)
{
    const Spelling *spelling =
        record->kind == TYPE_RECORD
            ? g_hash_table_lookup(parser->reader->library->details->spellings, record->spelling)
            : NULL;
    bool is_unseen = false;
    const Entity *type = spelling ? scope_find(spelling->scope, spelling->kind, &is_unseen) : NULL;
    if (!type || type->kind != ENTITY_TYPE)
        return NULL;
    const Entity *component = scope_find(type->inner, key, &is_unseen);
    return component && component->kind == ENTITY_DATA ? component : NULL;
}

/* The rest of a reference whose meaning is not known, such as a type-bound call. */
static const Expr *read_unknown_rest(Parser *parser, const char *begin, const Expr *whole)
{
    const char *end = parser->at;
    while (*end == '(' || *end == '%')
        end = *end == '%' ? line_skip_name(end + 1) : line_skip_group(end);
    ExprList parts = {0};
    VECTOR_PUSH(parser->reader->arena, &parts, whole);
    parser_mentions(parser, end, &parts);
    return fortran_opaque(parser, begin, "a name whose declaration is not known", &type_unknown,
                          parts, false);
}

static const Expr *read_component(Parser *parser, const char *begin, const Expr *record, int *rank)
{
    Arena *arena = parser->reader->arena;
    const char *percent = parser->at++, *key = parser_name(parser);
    const Entity *component =
        key ? find_component(parser, fortran_element(record->type), key) : NULL;
    if (!component) {
        parser->at = percent;
        return key ? read_unknown_rest(parser, begin, record) : NULL;
    }
    const Type *type = component->symbol.type;
    *rank = component->rank;
    if (record->type->rank && (!component->rank || *parser->at != '('))
        type = fortran_shaped(arena, fortran_element(type), record->type->rank);
    Expr *member = build_expr(arena, EXPR_MEMBER, type, &record, 1);
    member->as.member.name = component->symbol.name;
    member->as.member.is_indirect =
        component->is_pointer || (component->is_allocatable && !component->rank);
    return parser_finish(parser, member, begin);
}

/* designator: name { ( subscripts ) | % name | ( first : last ) } */
static const Expr *read_designator(Parser *parser, const char *begin, const Expr *expr, int rank)
{
    int outer_rank = 0;
    for (int parts = 0; expr && (*parser->at == '(' || *parser->at == '%'); parts++) {
        Arguments arguments = {0};
        if (parts > 2 * MOST_RANK)
            return NULL;
        if (*parser->at == '%') {
            outer_rank = expr->type->rank;
            expr = read_component(parser, begin, expr, &rank);
            continue;
        }
        if (!read_arguments(parser, &arguments) || arguments.has_keywords)
            return NULL;
        if (rank == arguments.values.count && rank)
            expr = subscripted(parser, begin, expr, &arguments.values, outer_rank);
        else if (!rank && arguments.values.count == 1 &&
                 fortran_element(expr->type)->kind == TYPE_TEXT)
            expr = fortran_opaque(parser, begin, "a substring", expr->type,
                                  prepend(parser->reader->arena, expr, &arguments.values), true);
        else
            return NULL;
        rank = 0;
    }
    return expr;
}

typedef struct {
    const Scope *dummies;
    const ExprList *values;
} Binding;

static const Expr *bind_dummy(const Expr *expr, void *context)
{
    const Binding *binding = context;
    for (int i = 0; expr->kind == EXPR_VARIABLE && i < binding->values->count; i++)
        if (expr->as.symbol == &binding->dummies->own.items[i]->symbol)
            return binding->values->items[i];
    return NULL;
}

typedef struct {
    int nodes;
    bool has_call;
} Survey;

static bool survey_node(const Expr *expr, void *context)
{
    Survey *survey = context;
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    survey->has_call |= (callee && callee->purity != PURITY_PURE) ||
                        (expr->kind == EXPR_OPAQUE && !expr->as.opaque.is_pure);
    return ++survey->nodes < LARGEST_EXPANSION;
}

static void define_statement_function(Parser *caller, Entity *function)
{
    Reader *reader = caller->reader;
    function->inner = scope_new(reader->arena, SCOPE_CONSTRUCT, function->scope);
    function->inner->owner = function;
    Parser parser = parser_at(reader, function->inner, function->definition.line);
    parser.depth = caller->depth;
    for (parser.at = function->definition.text; *parser.at == '(' || *parser.at == ',';) {
        const char *begin = ++parser.at;
        Entity *dummy = parser_declare(&parser);
        if (!dummy)
            break;
        bool is_unseen = false;
        parser.at = begin;
        const Entity *same_name = scope_find(function->scope, parser_name(&parser), &is_unseen);
        dummy->base = same_name   ? fortran_element(same_name->symbol.type)
                      : is_unseen ? &type_unknown
                                  : NULL;
        entity_settle(dummy);
    }
    const Expr *body = parser_take(&parser, ")=") ? fortran_read_expr(&parser) : NULL;
    if (!body || !parser_is_done(&parser) || parser.line->is_included ||
        !type_is_arithmetic(function->symbol.type))
        return;
    function->expansion = type_equal(function->symbol.type, body->type)
                              ? build_expr(reader->arena, EXPR_PAREN, body->type, &body, 1)
                              : build_convert(reader->arena, function->symbol.type, body);
}

/* NULL unless putting the arguments in the dummies' places means the same as the call. */
static const Expr *expand_statement_function(Parser *parser, Entity *function,
                                             const ExprList *values)
{
    if (!function->inner)
        define_statement_function(parser, function);
    const Entity *outer = parser->scope->owner;
    const bool is_nested = outer && outer->kind == ENTITY_STATEMENT_FUNCTION;
    if (!function->expansion || function->scope != (is_nested ? outer->scope : parser->scope) ||
        function->inner->own.count != values->count)
        return NULL;
    Survey survey = {0};
    for (int i = 0; i < values->count; i++) {
        expr_walk(values->items[i], survey_node, &survey);
        survey.has_call |=
            !type_equal(values->items[i]->type, function->inner->own.items[i]->symbol.type);
    }
    if (survey.has_call)
        return NULL;
    const Expr *expansion = expr_map(parser->reader->arena, function->expansion, bind_dummy,
                                     &(Binding){function->inner, values});
    expr_walk(expansion, survey_node, &survey);
    return survey.nodes < LARGEST_EXPANSION ? expansion : NULL;
}

static const Expr *call_statement_function(Parser *parser, const char *begin, Entity *function,
                                           const ExprList *values)
{
    const Expr *expansion = expand_statement_function(parser, function, values);
    if (!expansion) {
        const char *end = parser->at;
        ExprList parts = {0};
        parser->at = begin;
        parser_mentions(parser, end, &parts);
        return fortran_opaque(parser, begin, "a statement function", function->symbol.type, parts,
                              false);
    }
    Expr *macro = build_expr(parser->reader->arena, EXPR_MACRO, expansion->type, &expansion, 1);
    macro->as.macro.as_read = expansion;
    return parser_finish(parser, macro, begin);
}

static const Type *result_type(Arena *arena, const Entity *callee, const ExprList *values)
{
    const Scope *inner = callee->inner;
    /* A name that nothing declares may be one of the compiler's own functions. */
    if (!inner || !inner->result)
        return callee->rank || !callee->base ? &type_unknown : callee->symbol.type;
    const Type *type = inner->result->symbol.type;
    int rank = type->rank;
    for (int i = 0; i < values->count && inner->is_elemental; i++) {
        rank = MAX(rank, values->items[i]->type->rank);
        if (values->items[i]->type->kind == TYPE_UNKNOWN)
            return &type_unknown;
    }
    return fortran_shaped(arena, fortran_element(type), rank);
}

/* The symbol to call: that of the file's own routine, if it is the one that is meant. */
static const Symbol *callee_symbol(Parser *parser, Entity *entity, const char *key)
{
    /* Without EXTERNAL, a compiler that has one of these calls its own and not the program's. */
    static const char *const builtins[] = {
        "rand",         "irand",         "ran",         "srand", "second",
        "secnds",       "time",          "etime",       "dtime", "cpu_time",
        "system_clock", "random_number", "random_seed", "flush", NULL};
    if (entity->kind == ENTITY_DATA) {
        entity->symbol.is_replaceable = g_strv_contains(builtins, key);
        entity->kind = ENTITY_PROCEDURE;
        entity->symbol.kind = SYMBOL_ROUTINE;
    }
    const Entity *external = g_hash_table_lookup(parser->reader->library->externals, key);
    bool is_external = entity->kind == ENTITY_PROCEDURE && !entity->inner && !entity->is_dummy &&
                       !entity->is_pointer && entity->origin == entity;
    if (entity->is_dummy || entity->is_pointer)
        entity->symbol.link_name = NULL;
    else if (is_external && g_ascii_strcasecmp(entity->symbol.name, key) == 0)
        entity->symbol.link_name = arena_strdup(parser->reader->arena, key);
    return external && is_external && !entity->symbol.is_replaceable ? &external->symbol
                                                                     : &entity->symbol;
}

static const Expr *read_routine_call(Parser *parser, const char *begin, Entity *entity,
                                     const char *key, bool is_subroutine)
{
    Arena *arena = parser->reader->arena;
    const Symbol *symbol = callee_symbol(parser, entity, key);
    const Expr *callee = parser_finish(parser, build_variable(arena, symbol), begin);
    ((Symbol *)symbol)->is_replaceable |=
        callee->kind == EXPR_MACRO || fortran_is_swapped(parser->reader, key);
    if (symbol != &entity->symbol && !entity->base)
        entity->base = entity->symbol.type;
    Arguments arguments = {0};
    if (*parser->at == '(' && !read_arguments(parser, &arguments))
        return NULL;
    const Type *type =
        arguments.has_keywords ? NULL : derived_constructed(parser, entity, &arguments.values);
    if (!type)
        type = is_subroutine ? &type_void : result_type(arena, entity, &arguments.values);
    if (arguments.has_keywords)
        return fortran_opaque(parser, begin, "a call with keywords", type, arguments.values, false);
    for (int i = 0; i < arguments.values.count; i++)
        fortran_note_written(arguments.values.items[i]);
    ExprList operands = prepend(arena, callee, &arguments.values);
    return parser_finish(parser, build_expr(arena, EXPR_CALL, type, operands.items, operands.count),
                         begin);
}

/* A routine that nothing declares is external, even under IMPLICIT NONE. */
static Entity *resolve_callee(Parser *parser, const char *begin, const char *key)
{
    bool may_be_unseen = false;
    if (scope_find(parser->scope, key, &may_be_unseen) || may_be_unseen)
        return parser_resolve(parser, begin);
    return scope_declare(scope_unit(parser->scope), key, parser_written(parser, begin),
                         parser_span(parser, begin));
}

static bool means_intrinsic(Parser *parser, const char *key)
{
    bool may_be_unseen = false;
    Entity *entity = scope_find(parser->scope, key, &may_be_unseen);
    if (!entity)
        return !may_be_unseen && fortran_is_intrinsic(key);
    bool is_only_typed = entity->kind == ENTITY_DATA && !entity->rank && !entity->is_dummy &&
                         !entity->scope->has_unseen_lines && entity->symbol.type->kind != TYPE_TEXT;
    entity->is_intrinsic =
        (entity->kind == ENTITY_INTRINSIC || is_only_typed) && fortran_is_intrinsic(key);
    return entity->is_intrinsic;
}

const Expr *fortran_read_reference(Parser *parser, bool is_target)
{
    const char *begin = parser->at, *key = parser_name(parser);
    bool is_applied = *parser->at == '(';
    Arguments arguments = {0};
    if (!key)
        return NULL;
    if (is_applied && !is_target && means_intrinsic(parser, key))
        return read_arguments(parser, &arguments)
                   ? fortran_intrinsic(parser, begin, key, &arguments)
                   : NULL;
    Entity *entity =
        is_applied ? resolve_callee(parser, begin, key) : parser_resolve(parser, begin);
    if (is_applied && entity->kind == ENTITY_STATEMENT_FUNCTION)
        return read_arguments(parser, &arguments) && !is_target
                   ? call_statement_function(parser, begin, entity, &arguments.values)
                   : NULL;
    bool is_data = entity->kind == ENTITY_DATA &&
                   (entity->rank || (is_applied && *line_find(parser->at + 1, ":") == ':'));
    if (is_applied && !is_data && entity->kind != ENTITY_UNSEEN)
        return is_target ? NULL : read_routine_call(parser, begin, entity, key, false);
    const Expr *variable =
        parser_finish(parser, build_variable(parser->reader->arena, &entity->symbol), begin);
    if (entity->kind == ENTITY_UNSEEN && is_applied)
        return read_unknown_rest(parser, begin, variable);
    return read_designator(parser, begin, variable, entity->rank);
}

/* call: name [ arguments ] */
const Expr *fortran_read_call(Parser *parser)
{
    const char *begin = parser->at, *key = parser_name(parser);
    if (!key || *line_skip_group(parser->at))
        return NULL;
    return read_routine_call(parser, begin, resolve_callee(parser, begin, key), key, true);
}
