/* Prints C that belongs to no file of the user's. */
#include "lang/c/print/standalone.h"

#include "base/diag.h"
#include "lang/c/print/printer.h"

void c_print_function(const Routine *routine, GString *out)
{
    Arena *arena = arena_new();
    const UnitDetails details = {0};
    const Unit unit = {.arena = arena,
                       .source = source_new(arena, "", "", 0),
                       .rules = {.has_pointers = true, .short_circuits = true},
                       .names = arena_string_table(arena),
                       .details = &details};
    Printer printer = {.arena = arena,
                       .unit = &unit,
                       .details = &details,
                       .routine = &(RoutineDetails){0},
                       .writer = {.arena = arena, .out = out, .newline = "\n"},
                       .namer = namer_new(arena, &unit, NULL),
                       .widths = arena_pointer_table(arena)};
    writer_imitate(&printer.writer, NOWHERE);
    put(&printer, "static ");
    print_declarator(&printer, routine->symbol->type, routine->symbol->name);
    put(&printer, routine->parameters.count > 0 ? "(" : "(void");
    for (int i = 0; i < routine->parameters.count; i++) {
        if (i > 0) {
            put(&printer, ",");
            writer_blank(&printer.writer, 0);
        }
        print_declarator(&printer, routine->parameters.items[i]->type,
                         routine->parameters.items[i]->name);
    }
    put(&printer, routine->body ? ")" : ");");
    if (routine->body) {
        printer.comments = comments_carry(arena, &unit, routine->body, (Span){unit.source, 0, 0});
        print_stmt(&printer, routine->body);
    }
    writer_finish(&printer.writer);
    put(&printer, "\n");
    arena_free(arena);
}
