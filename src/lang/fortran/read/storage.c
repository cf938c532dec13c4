/* Where variables live: COMMON, EQUIVALENCE, DATA, NAMELIST, and the bounds of arrays. */
#include "lang/fortran/read/reader.h"

#include <string.h>

static EntityList *common_members(Reader *reader, const char *name)
{
    EntityList *members = g_hash_table_lookup(reader->library->commons, name);
    if (!members) {
        members = ARENA_NEW(reader->arena, EntityList);
        g_hash_table_insert(reader->library->commons, (void *)name, members);
    }
    return members;
}

/* [/ [name] /] name [( bounds )] {[,] ...}, for COMMON and NAMELIST */
static void read_groups(Parser *parser, bool is_common)
{
    const char *group = "";
    while (*parser->at) {
        if (parser_take(parser, "/")) {
            group = parser_name(parser);
            group = group ? group : "";
            parser_take(parser, "/");
        }
        const char *begin = parser->at;
        if (!is_common)
            parser_note_specification(parser, line_skip_name(begin));
        parser->at = is_common ? begin : line_skip_name(begin);
        Entity *entity =
            parser->at > begin ? parser_resolve(parser, begin) : parser_declare(parser);
        if (!entity)
            return;
        if (*parser->at == '(')
            fortran_set_bounds(parser, entity, parser->at);
        parser->at = line_skip_group(parser->at);
        parser_take(parser, ",");
        entity_save(entity);
        entity->is_written = true;
        if (is_common) {
            for (int i = 0; i < parser->scope->own.count; i++)
                entity->place += !g_strcmp0(parser->scope->own.items[i]->common, group);
            entity->common = group;
            entity_settle(entity);
        }
    }
}

/* equivalence ( object {, object} ) {, ...} */
static void read_equivalence(Parser *parser)
{
    while (*parser->at == '(') {
        Entity *first = NULL;
        do {
            parser->at++;
            Entity *entity = parser_declare(parser);
            if (entity && first)
                entity_overlay(first, entity, &parser->reader->library->overlays);
            first = first ? first : entity;
            parser->at = line_find(parser->at, ",");
        } while (*parser->at == ',');
        parser_take(parser, ")");
        parser_take(parser, ",");
    }
}

/* data objects / values / {[,] objects / values /}. The counter of an implied DO is not one. */
static void read_data(Parser *parser)
{
    bool is_object = true, is_value = false;
    for (const char *at = parser->at; *at; at = MAX(at + 1, parser->at)) {
        parser->at = line_skip_name(at);
        is_value ^= *at == '/';
        if (parser->at > at && !is_value && is_object && *parser->at != '=')
            entity_save(parser_resolve(parser, at));
        if (parser->at > at)
            parser->at = line_skip_group(parser->at);
        is_object = parser->at > at || *at != '%';
    }
}

/* Each thread has its own, which new threads would not see; so no loop that uses one may change. */
static void read_threadprivate(Parser *parser)
{
    const EntityList *own = &parser->scope->own;
    do {
        bool is_block = parser_take(parser, "/");
        const char *key = parser_name(parser);
        for (int i = 0; key && i < own->count; i++) {
            const char *name = is_block ? own->items[i]->common : own->items[i]->symbol.name;
            own->items[i]->is_volatile |= name && g_ascii_strcasecmp(name, key) == 0;
        }
        parser_take(parser, "/");
    } while (parser_take(parser, ",") || parser_take(parser, "&"));
}

bool fortran_read_storage(Parser *parser)
{
    if (parser_take(parser, "common"))
        read_groups(parser, true);
    else if (parser_take(parser, "namelist"))
        read_groups(parser, false);
    else if (parser_take(parser, "equivalence"))
        read_equivalence(parser);
    else if (parser_take(parser, "data"))
        read_data(parser);
    else if (parser_take(parser, "ompthreadprivate("))
        read_threadprivate(parser);
    else
        return false;
    return true;
}

/* dimension: [lower :] upper | [lower :] * | [lower] : */
static Dimension read_dimension(Parser *parser, const Entity *array)
{
    Arena *arena = parser->reader->arena;
    const char *end = line_find(parser->at, ","), *colon = line_find(parser->at, ":,");
    const Expr *lower = build_integer(arena, 1), *upper = NULL;
    if (*colon == ':') {
        if (parser->at < colon)
            lower = fortran_read_expr(parser);
        if (parser->at != colon || array->is_allocatable || array->is_pointer)
            lower = NULL;
        parser->at = colon + 1;
    }
    if (parser->at < end && *parser->at != '*')
        upper = fortran_read_expr(parser);
    if (parser->at != end || (upper && upper->type->kind != TYPE_INTEGER))
        upper = NULL;
    if (lower && lower->type->kind != TYPE_INTEGER)
        lower = NULL;
    parser->at = end;
    if (!lower || !upper)
        return (Dimension){lower, NULL};
    int64_t first = 0;
    if (expr_constant(lower, &first) && first > INT32_MIN && first < INT32_MAX)
        return (Dimension){lower, build_offset(arena, upper, 1 - first)};
    return (Dimension){lower, build_offset(arena, build_difference(arena, upper, lower), 1)};
}

static void read_bounds(Reader *reader, Scope *scope, Entity *array)
{
    Parser parser = parser_at(reader, scope, array->definition.line);
    Dimension *dimensions = (Dimension *)array->symbol.type->dimensions;
    parser.at = array->definition.text;
    parser_note_specification(&parser, line_skip_group(parser.at));
    for (int i = 0; i < array->rank && *parser.at++; i++)
        dimensions[i] = read_dimension(&parser, array);
    /* Old code declares a dummy of any length as A(1). */
    Dimension *last = &dimensions[array->rank - 1];
    bool is_one =
        last->extent && last->extent->kind == EXPR_INTEGER && last->extent->as.integer == 1;
    const UnitDetails *details = reader->library->details;
    if (array->is_dummy && (is_one || parser.at[-1] == '*')) {
        last->extent = NULL;
        g_hash_table_add(details->assumed_sizes, (void *)array->symbol.type);
    }
    if (array->is_allocatable)
        g_hash_table_add(details->allocatables, (void *)array->symbol.type);
    VECTOR_PUSH(reader->arena, &reader->arrays, array);
}

/* Members of one block overlap if an EQUIVALENCE may run across them, or if a module or a host
 * declares the block too. */
static void overlay_commons(Reader *reader, const Scope *scope)
{
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < scope->own.count; i++) {
        Entity *entity = scope->own.items[i];
        if (entity->common && entity->symbol.overlay)
            g_hash_table_insert(anchors, (void *)entity->common, entity);
    }
    int *overlays = &reader->library->overlays;
    for (int i = 0; i < scope->own.count; i++) {
        Entity *entity = scope->own.items[i];
        if (!entity->common)
            continue;
        Entity *anchor = g_hash_table_lookup(anchors, entity->common);
        if (anchor)
            entity_overlay(anchor, entity, overlays);
        EntityList *members = common_members(reader, entity->common);
        for (int k = 0; k < members->count && (scope->host || scope->imports.count); k++) {
            const Scope *other = members->items[k]->scope;
            if (other != scope && (other == scope->host || other->kind == SCOPE_MODULE))
                entity_overlay(members->items[k], entity, overlays);
        }
        if (scope->kind == SCOPE_MODULE || scope->has_contained)
            VECTOR_PUSH(reader->arena, members, entity);
    }
}

/* The reader keeps no lengths of strings, but the variables in them are used. */
static void note_lengths(Reader *reader, Scope *scope)
{
    for (int i = scope->header; scope->kind == SCOPE_ROUTINE && i < scope->first_statement; i++) {
        const LogicalLine *line = &reader->scanned->lines.items[i];
        Parser parser = {.reader = reader, .scope = scope, .line = line};
        parser.at = strstr(line_keywords(line), "character");
        if (!parser.at)
            continue;
        for (parser.at += strlen("character"); parser.at; parser.at = strstr(parser.at + 1, "*(")) {
            parser.at += *parser.at == '*';
            parser_note_specification(&parser, line_skip_group(parser.at));
            if (!*parser.at)
                break;
        }
    }
}

/* A name in a NAMELIST is the host's only if no later line declares it. */
static void read_namelists_again(Reader *reader, Scope *scope)
{
    for (int i = scope->header; scope->kind == SCOPE_ROUTINE && i < scope->first_statement; i++) {
        const LogicalLine *line = &reader->scanned->lines.items[i];
        Parser parser = parser_at(reader, scope, line);
        if (scope->host && line_after(line_keywords(line), "namelist"))
            fortran_read_storage(&parser);
    }
}

void fortran_finish_declarations(Reader *reader, Scope *scope)
{
    note_lengths(reader, scope);
    read_namelists_again(reader, scope);
    Entity *first = NULL;
    scope->saves_all |= reader->scanned->settings.saves_locals;
    for (int i = 0; i < scope->own.count; i++) {
        Entity *entity = scope->own.items[i];
        entity_settle(entity);
        entity->symbol.may_be_absent |= entity->is_allocatable && !entity->rank;
        entity->symbol.is_reset_on_entry =
            entity->is_output && (entity->is_allocatable || entity->is_pointer ||
                                  !fortran_is_intrinsic_type(entity->symbol.type));
        if (entity->common)
            entity->symbol.link_name = arena_printf(reader->arena, "/%s/", entity->common);
        if (entity->kind != ENTITY_DATA || entity->symbol.kind == SYMBOL_CONSTANT)
            continue;
        if (entity->symbol.type == &type_unknown && !entity->base)
            entity_forget(entity);
        if (entity->is_dummy || entity == scope->result)
            continue;
        if (scope->saves_all || scope->has_unseen_lines)
            entity_save(entity);
        if (scope->has_unseen_lines)
            entity_overlay(first = first ? first : entity, entity, &reader->library->overlays);
    }
    Scope *outer = scope->kind == SCOPE_TYPE ? scope->owner->scope : scope;
    for (int i = 0; i < scope->own.count; i++) {
        Entity *entity = scope->own.items[i];
        if (entity->kind == ENTITY_DATA && entity->symbol.type->rank)
            read_bounds(reader, outer, entity);
    }
    overlay_commons(reader, scope);
}

typedef struct {
    const Reader *reader;
    const Entity *array;
    bool may_change;
} BoundCheck;

/* Whether a construct that can see the array gives the name another meaning. */
static bool is_redeclared(const BoundCheck *check, const Symbol *symbol)
{
    g_autofree char *key = g_ascii_strdown(symbol->name, -1);
    for (int i = 0; i < check->reader->constructs.count; i++) {
        const Scope *construct = check->reader->constructs.items[i], *host = construct->host;
        if (!construct->imports.count && !g_hash_table_contains(construct->entities, key))
            continue;
        while (host && host != check->array->scope)
            host = host->host;
        if (host || check->array->scope->kind == SCOPE_MODULE)
            return true;
    }
    return false;
}

static bool check_bound(const Expr *expr, void *context)
{
    BoundCheck *check = context;
    check->may_change |= expr->kind == EXPR_VARIABLE && is_redeclared(check, expr->as.symbol);
    if (expr->kind == EXPR_VARIABLE && expr->as.symbol->kind == SYMBOL_CONSTANT) {
        check->may_change |= !expr->as.symbol->value && check->array->scope->kind != SCOPE_ROUTINE;
    } else if (expr->kind == EXPR_VARIABLE) {
        const Entity *variable = (const Entity *)expr->as.symbol;
        check->may_change |= !variable->is_dummy || variable->is_pointer || variable->is_target ||
                             (variable->is_written && !variable->is_input) ||
                             check->array->is_used_inside || variable->scope != check->array->scope;
    }
    check->may_change |=
        expr->kind == EXPR_CALL || expr->kind == EXPR_OPAQUE || expr->kind == EXPR_ELEMENT;
    return true;
}

static const Expr *if_fixed(const Reader *reader, const Entity *array, const Expr *bound)
{
    BoundCheck check = {reader, array, false};
    if (bound)
        expr_walk(bound, check_bound, &check);
    return check.may_change ? NULL : bound;
}

/* Bounds are evaluated on entry, so an expression that may have another value later is no use. */
void fortran_drop_changing_bounds(Reader *reader)
{
    for (int i = 0; i < reader->arrays.count; i++) {
        const Entity *array = reader->arrays.items[i];
        Dimension *dimensions = (Dimension *)array->symbol.type->dimensions;
        for (int k = 0; k < array->symbol.type->rank; k++)
            dimensions[k] = (Dimension){if_fixed(reader, array, dimensions[k].lower),
                                        if_fixed(reader, array, dimensions[k].extent)};
    }
}
