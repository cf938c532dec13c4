/* Copies a routine's tree without any of its text. The copy computes the same bits only if both
 * files are compiled alike. */
#include "lang/import.h"

#include "il/build.h"
#include "lang/linker.h"

#include <string.h>

void import_fail(Importing *import, const char *code, const char *name, const char *reason)
{
    if (import->code)
        return;
    import->code = code;
    import->name = name;
    import->reason = reason;
}

bool import_is_copy(const Symbol *symbol)
{
    return symbol->is_generated && symbol->kind == SYMBOL_GLOBAL && symbol->value;
}

typedef struct {
    SymbolTest *test;
    const void *context;
    const Symbol *found;
} SymbolSearch;

static bool find_symbol(const Expr *expr, void *context)
{
    SymbolSearch *search = context;
    if (!search->found && expr->kind == EXPR_VARIABLE &&
        search->test(expr->as.symbol, search->context))
        search->found = expr->as.symbol;
    return !search->found;
}

const Symbol *import_find_symbol(const Routine *routine, SymbolTest *test, const void *context)
{
    SymbolSearch search = {test, context, NULL};
    stmt_walk_exprs(routine->body, find_symbol, &search);
    return search.found;
}

static const Importer *importer_of(const Importing *import)
{
    return import->to.unit->language->importer;
}

/* The caller's own type for a record, which knows its fields in the caller's terms. */
static bool find_record(const Expr *expr, void *context)
{
    const Type **record = context;
    for (const Type *type = expr->type; type; type = type->element)
        if (type_equal(type, *record))
            *record = type;
    return true;
}

const Type *import_type(Importing *import, const Type *type)
{
    if (!type || (!type->spelling && !type->element))
        return type;
    const Type *model = type;
    if (type->kind == TYPE_RECORD)
        stmt_walk_exprs(import->to.routine->body, find_record, (void *)&model);
    Type *own = arena_copy(import->arena, model, sizeof *model);
    own->is_const = type->is_const;
    own->is_volatile = type->is_volatile;
    own->spelling = type->spelling ? importer_of(import)->spelling(import, type) : NULL;
    own->element = import_type(import, type->element);
    if (!type->dimensions)
        return own;
    Dimension *dimensions = ARENA_ARRAY(import->arena, Dimension, type->rank);
    for (int i = 0; i < type->rank; i++)
        dimensions[i] = (Dimension){import_expr(import, type->dimensions[i].lower),
                                    import_expr(import, type->dimensions[i].extent)};
    own->dimensions = dimensions;
    return own;
}

static bool is_own(const Importing *import, const Symbol *symbol)
{
    return symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER ||
           symbol_list_has(&import->from.routine->parameters, symbol);
}

static const Symbol *import_local(Importing *import, const Symbol *symbol)
{
    Symbol *own = g_hash_table_lookup(import->locals, symbol);
    if (own)
        return own;
    if (!is_own(import, symbol))
        import_fail(import, "scope", symbol->name, "is declared or counted, and is not local");
    own = arena_copy(import->arena, symbol, sizeof *symbol);
    g_hash_table_insert(import->locals, (void *)symbol, own);
    own->is_generated = true;
    own->span = NOWHERE;
    own->value = NULL;
    own->type = import_type(import, symbol->type);
    return own;
}

const Expr *import_expr(Importing *import, const Expr *expr)
{
    if (!expr || import->code)
        return expr;
    if (expr->kind == EXPR_VARIABLE)
        return is_own(import, expr->as.symbol)
                   ? build_variable(import->arena, import_local(import, expr->as.symbol))
                   : importer_of(import)->name(import, expr->as.symbol);
    if (expr->kind == EXPR_OPAQUE && strcmp(expr->as.opaque.form, FORM_LIST) != 0)
        import_fail(import, "opaque", expr_describe(import->arena, expr), "is not understood");
    Expr *copy = build_expr(import->arena, expr->kind, import_type(import, expr->type), NULL, 0);
    copy->as = expr->as;
    copy->span = expr->kind == EXPR_OPAQUE ? NOWHERE : import->call;
    for (int i = 0; i < expr->operands.count; i++)
        VECTOR_PUSH(import->arena, &copy->operands, import_expr(import, expr->operands.items[i]));
    if (expr->kind == EXPR_MACRO)
        *copy = *copy->operands.items[0];
    return import->code ? expr : importer_of(import)->node(import, expr, copy);
}

static const Stmt *import_stmt(Importing *import, const Stmt *stmt)
{
    Arena *arena = import->arena;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        stmt = stmt_with_expr(arena, stmt, i, import_expr(import, stmt_expr(stmt, i)));
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        stmt = stmt_with_child(arena, stmt, i, import_stmt(import, stmt_child(stmt, i)));
    Stmt *copy = stmt_copy(arena, stmt);
    copy->span = NOWHERE;
    copy->note = NULL;
    if (stmt->kind == STMT_DECLARE)
        copy->as.declare.symbol = import_local(import, stmt->as.declare.symbol);
    if (stmt->kind == STMT_LOOP)
        copy->as.loop.counter = import_local(import, stmt->as.loop.counter);
    return copy;
}

bool import_routine(Importing *import, Routine *routine)
{
    Arena *arena = import->arena;
    const Unit *to = import->to.unit, *from = import->from.unit;
    const char *name = routine->symbol->name;
    const char *flag = linker_other_flag(to, from);
    if (!importer_of(import) || to->language->importer != from->language->importer)
        import_fail(import, "other-build", name, "is written in another language");
    else if (flag)
        import_fail(
            import, "other-build", name,
            arena_printf(arena, "is compiled otherwise: only one of the files has %s", flag));
    else if (to->rules.strict_aliasing && !from->rules.strict_aliasing)
        import_fail(import, "other-build", name, "is in a file that reads memory as several types");
    if (import->code)
        return false;
    import->locals = arena_pointer_table(arena);
    const SymbolList parameters = routine->parameters;
    routine->parameters = (SymbolList){0};
    for (int i = 0; i < parameters.count; i++)
        VECTOR_PUSH(arena, &routine->parameters, import_local(import, parameters.items[i]));
    if (routine->result)
        routine->result = import_local(import, routine->result);
    routine->body = import_stmt(import, routine->body);
    if (!import->code && importer_of(import)->finish)
        importer_of(import)->finish(import);
    return !import->code;
}
