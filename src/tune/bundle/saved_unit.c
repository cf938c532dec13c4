/* A C or C++ unit as text. The JSON holds a table for each kind of node, and a row is a node's
 * fields in order, with other nodes given by number. One function for each kind both writes and
 * reads it, so the two cannot drift apart. */
#include "tune/bundle/saved_unit.h"

#include "base/diag.h"
#include "il/facts.h"
#include "lang/c/details.h"
#include "lang/language.h"

#include <jansson.h>
#include <string.h>

enum { SAVED_UNIT_VERSION = 2 };

typedef enum { NODE_SOURCE, NODE_TYPE, NODE_SYMBOL, NODE_EXPR, NODE_STMT, NODE_KINDS } NodeKind;

static const size_t node_sizes[] = {sizeof(Source), sizeof(Type), sizeof(Symbol), sizeof(Expr),
                                    sizeof(Stmt)};

/* These keep their addresses, under the numbers -1, -2, and so on. */
static const Type *const builtin_types[] = {&type_unknown, &type_void, &type_boolean,
                                            &type_int,     &type_long, &type_double};

typedef struct {
    Arena *arena;
    bool is_reading, has_failed;
    VECTOR(void *) nodes[NODE_KINDS];
    GHashTable *numbers; /* writing: a node's number, from 1 */
    json_t *row;
    size_t next; /* reading: the place in the row */
} Coder;

static int64_t integer(Coder *coder, int64_t value)
{
    if (!coder->is_reading) {
        json_array_append_new(coder->row, json_integer(value));
        return value;
    }
    const json_t *cell = json_array_get(coder->row, coder->next++);
    coder->has_failed |= !json_is_integer(cell);
    return json_integer_value(cell);
}

static const char *code_text(Coder *coder, const char *value)
{
    if (!coder->is_reading) {
        g_autofree char *escaped = value ? g_strescape(value, NULL) : NULL;
        json_array_append_new(coder->row, escaped ? json_string(escaped) : json_null());
        return value;
    }
    const char *escaped = json_string_value(json_array_get(coder->row, coder->next++));
    return escaped ? arena_defer(coder->arena, g_strcompress(escaped), g_free) : NULL;
}

static int64_t number_of(Coder *coder, NodeKind kind, const void *node)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(builtin_types); i++)
        if (node == builtin_types[i])
            return -1 - i;
    if (node && !g_hash_table_contains(coder->numbers, node)) {
        VECTOR_PUSH(coder->arena, &coder->nodes[kind], (void *)node);
        g_hash_table_insert(coder->numbers, (void *)node,
                            GINT_TO_POINTER(coder->nodes[kind].count));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(coder->numbers, node));
}

static const void *node_link(Coder *coder, NodeKind kind, const void *node)
{
    int64_t number = integer(coder, coder->is_reading ? 0 : number_of(coder, kind, node));
    if (kind == NODE_TYPE && number < 0 && -number <= (int64_t)G_N_ELEMENTS(builtin_types))
        return builtin_types[-1 - number];
    coder->has_failed |= number < 0 || number > coder->nodes[kind].count;
    return number == 0 || coder->has_failed ? NULL : coder->nodes[kind].items[number - 1];
}

/* A list's length, which cannot be more than what is left of the row. */
static int length(Coder *coder, int count)
{
    int64_t value = integer(coder, count);
    coder->has_failed |=
        value < 0 || (coder->is_reading && (size_t)value > json_array_size(coder->row));
    return coder->has_failed ? 0 : (int)value;
}

/* Writing stores in each field the value that it has, so it changes nothing. */
#define NUMBER(field) ((field) = (__typeof__(field))integer(coder, (field)))
#define TEXT(field) ((field) = code_text(coder, (field)))
#define LINK(kind, field) ((field) = node_link(coder, (kind), (field)))
#define EACH(vector)                                                                               \
    for (int i = begin_list(coder, (void *)&(vector).items, &(vector).count,                       \
                            sizeof((vector).items[0]));                                            \
         i < (vector).count; i++)

static int begin_list(Coder *coder, void *items, int *count, size_t item_size)
{
    *count = length(coder, *count);
    if (coder->is_reading) {
        void *room = arena_alloc(coder->arena, item_size * (size_t)*count);
        memcpy(items, (const void *)&room, sizeof room);
    }
    return 0;
}

static void code_span(Coder *coder, Span *span)
{
    LINK(NODE_SOURCE, span->source);
    NUMBER(span->begin);
    NUMBER(span->end);
}

static void code_texts(Coder *coder, StringList *list)
{
    EACH(*list) TEXT(list->items[i]);
}

static void code_exprs(Coder *coder, ExprList *list)
{
    EACH(*list) LINK(NODE_EXPR, list->items[i]);
}

static void code_stmts(Coder *coder, StmtList *list)
{
    EACH(*list) LINK(NODE_STMT, list->items[i]);
}

static void code_symbols(Coder *coder, SymbolList *list)
{
    EACH(*list) LINK(NODE_SYMBOL, list->items[i]);
}

static void code_source(Coder *coder, void *node)
{
    Source *source = node;
    TEXT(source->path);
    TEXT(source->text);
    if (coder->is_reading && source->text)
        *source = *source_new(coder->arena, source->path ? source->path : "", source->text,
                              (int)strlen(source->text));
}

static void code_type(Coder *coder, void *node)
{
    Type own = *(const Type *)node;
    NUMBER(own.kind);
    NUMBER(own.size);
    TEXT(own.spelling);
    NUMBER(own.is_unsigned);
    NUMBER(own.is_const);
    NUMBER(own.is_volatile);
    NUMBER(own.is_restrict);
    NUMBER(own.is_union);
    LINK(NODE_TYPE, own.element);
    own.rank = length(coder, own.rank);
    Dimension *dimensions = ARENA_ARRAY(coder->arena, Dimension, own.rank);
    for (int i = 0; i < own.rank; i++) {
        dimensions[i] = coder->is_reading ? (Dimension){0} : own.dimensions[i];
        LINK(NODE_EXPR, dimensions[i].lower);
        LINK(NODE_EXPR, dimensions[i].extent);
    }
    own.dimensions = own.rank > 0 ? dimensions : NULL;
    if (coder->is_reading ? coder->next < json_array_size(coder->row)
                          : own.flavour != FLAVOUR_PLAIN)
        NUMBER(own.flavour);
    /* Types may be constants of the program, so writing leaves them alone. */
    if (coder->is_reading)
        *(Type *)node = own;
}

static void code_symbol(Coder *coder, void *node)
{
    Symbol *symbol = node;
    TEXT(symbol->name);
    NUMBER(symbol->kind);
    LINK(NODE_TYPE, symbol->type);
    code_span(coder, &symbol->span);
    LINK(NODE_EXPR, symbol->value);
    NUMBER(symbol->purity);
    NUMBER(symbol->summary);
    NUMBER(symbol->is_generated);
    NUMBER(symbol->is_exposed);
    NUMBER(symbol->is_indirect);
    NUMBER(symbol->is_seen_after);
    NUMBER(symbol->may_be_absent);
    NUMBER(symbol->overlay);
}

static void code_expr(Coder *coder, void *node)
{
    Expr *expr = node;
    NUMBER(expr->kind);
    NUMBER(expr->is_verbatim);
    LINK(NODE_TYPE, expr->type);
    code_span(coder, &expr->span);
    code_exprs(coder, &expr->operands);
    switch (expr->kind) {
    case EXPR_INTEGER:
        NUMBER(expr->as.integer);
        break;
    case EXPR_LITERAL:
        TEXT(expr->as.text);
        break;
    case EXPR_VARIABLE:
        LINK(NODE_SYMBOL, expr->as.symbol);
        break;
    case EXPR_MEMBER:
        TEXT(expr->as.member.name);
        NUMBER(expr->as.member.through_pointer);
        NUMBER(expr->as.member.is_indirect);
        NUMBER(expr->as.member.is_bit_field);
        break;
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_ASSIGN:
        NUMBER(expr->as.op);
        break;
    case EXPR_INTRINSIC:
        NUMBER(expr->as.intrinsic);
        break;
    case EXPR_MACRO:
        LINK(NODE_EXPR, expr->as.macro.as_read);
        break;
    case EXPR_OPAQUE:
        TEXT(expr->as.opaque.form);
        LINK(NODE_EXPR, expr->as.opaque.as_read);
        NUMBER(expr->as.opaque.is_pure);
        break;
    case EXPR_ELEMENT:
    case EXPR_CONDITIONAL:
    case EXPR_CALL:
    case EXPR_CONVERT:
    case EXPR_PAREN:
    case EXPR_RANGE:
    case EXPR_ABSENT:
        break;
    }
}

static void code_loop(Coder *coder, Loop *loop)
{
    LINK(NODE_SYMBOL, loop->counter);
    NUMBER(loop->declares_counter);
    LINK(NODE_EXPR, loop->first);
    LINK(NODE_EXPR, loop->limit);
    LINK(NODE_EXPR, loop->step);
    NUMBER(loop->compare);
    LINK(NODE_STMT, loop->body);
    NUMBER(loop->mode);
    code_symbols(coder, &loop->privates);
    EACH(loop->reductions)
    {
        LINK(NODE_SYMBOL, loop->reductions.items[i].symbol);
        NUMBER(loop->reductions.items[i].op);
    }
    NUMBER(loop->is_unbalanced);
    LINK(NODE_EXPR, loop->worth);
    NUMBER(loop->unroll_hint);
    NUMBER(loop->ordered);
    NUMBER(loop->lanes);
}

static void code_while(Coder *coder, While *repeat)
{
    LINK(NODE_STMT, repeat->start);
    LINK(NODE_STMT, repeat->body);
    LINK(NODE_STMT, repeat->next);
    LINK(NODE_EXPR, repeat->condition);
    NUMBER(repeat->tests_last);
}

static void code_jump(Coder *coder, Jump *jump)
{
    NUMBER(jump->kind);
    NUMBER(jump->levels);
    code_texts(coder, &jump->labels);
    LINK(NODE_EXPR, jump->value);
    NUMBER(jump->may_fall);
}

static void code_stmt_parts(Coder *coder, Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
        LINK(NODE_EXPR, stmt->as.assign.target);
        LINK(NODE_EXPR, stmt->as.assign.value);
        NUMBER(stmt->as.assign.op);
        break;
    case STMT_EVALUATE:
        LINK(NODE_EXPR, stmt->as.evaluate);
        break;
    case STMT_DECLARE:
        LINK(NODE_SYMBOL, stmt->as.declare.symbol);
        LINK(NODE_EXPR, stmt->as.declare.value);
        break;
    case STMT_BLOCK:
        code_stmts(coder, &stmt->as.block.items);
        NUMBER(stmt->as.block.is_scope);
        break;
    case STMT_LOOP:
        code_loop(coder, &stmt->as.loop);
        break;
    case STMT_WHILE:
        code_while(coder, &stmt->as.repeat);
        break;
    case STMT_IF:
        LINK(NODE_EXPR, stmt->as.branch.condition);
        LINK(NODE_STMT, stmt->as.branch.then);
        LINK(NODE_STMT, stmt->as.branch.otherwise);
        break;
    case STMT_SWITCH:
        LINK(NODE_EXPR, stmt->as.choice.selector);
        LINK(NODE_STMT, stmt->as.choice.body);
        break;
    case STMT_LABEL:
        TEXT(stmt->as.label.name);
        code_exprs(coder, &stmt->as.label.cases);
        break;
    case STMT_JUMP:
        code_jump(coder, &stmt->as.jump);
        break;
    case STMT_GUARD: /* no reader makes one */
        coder->has_failed = true;
        break;
    case STMT_OPAQUE:
        TEXT(stmt->as.opaque.form);
        code_exprs(coder, &stmt->as.opaque.parts);
        code_stmts(coder, &stmt->as.opaque.bodies);
        code_texts(coder, &stmt->as.opaque.labels);
        NUMBER(stmt->as.opaque.is_inert);
        break;
    }
}

static void code_stmt(Coder *coder, void *node)
{
    Stmt *stmt = node;
    NUMBER(stmt->kind);
    NUMBER(stmt->text);
    code_span(coder, &stmt->span);
    code_span(coder, &stmt->covers);
    NUMBER(stmt->handle);
    TEXT(stmt->note);
    NUMBER(stmt->is_directed);
    NUMBER(stmt->is_finished);
    code_stmt_parts(coder, stmt);
}

static void (*const code_node[])(Coder *, void *) = {code_source, code_type, code_symbol, code_expr,
                                                     code_stmt};

static void code_name(Coder *coder, void **key, void **value)
{
    *key = *value = (void *)code_text(coder, *key);
}

static void code_loose(Coder *coder, void **key, void **value)
{
    *key = *value = (void *)node_link(coder, NODE_STMT, *key);
}

static void code_opaque(Coder *coder, void **key, void **value)
{
    *key = GINT_TO_POINTER(integer(coder, GPOINTER_TO_INT(*key)));
    *value = (void *)node_link(coder, NODE_STMT, *value);
}

static void code_pragma(Coder *coder, void **key, void **value)
{
    *key = GINT_TO_POINTER(integer(coder, GPOINTER_TO_INT(*key)));
    if (coder->is_reading)
        *value = ARENA_NEW(coder->arena, Span);
    code_span(coder, *value);
}

static void code_assigning(Coder *coder, void **key, void **value)
{
    *key = GINT_TO_POINTER(integer(coder, GPOINTER_TO_INT(*key)));
    *value = (void *)node_link(coder, NODE_EXPR, *value);
}

static void code_offsets(Coder *coder, void **key, void **value)
{
    *key = GINT_TO_POINTER(integer(coder, GPOINTER_TO_INT(*key)));
    *value = GINT_TO_POINTER(integer(coder, GPOINTER_TO_INT(*value)));
}

static void code_route(Coder *coder, void **key, void **value)
{
    *key = (void *)code_text(coder, *key);
    if (coder->is_reading)
        *value = ARENA_NEW(coder->arena, Route);
    Route *route = *value;
    ASSERT(route);
    TEXT(route->value);
    TEXT(route->open);
    TEXT(route->close);
}

static void code_table(Coder *coder, GHashTable *table, void (*code)(Coder *, void **, void **))
{
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, table);
    for (int left = length(coder, (int)g_hash_table_size(table)); left > 0; left--) {
        void *key = NULL;
        void *value = NULL;
        if (!coder->is_reading)
            g_hash_table_iter_next(&entries, &key, &value);
        code(coder, &key, &value);
        if (coder->is_reading && (key || (code != code_name && code != code_route)))
            g_hash_table_insert(table, key, value);
    }
}

/* All of a struct that holds nothing but flags. */
static void code_flags(Coder *coder, void *flags, size_t size)
{
    bool *each = flags;
    coder->has_failed |= integer(coder, (int64_t)size) != (int64_t)size;
    for (size_t i = 0; i < size / sizeof *each; i++)
        NUMBER(each[i]);
}

static void code_routine(Coder *coder, Routine *routine)
{
    LINK(NODE_SYMBOL, routine->symbol);
    code_span(coder, &routine->span);
    code_symbols(coder, &routine->parameters);
    LINK(NODE_SYMBOL, routine->result);
    LINK(NODE_STMT, routine->body);
    if (coder->is_reading)
        routine->details = ARENA_NEW(coder->arena, RoutineDetails);
    RoutineDetails *details = (RoutineDetails *)routine->details;
    LINK(NODE_STMT, details->body);
    NUMBER(details->has_malloc);
    NUMBER(details->has_size_t);
    NUMBER(details->has_uintptr_t);
    if (coder->is_reading)
        details->routes = arena_string_table(coder->arena);
    code_table(coder, details->routes ? details->routes : arena_string_table(coder->arena),
               code_route);
    TEXT(details->instance);
    NUMBER(details->number);
    EACH(details->dormant) code_span(coder, &details->dormant.items[i]);
    code_span(coder, &details->awakener);
}

static void code_unit(Coder *coder, Unit *unit)
{
    /* A bundle holds no literal reading, so the details of one are left out. */
    UnitDetails *details = (UnitDetails *)unit->details;
    LINK(NODE_SOURCE, unit->source);
    code_flags(coder, &unit->rules, sizeof unit->rules);
    EACH(unit->routines) code_routine(coder, &unit->routines.items[i]);
    EACH(unit->comments) code_span(coder, &unit->comments.items[i]);
    code_table(coder, unit->names, code_name);
    NUMBER(unit->handles);
    NUMBER(unit->simd_hint);
    NUMBER(details->is_cpp);
    NUMBER(details->is_before_cpp17);
    NUMBER(details->is_c89);
    code_table(coder, details->loose, code_loose);
    code_table(coder, details->opaque, code_opaque);
    code_table(coder, details->pragmas, code_pragma);
    code_table(coder, details->inlined, code_offsets);
    code_table(coder, details->assigning, code_assigning);
    EACH(details->aliases)
    {
        NUMBER(details->aliases.items[i].use);
        NUMBER(details->aliases.items[i].declaration);
    }
    NUMBER(details->includes_end);
}

static const Language *c_language(bool is_cpp)
{
    return language_of_path(is_cpp ? "unit.cpp" : "unit.c");
}

/* Writing a node may add nodes to any table. */
static json_t *write_tables(Coder *coder)
{
    json_t *tables = json_array();
    for (int kind = 0; kind < NODE_KINDS; kind++)
        json_array_append_new(tables, json_array());
    for (int kind = 0; kind < NODE_KINDS;) {
        json_t *table = json_array_get(tables, (size_t)kind);
        if (json_array_size(table) == (size_t)coder->nodes[kind].count) {
            kind++;
            continue;
        }
        coder->row = json_array();
        code_node[kind](coder, coder->nodes[kind].items[json_array_size(table)]);
        json_array_append_new(table, coder->row);
        kind = 0;
    }
    return tables;
}

const char *saved_unit_write(Arena *arena, const Unit *unit)
{
    if (unit->language != c_language(false) && unit->language != c_language(true))
        return NULL;
    json_t *own = json_array();
    Coder coder = {.arena = arena, .numbers = arena_pointer_table(arena), .row = own};
    code_unit(&coder, (Unit *)unit);
    json_t *all = json_pack("{si so so}", "version", SAVED_UNIT_VERSION, "unit", own, "nodes",
                            write_tables(&coder));
    char *written = arena_defer(arena, json_dumps(all, JSON_COMPACT), free);
    json_decref(all);
    return written;
}

static void start_row(Coder *coder, json_t *row)
{
    coder->has_failed |= coder->next != json_array_size(coder->row);
    coder->row = row;
    coder->next = 0;
}

static Unit *read_unit(Coder *coder, const json_t *all)
{
    Arena *arena = coder->arena;
    const json_t *tables = json_object_get(all, "nodes");
    for (size_t kind = 0; kind < NODE_KINDS; kind++)
        for (size_t i = 0; i < json_array_size(json_array_get(tables, kind)); i++)
            VECTOR_PUSH(arena, &coder->nodes[kind], arena_alloc(arena, node_sizes[kind]));
    for (size_t kind = 0; kind < NODE_KINDS; kind++)
        for (int i = 0; i < coder->nodes[kind].count; i++) {
            start_row(coder, json_array_get(json_array_get(tables, kind), (size_t)i));
            code_node[kind](coder, coder->nodes[kind].items[i]);
        }
    UnitDetails *details = ARENA_NEW(arena, UnitDetails);
    *details = (UnitDetails){.loose = arena_pointer_table(arena),
                             .opaque = arena_pointer_table(arena),
                             .pragmas = arena_pointer_table(arena),
                             .inlined = arena_pointer_table(arena),
                             .assigning = arena_pointer_table(arena)};
    Unit *unit = ARENA_NEW(arena, Unit);
    *unit = (Unit){.arena = arena, .names = arena_string_table(arena), .details = details};
    start_row(coder, json_object_get(all, "unit"));
    code_unit(coder, unit);
    start_row(coder, NULL);
    unit->language = c_language(details->is_cpp);
    if (coder->has_failed || !unit->source)
        return NULL;
    facts_read(unit, &(Diag){0});
    return unit;
}

Unit *saved_unit_read(Arena *arena, const char *text)
{
    json_t *all = json_loads(text, 0, NULL);
    Unit *unit = json_integer_value(json_object_get(all, "version")) == SAVED_UNIT_VERSION
                     ? read_unit(&(Coder){.arena = arena, .is_reading = true}, all)
                     : NULL;
    json_decref(all);
    return unit;
}
