/* Declarations that give names their types, shapes and attributes. */
#include "lang/fortran/read/reader.h"

#include <string.h>

typedef enum {
    ATTRIBUTE_NONE,
    ATTRIBUTE_ALLOCATABLE,
    ATTRIBUTE_DIMENSION,
    ATTRIBUTE_EXTERNAL,
    ATTRIBUTE_INPUT,
    ATTRIBUTE_INTRINSIC,
    ATTRIBUTE_OPTIONAL,
    ATTRIBUTE_OUTPUT,
    ATTRIBUTE_PARAMETER,
    ATTRIBUTE_POINTER,
    ATTRIBUTE_PRIVATE,
    ATTRIBUTE_PUBLIC,
    ATTRIBUTE_SAVE,
    ATTRIBUTE_TARGET,
    ATTRIBUTE_VALUE,
    ATTRIBUTE_VOLATILE,
} Attribute;

static const struct {
    const char *word;
    Attribute attribute;
} attribute_words[] = {
    {"allocatable", ATTRIBUTE_ALLOCATABLE},
    {"asynchronous", ATTRIBUTE_VOLATILE},
    {"automatic", ATTRIBUTE_NONE},
    {"bind(", ATTRIBUTE_TARGET},
    {"codimension", ATTRIBUTE_VOLATILE},
    {"contiguous", ATTRIBUTE_NONE},
    {"dimension", ATTRIBUTE_DIMENSION},
    {"external", ATTRIBUTE_EXTERNAL},
    {"intent(in)", ATTRIBUTE_INPUT},
    {"intent(out)", ATTRIBUTE_OUTPUT},
    {"intent(", ATTRIBUTE_NONE},
    {"intrinsic", ATTRIBUTE_INTRINSIC},
    {"optional", ATTRIBUTE_OPTIONAL},
    {"parameter", ATTRIBUTE_PARAMETER},
    {"pointer", ATTRIBUTE_POINTER},
    {"private", ATTRIBUTE_PRIVATE},
    {"protected", ATTRIBUTE_NONE},
    {"public", ATTRIBUTE_PUBLIC},
    {"save", ATTRIBUTE_SAVE},
    {"static", ATTRIBUTE_SAVE},
    {"target", ATTRIBUTE_TARGET},
    {"value", ATTRIBUTE_VALUE},
    {"volatile", ATTRIBUTE_VOLATILE},
};

/* What a declaration says of each of its names. */
typedef struct {
    const Type *type;
    unsigned attributes;
    const char *bounds;
    bool is_procedure, is_unknown;
} Declaration;

static bool has(const Declaration *declaration, Attribute attribute)
{
    return declaration->attributes & (1U << attribute);
}

static bool read_attribute(Parser *parser, Declaration *declaration)
{
    for (size_t i = 0; i < G_N_ELEMENTS(attribute_words); i++) {
        if (!parser_take(parser, attribute_words[i].word))
            continue;
        declaration->attributes |= 1U << attribute_words[i].attribute;
        if (parser->at[-1] == '(')
            parser->at = line_skip_group(parser->at - 1);
        if (attribute_words[i].attribute == ATTRIBUTE_DIMENSION && *parser->at == '(')
            declaration->bounds = parser->at;
        return true;
    }
    return false;
}

void fortran_set_bounds(Parser *parser, Entity *entity, const char *bounds)
{
    entity->definition = (Mark){parser->line, bounds};
    entity->rank = 0;
    for (const char *at = bounds; entity->rank == 0 || *at == ','; at = line_find(at + 1, ","))
        entity->rank++;
    if (entity->rank > MOST_RANK || line_after(bounds, "(..")) {
        entity->rank = 0;
        entity_forget(entity);
    }
}

static void apply(Parser *parser, const Declaration *declaration, Entity *entity)
{
    if (declaration->type)
        entity->base = declaration->type;
    if (declaration->bounds)
        fortran_set_bounds(parser, entity, declaration->bounds);
    entity->is_allocatable |= has(declaration, ATTRIBUTE_ALLOCATABLE);
    entity->is_input |= has(declaration, ATTRIBUTE_INPUT);
    entity->is_output |= has(declaration, ATTRIBUTE_OUTPUT);
    entity->is_pointer |= has(declaration, ATTRIBUTE_POINTER);
    entity->is_target |= has(declaration, ATTRIBUTE_TARGET);
    entity->is_value |= has(declaration, ATTRIBUTE_VALUE);
    entity->is_volatile |= has(declaration, ATTRIBUTE_VOLATILE);
    entity->symbol.may_be_absent |= has(declaration, ATTRIBUTE_OPTIONAL);
    if (has(declaration, ATTRIBUTE_SAVE))
        entity_save(entity);
    if (has(declaration, ATTRIBUTE_EXTERNAL) || has(declaration, ATTRIBUTE_INTRINSIC)) {
        entity->kind = has(declaration, ATTRIBUTE_EXTERNAL) ? ENTITY_PROCEDURE : ENTITY_INTRINSIC;
        entity->symbol.kind = SYMBOL_ROUTINE;
    }
    entity_settle(entity);
    if (declaration->is_unknown)
        entity_forget(entity);
}

/* The value is kept as written unless only this reader can evaluate it. */
static void read_value(Parser *parser, Entity *entity)
{
    const char *end = line_find(parser->at, ",");
    const Expr *value = entity->rank ? NULL : fortran_read_expr(parser);
    int64_t number = 0;
    if (value && parser->at == end && type_is_arithmetic(entity->symbol.type)) {
        Arena *arena = parser->reader->arena;
        bool is_literal = expr_strip(value)->kind == EXPR_INTEGER;
        if (!is_literal && fortran_evaluate(value, &number))
            value = build_integer(arena, number);
        else if (!is_literal && entity->symbol.type->kind == TYPE_INTEGER)
            value = NULL;
        entity->symbol.value = value ? build_convert(arena, entity->symbol.type, value) : NULL;
    }
    entity->symbol.kind = SYMBOL_CONSTANT;
    parser->at = end;
}

/* constants: name [= value] {, name [= value]}; an enumerator counts on from the last. */
void fortran_read_constants(Parser *parser, int64_t *enumerator)
{
    do {
        Entity *entity = parser_declare(parser);
        if (!entity)
            return;
        if (enumerator)
            entity->base = &type_int;
        entity_settle(entity);
        if (parser_take(parser, "="))
            read_value(parser, entity);
        else if (enumerator && *enumerator < INT32_MAX)
            entity->symbol.value = build_integer(parser->reader->arena, *enumerator + 1);
        entity->symbol.kind = SYMBOL_CONSTANT;
        if (enumerator &&
            !(entity->symbol.value && fortran_evaluate(entity->symbol.value, enumerator)))
            *enumerator = INT32_MAX;
    } while (parser_take(parser, ","));
}

/* entity: name [( bounds )] [[ cobounds ]] [* length] [= value | => target | / data /] */
static void read_entity(Parser *parser, Declaration declaration)
{
    const char *begin = parser->at;
    bool only_qualifies = !declaration.type && has(&declaration, ATTRIBUTE_VOLATILE);
    parser->at = only_qualifies ? line_skip_name(begin) : begin;
    Entity *entity = parser->at > begin ? parser_resolve(parser, begin) : parser_declare(parser);
    if (!entity)
        return;
    if (has(&declaration, ATTRIBUTE_PUBLIC) || has(&declaration, ATTRIBUTE_PRIVATE))
        scope_set_access(parser->scope,
                         arena_strndup(parser->reader->arena, begin, (size_t)(parser->at - begin)),
                         has(&declaration, ATTRIBUTE_PUBLIC));
    if (*parser->at == '(') {
        declaration.bounds = parser->at;
        parser->at = line_skip_group(parser->at);
    }
    if (*parser->at == '[') {
        declaration.attributes |= 1U << ATTRIBUTE_VOLATILE;
        parser->at = line_skip_group(parser->at);
    }
    if (parser_take(parser, "*")) {
        parser->at = line_skip_group(line_skip_digits(parser->at));
        declaration.is_unknown |=
            !declaration.type || declaration.type->kind != TYPE_TEXT || *parser->at == '(';
    }
    apply(parser, &declaration, entity);
    if (has(&declaration, ATTRIBUTE_PARAMETER) && parser->scope->kind != SCOPE_TYPE &&
        parser_take(parser, "="))
        read_value(parser, entity);
    else if (*parser->at == '=' || *parser->at == '/')
        entity_save(entity);
    if (parser_take(parser, "/"))
        parser->at = line_find(parser->at, "/");
}

static void read_entities(Parser *parser, const Declaration *declaration)
{
    do {
        read_entity(parser, *declaration);
        parser->at = line_find(parser->at, ",");
    } while (parser_take(parser, ","));
}

/* declaration: type {, attribute} [::] entity {, entity} */
static void read_typed(Parser *parser, Declaration *declaration)
{
    bool has_colons = *line_find(parser->at, ":") == ':';
    while (has_colons && parser_take(parser, ",")) {
        declaration->is_unknown |=
            !read_attribute(parser, declaration) && !declaration->is_procedure;
        parser->at = line_find(parser->at, ",:");
    }
    parser_take(parser, has_colons ? "::" : ",");
    read_entities(parser, declaration);
}

static void read_access(Parser *parser, bool is_public)
{
    if (!*parser->at)
        parser->scope->is_private = !is_public;
    while (*parser->at) {
        const char *key = parser_name(parser);
        if (key)
            scope_set_access(parser->scope, key, is_public);
        parser->at = line_find(parser->at, ",");
        parser->at += *parser->at != '\0';
    }
}

/* pointer ( address , pointee ) {, ...}: a pointee may be any memory at all. */
static void read_cray_pointers(Parser *parser)
{
    while (parser_take(parser, "(")) {
        const char *end = line_skip_group(parser->at - 1);
        read_entities(parser, &(Declaration){.is_unknown = true});
        parser->at = end + (*end == ',');
    }
}

static bool read_attribute_statement(Parser *parser)
{
    Declaration declaration = {0};
    if (!read_attribute(parser, &declaration))
        return false;
    parser_take(parser, "::");
    if (has(&declaration, ATTRIBUTE_PUBLIC) || has(&declaration, ATTRIBUTE_PRIVATE))
        read_access(parser, has(&declaration, ATTRIBUTE_PUBLIC));
    else if (has(&declaration, ATTRIBUTE_PARAMETER) && parser_take(parser, "("))
        fortran_read_constants(parser, NULL);
    else if (has(&declaration, ATTRIBUTE_POINTER) && *parser->at == '(')
        read_cray_pointers(parser);
    else if (has(&declaration, ATTRIBUTE_SAVE) && !*parser->at)
        parser->scope->saves_all = true;
    else
        read_entities(parser, &declaration);
    return true;
}

/* implicit none | implicit type ( letters ) {, type ( letters )} */
static void read_implicit(Parser *parser)
{
    const Type **implicit = parser->scope->implicit;
    if (parser_take(parser, "none") && !g_str_equal(parser->at, "(external)"))
        memset((void *)implicit, 0, sizeof parser->scope->implicit);
    for (const Type *type = NULL; (type = fortran_read_type(parser, true));) {
        const char *end = line_skip_group(parser->at);
        for (const char *at = parser->at; at < end; at++)
            for (char letter = *at; g_ascii_islower(letter) && letter <= at[at[1] == '-' ? 2 : 0];
                 letter++)
                implicit[letter - 'a'] = type;
        parser->at = end + (*end == ',');
    }
    for (int i = 0; i < parser->scope->own.count; i++)
        entity_settle(parser->scope->own.items[i]);
}

bool fortran_read_declaration(Parser *parser)
{
    Declaration declaration = {0};
    if (parser_take(parser, "implicit")) {
        read_implicit(parser);
    } else if (parser_take(parser, "procedure")) {
        parser->at = line_skip_group(parser->at);
        read_typed(parser,
                   &(Declaration){.type = &type_unknown, .is_procedure = true, .is_unknown = true});
    } else if (parser_take(parser, "record/")) {
        parser->at = line_find(parser->at, "/");
        parser_take(parser, "/");
        read_entities(parser, &(Declaration){.is_unknown = true});
    } else if ((declaration.type = fortran_read_type(parser, false))) {
        read_typed(parser, &declaration);
    } else {
        return read_attribute_statement(parser) || fortran_read_storage(parser);
    }
    return true;
}

void fortran_read_components(Parser *parser, Scope *members)
{
    Declaration declaration = {.type = fortran_read_type(parser, false)};
    parser->scope = members;
    read_typed(parser, &declaration);
}
