/* Symbols. */
#include "il/symbol.h"

#include "il/expr.h"

static Symbol *generate(Arena *arena, const char *name, SymbolKind kind, const Type *type)
{
    Symbol *symbol = ARENA_NEW(arena, Symbol);
    symbol->name = arena_strdup(arena, name);
    symbol->kind = kind;
    symbol->type = type_mutable(arena, type);
    symbol->is_generated = true;
    return symbol;
}

const Symbol *symbol_fresh(Arena *arena, const char *name, const Type *type)
{
    return generate(arena, name, SYMBOL_LOCAL, type);
}

const Symbol *symbol_constant(Arena *arena, const char *name, const Expr *value)
{
    Symbol *symbol = generate(arena, name, SYMBOL_CONSTANT, value->type);
    symbol->value = value;
    return symbol;
}

bool symbol_list_has(const SymbolList *list, const Symbol *symbol)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == symbol)
            return true;
    return false;
}

void symbol_list_add(Arena *arena, SymbolList *list, const Symbol *symbol)
{
    if (!symbol_list_has(list, symbol))
        VECTOR_PUSH(arena, list, symbol);
}
