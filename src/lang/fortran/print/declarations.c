/* Declares what new code introduces: in the routine's specification part, or in a BLOCK where each
 * thread needs its own or where a name might clash with one that was not seen. */
#include "lang/fortran/print/printer.h"

#include <string.h>

Declarations *emit_new_declarations(Arena *arena)
{
    Declarations *declarations = ARENA_NEW(arena, Declarations);
    declarations->by_name = arena_string_table(arena);
    return declarations;
}

static bool is_constant(const Expr *expr)
{
    return expr_current_value(expr, &(int64_t){0});
}

static bool has_constant_shape(const Type *type)
{
    for (int i = 0; i < type->rank; i++)
        if (!is_constant(type->dimensions[i].extent) ||
            (type->dimensions[i].lower && !is_constant(type->dimensions[i].lower)))
            return false;
    return true;
}

static const char *bounds_of(FortranPrinter *printer, const Type *type, bool is_deferred)
{
    Arena *arena = printer->arena;
    GString *text = arena_string(arena);
    for (int i = 0; i < type->rank; i++) {
        const Expr *lower =
            type->dimensions[i].lower ? type->dimensions[i].lower : build_integer(arena, 0);
        const Expr *upper =
            build_offset(arena, build_sum(arena, lower, type->dimensions[i].extent), -1);
        g_string_append_printf(text, "%s%s:%s", i ? ", " : "(",
                               is_deferred ? "" : spell_expr(printer, lower, TIGHT_ANY),
                               is_deferred ? "" : spell_expr(printer, upper, TIGHT_ANY));
    }
    return g_string_append(text, type->rank ? ")" : "")->str;
}

const char *emit_shape(FortranPrinter *printer, const Symbol *array)
{
    return spell(printer, "%s%s", spell_symbol(printer, array),
                 bounds_of(printer, array->type, false));
}

/* A free name, which may be one that an earlier scope has declared in just the same way. */
static const char *choose_name(FortranPrinter *printer, const Symbol *symbol, const char *meaning,
                               bool *is_new)
{
    const char *hint = printer->lines.is_upper_case
                           ? arena_defer(printer->arena, g_ascii_strup(symbol->name, -1), g_free)
                           : symbol->name;
    const Symbol *stand_in = symbol_fresh(
        printer->arena, g_ascii_isalpha(*hint) ? hint : spell(printer, "v%s", hint), symbol->type);
    for (;;) {
        const char *name = namer_declare(printer->namer, stand_in);
        char *key = arena_defer(printer->arena, g_ascii_strdown(name, -1), g_free);
        const char *known = g_hash_table_lookup(printer->declarations->by_name, key);
        if (known && !g_str_equal(known, meaning))
            continue;
        *is_new = !known;
        g_hash_table_insert(printer->declarations->by_name, key, (void *)meaning);
        return name;
    }
}

bool emit_allows_volatile(const FortranPrinter *printer)
{
    return !printer->is_pure && printer->details->scanned->settings.has_block;
}

bool emit_declare(FortranPrinter *printer, const Symbol *symbol, bool is_buffer)
{
    Arena *arena = printer->arena;
    Declarations *declarations = printer->declarations;
    const Type *type = symbol->type;
    bool is_allocated = is_buffer || !has_constant_shape(type), is_new = false;
    const char *base = spell_type(printer, type->rank ? type->element : type);
    const char *rest = symbol->kind == SYMBOL_CONSTANT
                           ? spell(printer, " = %s", spell_expr(printer, symbol->value, TIGHT_ANY))
                           : bounds_of(printer, type, is_allocated);
    base = symbol->kind == SYMBOL_CONSTANT ? spell(printer, "%s, parameter ::", base)
           : is_allocated                  ? spell(printer, "%s, allocatable ::", base)
           : type->is_volatile && symbol->is_generated && emit_allows_volatile(printer)
               ? spell(printer, "%s, volatile ::", base)
           : printer->details->scanned->settings.is_fixed ? base
                                                          : spell(printer, "%s ::", base);
    const char *name = choose_name(printer, symbol, spell(printer, "%s%s", base, rest), &is_new);
    g_hash_table_insert(printer->names, (void *)symbol, (void *)name);
    if (!symbol->is_generated)
        symbol_list_add(arena, &printer->renamed, symbol);
    if (symbol->kind != SYMBOL_CONSTANT)
        VECTOR_PUSH(arena, &printer->introduced, name);
    if (is_new && symbol->kind == SYMBOL_CONSTANT) {
        VECTOR_PUSH(arena, &declarations->constants, spell(printer, "%s %s%s", base, name, rest));
    } else if (is_new) {
        VECTOR_PUSH(arena, &declarations->variables, spell(printer, "%s%s", name, rest));
        VECTOR_PUSH(arena, &declarations->types, base);
    }
    return is_allocated;
}

void emit_declarations(FortranPrinter *printer, const Declarations *declarations)
{
    enum { MOST_IN_A_STATEMENT = 24 };
    for (int i = 0; i < declarations->constants.count; i++)
        emit_line(printer, declarations->constants.items[i]);
    const StringList *types = &declarations->types;
    bool *is_done = ARENA_ARRAY(printer->arena, bool, types->count + 1);
    for (int i = 0; i < types->count; i++) {
        if (is_done[i])
            continue;
        GString *line = g_string_append(arena_string(printer->arena), types->items[i]);
        for (int k = i, count = 0; k < types->count && count < MOST_IN_A_STATEMENT; k++)
            if (!is_done[k] && (is_done[k] = g_str_equal(types->items[k], types->items[i])))
                g_string_append_printf(line, "%s %s", count++ ? "," : "",
                                       declarations->variables.items[k]);
        emit_line(printer, line->str);
    }
}

static bool find_declaration(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_DECLARE || stmt->kind == STMT_GUARD ||
                      (stmt->kind == STMT_LOOP && stmt->as.loop.declares_counter);
    return stmt->kind != STMT_BLOCK || !stmt->is_directed; /* that has a BLOCK of its own */
}

bool emit_declares(const Stmt *stmt)
{
    bool declares = false;
    stmt_walk(stmt, find_declaration, &declares);
    return declares;
}

/* Those of the routine's Repairs that the statement uses, and that no BLOCK around it has made. */
static SymbolList repairs_for(const FortranPrinter *printer, const Stmt *stmt)
{
    const SymbolList *all = &((const RoutineDetails *)printer->routine->details)->repairs->symbols;
    SymbolList own = {0};
    for (int i = 0; i < all->count; i++)
        if (!g_hash_table_contains(printer->names, all->items[i]) &&
            stmt_mentions(stmt, all->items[i]))
            VECTOR_PUSH(printer->arena, &own, all->items[i]);
    return own;
}

/* A module's entity comes in under a free name. An intrinsic function takes its own back. */
static void name_repairs(FortranPrinter *printer, const SymbolList *repairs)
{
    for (int i = 0; i < repairs->count; i++) {
        const Symbol *symbol = repairs->items[i];
        const char *name = symbol->name;
        if (entity_of(symbol)) {
            name = choose_name(printer, symbol, "", &(bool){false});
            symbol_list_add(printer->arena, &printer->renamed, symbol);
        }
        g_hash_table_insert(printer->names, (void *)symbol, (void *)name);
    }
}

static void emit_repairs(FortranPrinter *printer, const SymbolList *repairs)
{
    StringList intrinsics = {0};
    for (int i = 0; i < repairs->count; i++) {
        const Symbol *symbol = repairs->items[i];
        const char *name = g_hash_table_lookup(printer->names, symbol);
        g_hash_table_remove(printer->names, symbol);
        const Entity *entity = entity_of(symbol);
        if (!entity)
            VECTOR_PUSH(printer->arena, &intrinsics, name);
        else
            emit_line(printer, spell(printer, "use %s, only: %s => %s", entity->origin->scope->name,
                                     name, entity->origin->symbol.name));
    }
    for (int i = 0; i < intrinsics.count; i++)
        emit_line(printer, spell(printer, "intrinsic %s", intrinsics.items[i]));
}

void emit_in_block(FortranPrinter *printer, const Stmt *stmt)
{
    const SymbolList repairs = repairs_for(printer, stmt);
    if ((!emit_declares(stmt) && !repairs.count) || stmt->is_directed) {
        emit_stmt(printer, stmt);
        return;
    }
    emit_pending_label(printer);
    Declarations *outer = printer->declarations;
    GString *out = printer->lines.out, *inside = printer->lines.out = arena_string(printer->arena);
    int introduced = printer->introduced.count;
    printer->declarations = emit_new_declarations(printer->arena);
    name_repairs(printer, &repairs);
    emit_body(printer, stmt);
    printer->lines.out = out;
    emit_line(printer, spell(printer, "block"));
    printer->lines.indent += printer->step;
    emit_repairs(printer, &repairs);
    emit_declarations(printer, printer->declarations);
    printer->lines.indent -= printer->step;
    lines_break(&printer->lines);
    g_string_append(out, inside->str);
    emit_end(printer, NULL, "block");
    printer->declarations = outer;
    printer->introduced.count = introduced;
}
