/* Derived types as values. Which interfaces a scope can see is not followed: a valid program sees
 * one that fits, so if only one of all that were read can fit, it is that one. */
#include "lang/fortran/read/derived/derived.h"

#include <string.h>

bool derived_line_is_plain(const LogicalLine *line, bool is_binding)
{
    const char *text = line_keywords(line);
    if (line->kind != LINE_CODE || line->macros.count)
        return false;
    if (is_binding)
        return !line_after(text, "generic") && !line_after(text, "final");
    return g_str_equal(text, "sequence") || (fortran_skip_type(text) && !strstr(text, ",private"));
}

void derived_finish(Reader *reader, Scope *members, bool is_plain)
{
    Record *record = ARENA_NEW(reader->arena, Record);
    for (int i = 0; i < members->own.count; i++) {
        const Entity *component = members->own.items[i];
        const Type *cell = fortran_element(component->symbol.type);
        is_plain &= component->kind == ENTITY_DATA && !component->is_pointer &&
                    !component->is_allocatable && !component->is_volatile &&
                    (type_is_arithmetic(cell) || (cell->record && cell->record->is_plain));
        /* A default value makes it look saved. */
        record->has_defaults |=
            component->symbol.kind == SYMBOL_GLOBAL || (cell->record && cell->record->has_defaults);
        VECTOR_PUSH(reader->arena, &record->fields,
                    (Field){component->symbol.name, component->symbol.type});
    }
    record->is_plain = is_plain && record->fields.count;
    members->record = record;
}

static const Record *record_of(const Entity *type)
{
    return type && type->kind == ENTITY_TYPE && type->inner ? type->inner->record : NULL;
}

const Record *derived_record(Scope *scope, const char *key)
{
    return record_of(scope_find(scope, key, &(bool){false}));
}

void derived_note_specifics(Parser *line, const char *generic, const char *body)
{
    Reader *reader = line->reader;
    Library *library = reader->library;
    Specific specific = {arena_strdup(reader->arena, generic), line->scope, NULL};
    if (body) {
        specific.key = arena_strndup(reader->arena, body, (size_t)(line_skip_name(body) - body));
        VECTOR_PUSH(reader->arena, &library->specifics, specific);
        return;
    }
    parser_take(line, "module");
    const bool is_list = line->line->kind == LINE_CODE && parser_take(line, "procedure");
    parser_take(line, "::");
    do {
        specific.key = is_list ? parser_name(line) : NULL;
        VECTOR_PUSH(reader->arena, &library->specifics, specific);
    } while (specific.key && parser_take(line, ","));
}

static bool is_plain(const Type *type)
{
    return type->kind == TYPE_RECORD && type->record && type->record->is_plain;
}

static bool is_same(const Type *dummy, const Type *actual)
{
    return is_plain(dummy) ? dummy->record == actual->record
                           : type_is_arithmetic(dummy) && type_equal(dummy, actual);
}

/* Whether a dummy surely does not take a scalar that is a number or a plain record. */
static bool differs(const Type *dummy, const Type *actual)
{
    return dummy->rank || dummy->kind == TYPE_TEXT ||
           (dummy->kind == TYPE_RECORD && !dummy->record && actual->kind != TYPE_RECORD) ||
           ((dummy->record || type_is_arithmetic(dummy)) &&
            (dummy->record ? dummy->record != actual->record : !type_equal(dummy, actual)));
}

typedef struct {
    const Entity *routine; /* the last that surely fits */
    int candidates;        /* how many may */
} Fit;

static Fit find_fit(const Parser *parser, const char *generic, const Type *const *types, int count)
{
    const Library *library = parser->reader->library;
    Fit fit = {.candidates = 2 * scope_has_unseen_names(parser->scope)};
    for (int i = 0; i < library->specifics.count; i++) {
        const Specific *specific = &library->specifics.items[i];
        if (!g_str_equal(specific->generic, generic))
            continue;
        const Entity *routine =
            specific->key ? scope_find(specific->scope, specific->key, &(bool){false}) : NULL;
        const Scope *inner = routine && routine->kind == ENTITY_PROCEDURE ? routine->inner : NULL;
        bool may_fit = !inner || inner->dummies.count == count, fits = inner && may_fit;
        for (int k = 0; inner && may_fit && k < count; k++) {
            may_fit = !differs(inner->dummies.items[k]->symbol.type, types[k]);
            fits &= is_same(inner->dummies.items[k]->symbol.type, types[k]);
        }
        fit.candidates += may_fit;
        fit.routine = fits ? routine : fit.routine;
    }
    return fit;
}

const Type *derived_constructed(Parser *parser, const Entity *entity, const ExprList *values)
{
    Arena *arena = parser->reader->arena;
    const Library *library = parser->reader->library;
    Record *record = (Record *)record_of(entity);
    if (!record || !record->is_plain || entity->origin != entity ||
        record->fields.count != values->count)
        return NULL;
    for (int i = 0; i < library->specifics.count; i++)
        if (g_ascii_strcasecmp(library->specifics.items[i].generic, entity->symbol.name) == 0)
            return NULL;
    for (int i = 0; i < values->count; i++) {
        const Type *field = record->fields.items[i].type, *value = values->items[i]->type;
        if (!is_same(field, value) && !(type_is_arithmetic(field) && type_is_arithmetic(value)))
            return NULL;
    }
    g_autofree char *key = g_ascii_strdown(entity->symbol.name, -1);
    Symbol *constructor = (Symbol *)&entity->symbol;
    constructor->kind = SYMBOL_ROUTINE;
    constructor->purity = PURITY_PURE;
    record->constructor = constructor;
    return fortran_record_type(parser, arena_strdup(arena, key), false);
}

bool derived_is_copy(const Parser *parser, const Type *target, const Type *value)
{
    return is_plain(target) && target->record == value->record &&
           find_fit(parser, "assignment(=)", (const Type *[]){target, value}, 2).candidates == 0;
}

Expr *derived_operation(Parser *parser, Operator op, const ExprList *operands)
{
    Arena *arena = parser->reader->arena;
    const Type *types[2] = {0};
    const Expr *parts[3] = {0};
    for (int i = 0; i < operands->count; i++) {
        parts[i + 1] = operands->items[i];
        types[i] = operands->items[i]->type;
        if (!is_plain(types[i]) && !type_is_arithmetic(types[i]))
            return NULL;
    }
    if ((op < OP_ADD || op > OP_POWER) && op != OP_NEGATE && op != OP_PLUS)
        return NULL;
    const Fit fit = find_fit(
        parser, arena_printf(arena, "operator(%s)", op == OP_POWER ? "**" : operator_text(op)),
        types, operands->count);
    if (fit.candidates != 1 || !fit.routine || !fit.routine->inner->result ||
        fit.routine->is_dummy || fit.routine->is_pointer || fit.routine->inner->result->rank)
        return NULL;
    parts[0] = build_variable(arena, &fit.routine->symbol);
    const Expr *call = build_expr(arena, EXPR_CALL, fit.routine->inner->result->symbol.type, parts,
                                  operands->count + 1);
    Expr *macro = build_expr(arena, EXPR_MACRO, call->type, &call, 1);
    macro->as.macro.as_read = call;
    return macro;
}
