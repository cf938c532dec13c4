/* Prints a file routine by routine. */
#include "lang/c/print/print.h"

#include "base/diag.h"
#include "il/build.h"
#include "lang/c/print/printer.h"
#include "lang/edit.h"
#include "lang/import.h"

static const RoutineDetails no_routine = {0};

typedef struct {
    Arena *arena;
    GHashTable *seen;
    SymbolList read, declared;
} Reads;

static bool note_read(const Expr *expr, void *context)
{
    Reads *reads = context;
    if (expr->kind == EXPR_VARIABLE && g_hash_table_add(reads->seen, (void *)expr->as.symbol))
        VECTOR_PUSH(reads->arena, &reads->read, expr->as.symbol);
    return true;
}

static bool note_reads(const Stmt *stmt, void *context)
{
    Reads *reads = context;
    bool only_sets = stmt->kind == STMT_ASSIGN && expr_variable(stmt->as.assign.target);
    for (int i = only_sets, count = stmt_expr_count(stmt); i < count; i++)
        expr_walk(stmt_expr(stmt, i), note_read, reads);
    if (stmt->kind == STMT_LOOP)
        note_read(build_variable(reads->arena, stmt->as.loop.counter), reads);
    if (stmt->kind == STMT_DECLARE)
        VECTOR_PUSH(reads->arena, &reads->declared, stmt->as.declare.symbol);
    return true;
}

static SymbolList newly_unused(Arena *arena, const Routine *routine)
{
    Reads before = {.arena = arena, .seen = arena_pointer_table(arena)};
    Reads now = {.arena = arena, .seen = arena_pointer_table(arena)};
    stmt_walk(((const RoutineDetails *)routine->details)->body, note_reads, &before);
    stmt_walk(routine->body, note_reads, &now);
    SymbolList unused = {0};
    for (int i = 0; i < before.read.count; i++) {
        const Symbol *symbol = before.read.items[i];
        bool is_declared =
            symbol->kind == SYMBOL_PARAMETER || symbol_list_has(&now.declared, symbol);
        if (is_declared && !g_hash_table_contains(now.seen, symbol))
            VECTOR_PUSH(arena, &unused, symbol);
    }
    return unused;
}

static Printer new_printer(Arena *arena, const Unit *unit, const Routine *routine, GString *out,
                           Marks *marks)
{
    Printer printer = {.arena = arena,
                       .unit = unit,
                       .details = unit->details,
                       .routine = routine ? routine->details : &no_routine,
                       .writer = {.arena = arena,
                                  .out = out,
                                  .newline = source_newline(unit->source),
                                  .never_wraps = !routine,
                                  .marks = marks,
                                  .owner = routine},
                       .namer = namer_new(arena, unit, routine ? routine->body : NULL),
                       .widths = arena_pointer_table(arena)};
    printer.writer.respelt = printer.routine->respelt;
    writer_imitate(&printer.writer, routine ? stmt_place(routine->body) : NOWHERE);
    return printer;
}

static void print_routine(Printer printer, InstanceBranches *branches, bool as_one_edit)
{
    const Routine *routine = printer.writer.owner;
    printer.unused = newly_unused(printer.arena, routine);
    printer.branches = branches;
    print_routine_body(&printer, routine->body, as_one_edit);
}

/* A printer of text that goes nowhere as a whole. */
static Printer new_draft(Arena *arena, const Unit *unit, const Routine *routine, const Marks *marks)
{
    GString *out = arena_string(arena);
    const Marks own = {arena, unit->source, .out = out};
    return new_printer(arena, unit, routine, out,
                       marks ? arena_copy(arena, &own, sizeof own) : NULL);
}

typedef VECTOR(const Routine *) Routines;

/* The changed routines that share one text. */
static void print_shared_body(Arena *arena, const Unit *unit, const Routines *routines,
                              GString *out, Marks *marks)
{
    Printer printer = new_printer(arena, unit, routines->items[0], out, marks);
    if (routines->count == 1) {
        print_routine(printer, NULL, false);
        return;
    }
    InstanceBranches branches = {0};
    for (int i = 0; i < routines->count; i++) {
        int first = branches.count;
        print_routine(new_draft(arena, unit, routines->items[i], marks), &branches, false);
        if (print_branches_cross(&branches, first)) {
            branches.count = first;
            print_routine(new_draft(arena, unit, routines->items[i], marks), &branches, true);
        }
    }
    printer.writer.owner = NULL;
    print_branches(&printer, stmt_place(routines->items[0]->body), &branches);
}

typedef struct {
    GPtrArray *headers, *copies;
    bool keeps_memory;
} Includes;

static bool note_header(const Expr *expr, void *context)
{
    Includes *includes = context;
    const char *header = expr->kind == EXPR_VARIABLE ? expr->as.symbol->header : NULL;
    if (header && !g_ptr_array_find_with_equal_func(includes->headers, header, g_str_equal, NULL))
        g_ptr_array_add(includes->headers, (void *)header);
    if (expr->kind == EXPR_VARIABLE && import_is_copy(expr->as.symbol) &&
        !g_ptr_array_find(includes->copies, expr->as.symbol, NULL))
        g_ptr_array_add(includes->copies, (void *)expr->as.symbol);
    includes->keeps_memory |=
        expr->kind == EXPR_INTRINSIC && expr->as.intrinsic == INTRINSIC_KEEP_MEMORY;
    return true;
}

static void print_copy(const Unit *unit, const Symbol *copy, const Symbol *last, GString *out)
{
    const char *newline = source_newline(unit->source);
    if (!last || !g_str_equal(last->defined_in, copy->defined_in))
        g_string_append_printf(out, "%s/* Copied by whet from %s: keep the two alike. */%s",
                               newline, copy->defined_in, newline);
    g_string_append(out, "static ");
    c_declare(unit, copy->type, copy->name, out);
    g_string_append_printf(out, " = %s;%s", copy->value->as.text, newline);
}

/* Prints the top of the file with the headers and the constants that new code needs. Returns where
 * it ends. */
static int print_includes(const Unit *unit, Writer *writer)
{
    GString *out = writer->out;
    const Source *source = unit->source;
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    Includes includes = {.headers = headers, .copies = copies};
    const char *newline = source_newline(source);
    for (int i = 0; i < unit->routines.count; i++)
        if (unit->routines.items[i].body->text != TEXT_VERBATIM)
            stmt_walk_exprs(unit->routines.items[i].body, note_header, &includes);
    int end = ((const UnitDetails *)unit->details)->includes_end;
    writer_copy(writer, (Span){source, 0, end});
    for (guint i = 0; i < headers->len; i++) {
        g_autofree char *name = g_strdup_printf("<%s>", (const char *)headers->pdata[i]);
        if (!g_strstr_len(source->text, end, name))
            g_string_append_printf(out, "#include %s%s", name, newline);
    }
    if (includes.keeps_memory)
        g_string_append_printf(out, "#ifdef __linux__%s#include <malloc.h>%s#endif%s", newline,
                               newline, newline);
    for (guint i = 0; i < copies->len; i++)
        print_copy(unit, copies->pdata[i], i ? copies->pdata[i - 1] : NULL, out);
    return end;
}

void c_print_marked(const Unit *unit, GString *out, Marks *marks)
{
    const Source *source = unit->source;
    Writer between = {.out = out, .marks = marks};
    int from = print_includes(unit, &between);
    const Routine *routine = unit->routines.items;
    for (int left = unit->routines.count; left > 0;) {
        Arena *arena = arena_new();
        Span place = stmt_place(routine->body);
        Routines changed = {0};
        for (; left > 0 && stmt_place(routine->body).begin == place.begin; left--, routine++)
            if (routine->body->text != TEXT_VERBATIM)
                VECTOR_PUSH(arena, &changed, routine);
        if (changed.count > 0) {
            writer_copy(&between, (Span){source, from, place.begin});
            const int begin = marks_ink(marks);
            print_shared_body(marks ? marks->arena : arena, unit, &changed, out, marks);
            if (changed.count == 1)
                marks_add(marks, (Mark){MARK_ROUTINE, begin, .owner = changed.items[0]});
            from = place.end;
        }
        arena_free(arena);
    }
    writer_copy(&between, (Span){source, from, source->size});
}

void c_print(const Unit *unit, GString *out)
{
    c_print_marked(unit, out, NULL);
}

const char *c_print_apart(const Site *site, const Stmt *body, const Stmt *give_up, GString *out)
{
    Arena *arena = arena_new();
    const Span place = stmt_place(site->stmt);
    Printer printer = new_printer(arena, site->unit, site->routine, out, NULL);
    Writer *writer = &printer.writer;
    printer.scope = site->routine->body;
    printer.is_in_instance = true;
    printer.comments = comments_carry(arena, site->unit, body, place);
    VECTOR_PUSH(arena, &printer.regions, (Region){site->routine->span, true});
    VECTOR_PUSH(arena, &printer.regions, (Region){place, false});
    const int scope = print_open_brace(&printer);
    if (printer.routine->instance) {
        writer_line(writer);
        put(&printer, printer.details->is_before_cpp17 ? "if (" : "if constexpr (");
        put(&printer, arena_printf(arena, "%s) ", printer.routine->instance));
        const int inner = print_open_brace(&printer);
        print_items(&printer, body);
        print_close_brace(&printer, inner);
        put(&printer, " else");
        print_body(&printer, give_up, true);
    } else {
        print_items(&printer, body);
    }
    print_close_brace(&printer, scope);
    g_string_truncate(out, out->len - 1);
    g_string_erase(out, 0, (gssize)strcspn(out->str, "\n") + 1);
    const char *step =
        writer->uses_tabs ? "\t" : arena_printf(site->unit->arena, "%*s", writer->step, "");
    arena_free(arena);
    return step;
}

void c_print_expr(const Unit *unit, const Expr *expr, GString *out)
{
    Arena *arena = arena_new();
    gsize start = out->len;
    Printer printer = new_printer(arena, unit, NULL, out, NULL);
    print_expr(&printer, expr, BINDS_ASSIGN);
    g_strdelimit(out->str + start, "\r\n", ' ');
    arena_free(arena);
}

void c_declare(const Unit *unit, const Type *type, const char *name, GString *out)
{
    Arena *arena = arena_new();
    Printer printer = new_printer(arena, unit, NULL, out, NULL);
    print_declarator(&printer, type, name);
    arena_free(arena);
}
