/* Types as C declares them. */
#include "lang/c/print/printer.h"

#include "base/diag.h"

#include <string.h>

static const char *integer_name(const Type *type)
{
    switch (type->size) {
    case 1:
        return type->is_unsigned ? "unsigned char" : "signed char";
    case 2:
        return type->is_unsigned ? "unsigned short" : "short";
    case 8:
        return type->is_unsigned ? "unsigned long" : "long";
    default:
        return type->is_unsigned ? "unsigned" : "int";
    }
}

static const char *real_name(int size)
{
    return size == sizeof(float) ? "float" : size == sizeof(double) ? "double" : "long double";
}

static const char *base_name(const Printer *printer, const Type *type)
{
    if (g_strcmp0(type->spelling, ADDRESS_SPELLING) == 0)
        return print_address_type((Printer *)printer)->spelling;
    if (type->spelling)
        return strpbrk(type->spelling, "([") && !printer->details->is_cpp
                   ? arena_printf(printer->arena, "__typeof__(%s)", type->spelling)
                   : type->spelling;
    switch (type->kind) {
    case TYPE_BOOLEAN:
        return printer->details->is_cpp ? "bool" : "int";
    case TYPE_INTEGER:
        return integer_name(type);
    case TYPE_REAL:
        return real_name(type->size);
    case TYPE_COMPLEX:
        return arena_printf(printer->arena, "%s _Complex", real_name(type->size / 2));
    case TYPE_UNKNOWN:
        return printer->details->is_cpp ? "auto" : "__auto_type";
    case TYPE_VOID:
    case TYPE_TEXT:
    case TYPE_POINTER:
    case TYPE_ARRAY:
    case TYPE_RECORD:
        return "void";
    }
    UNREACHABLE();
}

static bool is_derived(const Type *type)
{
    return type->kind == TYPE_ARRAY || (type->kind == TYPE_POINTER && !type->spelling);
}

static void print_qualifiers(Printer *printer, const Type *type)
{
    bool has_keyword = !printer->details->is_cpp && !printer->details->is_c89;
    put(printer, type->is_const ? "const " : "");
    put(printer, type->is_volatile ? "volatile " : "");
    put(printer, !type->is_restrict ? "" : has_keyword ? "restrict " : "__restrict ");
}

static void print_before_name(Printer *printer, const Type *type)
{
    if (!is_derived(type)) {
        print_qualifiers(printer, type);
        const char *name = base_name(printer, type);
        writer_name(&printer->writer, name, name);
        put(printer, " ");
        return;
    }
    print_before_name(printer, type->element);
    if (type->kind == TYPE_POINTER) {
        put(printer, type->element->kind == TYPE_ARRAY ? "(*" : "*");
        print_qualifiers(printer, type);
    }
}

static void print_after_name(Printer *printer, const Type *type)
{
    if (!is_derived(type))
        return;
    if (type->kind == TYPE_POINTER && type->element->kind == TYPE_ARRAY)
        put(printer, ")");
    for (int i = 0; i < type->rank; i++) {
        put(printer, "[");
        if (type->dimensions[i].extent)
            print_expr(printer, type->dimensions[i].extent, BINDS_CONDITIONAL);
        put(printer, "]");
    }
    print_after_name(printer, type->element);
}

void print_declarator(Printer *printer, const Type *type, const char *name)
{
    GString *out = printer->writer.out;
    print_before_name(printer, type);
    if (!*name && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    put(printer, name);
    print_after_name(printer, type);
}

void print_declared(Printer *printer, const Symbol *symbol, const Type *type)
{
    const char *name = namer_declare(printer->namer, symbol);
    if (type)
        print_before_name(printer, type);
    const int begin = ink(printer);
    put(printer, name);
    const bool is_renamed = !symbol->is_generated && strcmp(name, symbol->name) != 0;
    marks_add(printer->writer.marks,
              (Mark){MARK_DECLARATION, begin, .key = symbol, .type = type,
                     .owner = printer->writer.owner, .old_name = is_renamed ? symbol->name : NULL});
    if (type)
        print_after_name(printer, type);
}

bool print_may_use(const Printer *printer, bool is_declared)
{
    return is_declared && !g_hash_table_contains(printer->routine->respelt, RESPELT_LIBRARY);
}

static const Type *wide_unsigned(Printer *printer, const char *spelling)
{
    Type type = {
        .kind = TYPE_INTEGER, .size = sizeof(size_t), .is_unsigned = true, .spelling = spelling};
    return arena_copy(printer->arena, &type, sizeof type);
}

const Type *print_size_type(Printer *printer)
{
    return wide_unsigned(
        printer, print_may_use(printer, printer->routine->has_size_t) ? "size_t" : "__SIZE_TYPE__");
}

const Type *print_address_type(Printer *printer)
{
    if (print_may_use(printer, printer->routine->has_uintptr_t))
        return wide_unsigned(printer, "uintptr_t");
    return print_may_use(printer, printer->routine->has_size_t)
               ? print_size_type(printer)
               : wide_unsigned(printer, "__UINTPTR_TYPE__");
}
