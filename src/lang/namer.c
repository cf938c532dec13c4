/* Chooses names while a routine is printed. */
#include "lang/namer.h"

#include <string.h>

struct Namer {
    Arena *arena;
    const Unit *unit;
    GHashTable *names; /* by symbol */
    GHashTable *taken; /* the set of open_keys */
    StringList open_keys;
    SymbolList renamed;
    SymbolList visible; /* while clashes are sought: the user's declarations, innermost last */
};

static bool find_hiding(const Expr *expr, void *context)
{
    Namer *namer = context;
    if (expr->kind != EXPR_VARIABLE || expr->as.symbol->is_generated)
        return true;
    const Symbol *used = expr->as.symbol;
    for (int i = namer->visible.count - 1; i >= 0 && namer->visible.items[i] != used; i--)
        if (strcmp(namer->visible.items[i]->name, used->name) == 0)
            symbol_list_add(namer->arena, &namer->renamed, namer->visible.items[i]);
    return true;
}

static void make_visible(Namer *namer, const Symbol *symbol, int scope)
{
    if (symbol->is_generated)
        return;
    for (int i = scope; i < namer->visible.count; i++)
        if (strcmp(namer->visible.items[i]->name, symbol->name) == 0)
            symbol_list_add(namer->arena, &namer->renamed, symbol);
    VECTOR_PUSH(namer->arena, &namer->visible, symbol);
}

static void find_clashes(Namer *namer, const Stmt *stmt, int scope)
{
    bool is_sequence = stmt->kind == STMT_BLOCK && !stmt->as.block.is_scope;
    int outer = namer->visible.count;
    if (stmt->kind == STMT_DECLARE)
        make_visible(namer, stmt->as.declare.symbol, scope);
    if (stmt->kind == STMT_LOOP && stmt->as.loop.declares_counter)
        make_visible(namer, stmt->as.loop.counter, outer);
    else if (stmt->kind == STMT_LOOP)
        find_hiding(&(Expr){.kind = EXPR_VARIABLE, .as.symbol = stmt->as.loop.counter}, namer);
    bool has_start = stmt->kind == STMT_WHILE && stmt->as.repeat.start;
    if (has_start)
        find_clashes(namer, stmt->as.repeat.start, outer);
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        expr_walk(stmt_expr(stmt, i), find_hiding, namer);
    int inner = namer->visible.count;
    for (int i = has_start, count = stmt_child_count(stmt); i < count; i++) {
        find_clashes(namer, stmt_child(stmt, i), is_sequence ? scope : inner);
        if (stmt->kind != STMT_BLOCK)
            namer->visible.count = inner;
    }
    if (stmt->kind != STMT_DECLARE && !is_sequence)
        namer->visible.count = outer;
}

Namer *namer_new(Arena *arena, const Unit *unit, const Stmt *body)
{
    Namer *namer = ARENA_NEW(arena, Namer);
    namer->arena = arena;
    namer->unit = unit;
    namer->names = arena_pointer_table(arena);
    namer->taken = arena_string_table(arena);
    if (body)
        find_clashes(namer, body, 0);
    return namer;
}

int namer_open(const Namer *namer)
{
    return namer->open_keys.count;
}

void namer_close(Namer *namer, int scope)
{
    while (namer->open_keys.count > scope)
        g_hash_table_remove(namer->taken, namer->open_keys.items[--namer->open_keys.count]);
}

static bool claim(Namer *namer, const char *name)
{
    char *key = arena_strdup(namer->arena, name);
    for (char *letter = key; *letter && namer->unit->rules.ignores_case; letter++)
        *letter = g_ascii_tolower(*letter);
    if (g_hash_table_contains(namer->unit->names, key) || g_hash_table_contains(namer->taken, key))
        return false;
    g_hash_table_add(namer->taken, key);
    VECTOR_PUSH(namer->arena, &namer->open_keys, key);
    return true;
}

const char *namer_declare(Namer *namer, const Symbol *symbol)
{
    const char *hint = symbol->name, *name = hint;
    if (!symbol->is_generated && !symbol_list_has(&namer->renamed, symbol))
        return name;
    const char *joint = *hint && g_ascii_isdigit(hint[strlen(hint) - 1]) ? "_" : "";
    for (int number = 2; !claim(namer, name); number++)
        name = arena_printf(namer->arena, "%s%s%d", hint, joint, number);
    g_hash_table_insert(namer->names, (void *)symbol, (void *)name);
    return name;
}

const char *namer_name(const Namer *namer, const Symbol *symbol)
{
    const char *name = g_hash_table_lookup(namer->names, symbol);
    return name ? name : symbol->name;
}

const SymbolList *namer_renamed(const Namer *namer)
{
    return &namer->renamed;
}
