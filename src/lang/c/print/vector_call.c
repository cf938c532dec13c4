/* A vector loop that only passes whet's own buffer through a library function:
 *
 *     for (lane = 0; lane < count; lane++)
 *         root_lanes[lane] = sqrt(root_lanes[lane]);
 *
 * No compiler vectorizes that while the function may set errno, and no pragma or attribute tells
 * both gcc and clang otherwise for one call. So whole vectors go through the processor's square
 * root or glibc's vector function, where the build has that, and the plain loop does the rest. The
 * pass that made the loop has seen to errno. */
#include "lang/c/print/printer.h"

#include "effects/effects.h"
#include "il/build.h"

#include <string.h>

/* What the processor needs for a square root or for glibc's functions, at each width. */
static const struct {
    int bytes;
    const char *root_needs, *root, *library_needs;
    char library_letter;
} widths[] = {
    {64, "__AVX512F__", "\"vsqrtTYPE %0, %0\" : \"+v", "__AVX512F__", 'e'},
    {32, "__AVX__", "\"vsqrtTYPE %0, %0\" : \"+x", "__AVX2__", 'd'},
    {16, "__SSE2__", "\"sqrtTYPE %0, %0\" : \"+x", "__SSE2__", 'b'},
};

static bool is_own_element(const Expr *expr, const Symbol *counter)
{
    const Symbol *array =
        expr->kind == EXPR_ELEMENT ? expr_variable(expr->operands.items[0]) : NULL;
    return array && array->is_generated && array->type->rank == 1 &&
           expr_variable(expr->operands.items[1]) == counter;
}

/* The function's name without its namespace and its suffix, or NULL if this is another loop. */
static const char *function_of(Printer *printer, const Loop *loop)
{
    const Stmt *body = stmt_unwrap(loop->body);
    int64_t first = 0, step = 0;
    if (loop->mode != RUN_SIMD || body->kind != STMT_ASSIGN || body->as.assign.op != OP_NONE ||
        !loop->counter->is_generated || loop->compare != OP_LESS ||
        !expr_constant(loop->first, &first) || first != 0 || !expr_constant(loop->step, &step) ||
        step != 1 || body->span.source)
        return NULL;
    const Expr *call = body->as.assign.value;
    bool fits = call->kind == EXPR_CALL && call->operands.count > 1 &&
                call->type->kind == TYPE_REAL && call->type->size <= type_double.size &&
                expr_equal(body->as.assign.target, call->operands.items[1]) &&
                (effects_calls_library(printer->unit, call, LIBRARY_ROOT) ||
                 effects_calls_library(printer->unit, call, LIBRARY_VECTOR));
    for (int i = 1; fits && i < call->operands.count; i++)
        fits = is_own_element(call->operands.items[i], loop->counter) &&
               type_equal(call->operands.items[i]->type, call->type);
    if (!fits)
        return NULL;
    g_auto(GStrv) parts = g_regex_split_simple("^(?:\\w*::|__builtin_)?(erf|\\w+?)f?$",
                                               expr_variable(call->operands.items[0])->name, 0, 0);
    return parts[0] && parts[1] ? arena_strdup(printer->arena, parts[1]) : NULL;
}

static void print_directive(Printer *printer, const char *text)
{
    writer_own_line(&printer->writer);
    put(printer, text);
    printer->writer.must_break = true;
}

static void print_vector_at(Printer *printer, const Expr *element)
{
    put(printer, "*(whet_vector *)&");
    print_expr(printer, element, BINDS_POSTFIX);
}

static void print_library_call(Printer *printer, const Expr *call, const char *function, int width)
{
    const bool is_single = call->type->size < type_double.size, has_two = call->operands.count > 2;
    const char *name =
        arena_printf(printer->arena, "_ZGV%cN%d%s_%s%s", widths[width].library_letter,
                     widths[width].bytes / call->type->size, has_two ? "vv" : "v", function,
                     is_single ? "f" : "");
    g_string_append_printf(printer->writer.out, "extern whet_vector whet%s(whet_vector%s)", name,
                           has_two ? ", whet_vector" : "");
    writer_blank(&printer->writer, 0);
    g_string_append_printf(printer->writer.out, "__asm__(\"%s\");", name);
    writer_line(&printer->writer);
    print_vector_at(printer, call->operands.items[1]);
    put(printer, " =");
    writer_blank(&printer->writer, 0);
    g_string_append_printf(printer->writer.out, "whet%s(", name);
    for (int i = 1; i < call->operands.count; i++) {
        put(printer, i > 1 ? ", " : "");
        print_vector_at(printer, call->operands.items[i]);
    }
    put(printer, ");");
}

/* Another configuration may give the buffer another type, so the loop tests its size. */
static void print_whole_vectors(Printer *printer, const Loop *loop, const char *function, int width)
{
    Arena *arena = printer->arena;
    Writer *writer = &printer->writer;
    const Expr *call = stmt_unwrap(loop->body)->as.assign.value, *element = call->operands.items[1];
    const Expr *counter = build_variable(arena, loop->counter);
    const int size = call->type->size, lanes = widths[width].bytes / size;
    writer_line(writer);
    put(printer, "for (; sizeof ");
    print_expr(printer, element, BINDS_POSTFIX);
    g_string_append_printf(writer->out, " == %d && ", size);
    print_expr(printer,
               build_binary(arena, OP_LESS_EQUAL, build_offset(arena, counter, lanes), loop->limit),
               BINDS_ORDER);
    put(printer, "; ");
    print_expr(printer, counter, BINDS_POSTFIX);
    g_string_append_printf(writer->out, " += %d) ", lanes);
    const int scope = print_open_brace(printer);
    writer_line(writer);
    g_string_append_printf(writer->out, "typedef %s whet_vector",
                           size < type_double.size ? "float" : "double");
    writer_blank(writer, 0);
    g_string_append_printf(writer->out, "__attribute__((vector_size(%d), aligned(%d), may_alias));",
                           widths[width].bytes, size);
    writer_line(writer);
    if (library_is_named(call, LIBRARY_ROOT)) {
        g_autoptr(GString) instruction = g_string_new(widths[width].root);
        g_string_replace(instruction, "TYPE", size < type_double.size ? "ps" : "pd", 1);
        g_string_append_printf(writer->out, "__asm__(%s\"(", instruction->str);
        print_vector_at(printer, element);
        put(printer, "));");
    } else {
        print_library_call(printer, call, function, width);
    }
    print_close_brace(printer, scope);
}

static const char *condition_for(Arena *arena, const char *function, int width)
{
    if (strcmp(function, "sqrt") == 0)
        return arena_printf(arena, "defined __GNUC__ && defined %s", widths[width].root_needs);
    const bool is_old = g_regex_match_simple("^(sin|cos|exp|log|pow)$", function, 0, 0);
    return arena_printf(
        arena, "defined __GLIBC__ && __GLIBC_MINOR__ >= %d && defined __x86_64__ && defined %s",
        is_old ? 22 : 35, widths[width].library_needs);
}

bool print_vector_call(Printer *printer, const Stmt *stmt)
{
    Arena *arena = printer->arena;
    const Loop *loop = &stmt->as.loop;
    const char *function = function_of(printer, loop);
    const Expr *call = function ? stmt_unwrap(loop->body)->as.assign.value : NULL;
    if (!call || (library_is_named(call, LIBRARY_ROOT) && strcmp(function, "sqrt") != 0))
        return false;
    writer_line(&printer->writer);
    const int scope = print_open_brace(printer);
    print_stmt(printer, build_declare(arena, loop->counter, loop->first));
    const int widest = loop->lanes ? 0 : 1;
    for (int width = widest; width < widest + 2; width++) {
        print_directive(printer, arena_printf(arena, "#%s %s", width == widest ? "if" : "elif",
                                              condition_for(arena, function, width)));
        print_whole_vectors(printer, loop, function, width);
    }
    print_directive(printer, "#endif");
    const Expr *counter = build_variable(arena, loop->counter);
    Stmt *rest = build_stmt(arena, STMT_WHILE), *next = build_assign(arena, counter, loop->step);
    next->as.assign.op = OP_ADD;
    rest->as.repeat = (While){.condition = build_binary(arena, OP_LESS, counter, loop->limit),
                              .body = loop->body,
                              .next = next};
    print_stmt(printer, rest);
    print_close_brace(printer, scope);
    return true;
}
