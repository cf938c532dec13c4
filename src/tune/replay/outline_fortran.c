/* Outlining in Fortran.
 *
 * Modules and hosts cannot be entered from outside, so a replay is a subroutine that stands alone.
 * Its arrays are dummies of explicit shape, its scalars are locals as they mostly were, its
 * constants and kinds are declared again, and components, macros and statement functions are
 * written out. */
#include "tune/replay/outline.h"

#include "il/build.h"
#include "lang/fortran/fortran.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Outline *outline;
    const Unit *unit;
    const Stmt *nest;
    GHashTable *constants; /* the names that have been declared, in lower case */
    GString *out;
    bool has_failed;
} Writer;

G_GNUC_PRINTF(2, 3) static void line(const Writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fortran_print_line(writer->unit, arena_vprintf(writer->arena, format, arguments), writer->out);
    va_end(arguments);
}

static const Expr *write_out(const Expr *expr, void *context)
{
    const Writer *writer = context;
    const Interface *interface = writer->outline->interface;
    if (expr->kind == EXPR_MACRO) {
        const Expr *inner = expr_map(writer->arena, expr->operands.items[0], write_out, context);
        return inner->kind == EXPR_BINARY
                   ? build_expr(writer->arena, EXPR_PAREN, inner->type, &inner, 1)
                   : inner;
    }
    for (int i = 0; expr->kind == EXPR_MEMBER && i < interface->variables.count; i++)
        if (expr_equal(interface->variables.items[i].value, expr))
            return build_variable(writer->arena, interface->variables.items[i].symbol);
    return NULL;
}

static const char *expr_text(Writer *writer, const Expr *expr)
{
    GString *text = arena_string(writer->arena);
    fortran_print_expr(writer->unit, expr_map(writer->arena, expr, write_out, writer), text);
    return text->str;
}

static const char *type_text(Writer *writer, const Type *type)
{
    const char *text = fortran_type_text(writer->arena, type);
    writer->has_failed |= !text;
    return text ? text : "";
}

static bool is_new_constant(const Writer *writer, const char *name)
{
    char *key = arena_defer(writer->arena, g_ascii_strdown(name, -1), g_free);
    return g_hash_table_add(writer->constants, key);
}

/* The name in a type that is spelt like real(dp). */
static void declare_kind(const Writer *writer, const Type *type)
{
    type = type->kind == TYPE_ARRAY ? type->element : type;
    const char *open =
        type->spelling && type_is_arithmetic(type) ? strchr(type->spelling, '(') : NULL;
    if (!open || !g_regex_match_simple("^\\([A-Za-z]\\w*\\)$", open, 0, 0))
        return;
    const char *name = arena_strndup(writer->arena, open + 1, strlen(open) - 2);
    if (is_new_constant(writer, name))
        line(writer, "integer, parameter :: %s = %d", name,
             type->kind == TYPE_COMPLEX ? type->size / 2 : type->size);
}

/* A routine with a place in the source is the user's own, which the replay does not have. */
static bool declare_constants(const Expr *expr, void *context)
{
    Writer *writer = context;
    declare_kind(writer, expr->type);
    const Symbol *symbol = expr->kind == EXPR_VARIABLE ? expr->as.symbol : NULL;
    writer->has_failed |= symbol && symbol->kind == SYMBOL_ROUTINE && symbol->span.source;
    if (!symbol || symbol->kind != SYMBOL_CONSTANT || stmt_declares(writer->nest, symbol) ||
        !is_new_constant(writer, symbol->name))
        return true;
    writer->has_failed |= !symbol->value;
    if (symbol->value) {
        expr_walk(symbol->value, declare_constants, writer);
        line(writer, "%s, parameter :: %s = %s", type_text(writer, symbol->type), symbol->name,
             expr_text(writer, symbol->value));
    }
    return true;
}

static bool declare_for_stmt(const Stmt *stmt, void *context)
{
    if (stmt->kind == STMT_DECLARE)
        declare_kind(context, stmt->as.declare.symbol->type);
    for (int i = 0; stmt->kind == STMT_GUARD && i < stmt->as.guard.buffers.count; i++)
        declare_kind(context, stmt->as.guard.buffers.items[i]->type);
    return true;
}

static const char *shape_text(Writer *writer, const Type *type)
{
    GString *text = arena_string(writer->arena);
    for (int i = 0; i < type->rank; i++) {
        const Dimension *own = &type->dimensions[i];
        expr_walk(own->lower, declare_constants, writer);
        g_string_append_printf(text, "%c%s:", i ? ',' : '(', expr_text(writer, own->lower));
        if (!own->extent) {
            g_string_append_c(text, '*');
            continue;
        }
        expr_walk(own->extent, declare_constants, writer);
        const Expr *end = build_sum(writer->arena, own->extent, own->lower);
        g_string_append(text, expr_text(writer, build_offset(writer->arena, end, -1)));
    }
    g_string_append_c(text, ')');
    return text->str;
}

/* Arrays, and the scalars that their bounds name, are the dummies themselves. */
static bool is_dummy(const Interface *interface, int slot)
{
    const Symbol *symbol = interface->variables.items[slot].symbol;
    bool is_named = false;
    for (int i = 0; i < interface->variables.count; i++) {
        const Type *type = interface->variables.items[i].type;
        for (int k = 0; k < type->rank; k++)
            is_named |=
                expr_mentions(type->dimensions[k].lower, symbol) ||
                (type->dimensions[k].extent && expr_mentions(type->dimensions[k].extent, symbol));
    }
    return is_named || symbol->type->kind == TYPE_ARRAY;
}

static const char *dummy_name(const Writer *writer, int slot)
{
    const Interface *interface = writer->outline->interface;
    if (is_dummy(interface, slot))
        return interface->variables.items[slot].symbol->name;
    return arena_printf(writer->arena, "whet_slot_%d", slot);
}

static void declare_variables(Writer *writer)
{
    const Interface *interface = writer->outline->interface;
    for (int i = 0; i < interface->variables.count; i++) {
        const Variable *variable = &interface->variables.items[i];
        const char *type = type_text(writer, variable->type);
        const char *shape = variable->type->rank ? shape_text(writer, variable->type) : "";
        declare_kind(writer, variable->type);
        line(writer, "%s :: %s%s", type, dummy_name(writer, i), shape);
        if (!is_dummy(interface, i))
            line(writer, "%s :: %s", type, variable->symbol->name);
    }
}

static void copy_scalars(const Writer *writer, bool is_back)
{
    const Interface *interface = writer->outline->interface;
    for (int i = 0; i < interface->variables.count; i++) {
        const Variable *variable = &interface->variables.items[i];
        const char *names[] = {variable->symbol->name, dummy_name(writer, i)};
        if (!is_dummy(interface, i) && (!is_back || (variable->flags & DATA_WRITTEN)))
            line(writer, "%s = %s", names[is_back], names[!is_back]);
    }
}

/* The entry calls the nest through a pointer, so that no interface is checked. */
const char *outline_fortran(Arena *arena, const Outline *wanted)
{
    Writer writer = {.arena = arena,
                     .outline = wanted,
                     .unit = wanted->variant.unit,
                     .constants = arena_string_table(arena),
                     .out = arena_string(arena)};
    writer.nest = stmt_map_exprs(arena, wanted->variant.stmt, write_out, &writer);
    GString *dummies = arena_string(arena);
    GString *addresses = arena_string(arena);
    for (int i = 0; i < wanted->interface->variables.count; i++) {
        g_string_append_printf(dummies, "%s%s", i ? ", " : "", dummy_name(&writer, i));
        g_string_append_printf(addresses, "%s%%val(slots(%d))", i ? ", " : "", i + 1);
    }
    line(&writer, "subroutine whet_body(%s)", dummies->str);
    line(&writer, "implicit none");
    stmt_walk_exprs(writer.nest, declare_constants, &writer);
    stmt_walk(writer.nest, declare_for_stmt, &writer);
    declare_variables(&writer);
    GString *statements = arena_string(arena);
    fortran_print_apart(writer.unit, wanted->variant.routine, writer.nest, writer.out, statements);
    copy_scalars(&writer, false);
    g_string_append(writer.out, statements->str);
    copy_scalars(&writer, true);
    line(&writer, "end subroutine");
    line(&writer, "subroutine whet_entry(slots) bind(c)");
    line(&writer, "integer(8) :: slots(*)");
    line(&writer, "external whet_body");
    line(&writer, "procedure(), pointer :: whet_nest");
    line(&writer, "whet_nest => whet_body");
    line(&writer, "call whet_nest(%s)", addresses->str);
    line(&writer, "end subroutine");
    return writer.has_failed ? NULL : writer.out->str;
}
