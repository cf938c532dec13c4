/* Copies the user's text and prints the edits in it. An edit takes up whole lines, and all of it is
 * printed from the tree, so none of the user's DO labels is ever repeated. */
#include "lang/edit.h"
#include "lang/fortran/print/printer.h"

#include <string.h>

enum { DEEP_NEST = 4, LEAST_STEP = 2, MOST_STEP = 4 };

typedef struct {
    FortranPrinter printer;
    int copied; /* how far the source has been dealt with */
    int step;   /* of the user's indentation */
} Copier;

static void copy_to(Copier *copier, int offset)
{
    if (offset > copier->copied)
        g_string_append_len(copier->printer.lines.out,
                            copier->printer.unit->source->text + copier->copied,
                            offset - copier->copied);
    copier->copied = MAX(copier->copied, offset);
}

/* Whether a statement of the block declares something that a later one uses. */
static bool shares_declaration(Arena *arena, const Stmt *block)
{
    const StmtList *items = &block->as.block.items;
    for (int i = 0; i < items->count; i++) {
        if (items->items[i]->text == TEXT_VERBATIM)
            continue;
        StmtList own = stmt_items(arena, build_sequence(arena, &items->items[i], 1));
        for (int k = 0; k < own.count; k++)
            for (int later = i + 1; own.items[k]->kind == STMT_DECLARE && later < items->count;
                 later++)
                if (stmt_mentions(items->items[later], own.items[k]->as.declare.symbol))
                    return true;
    }
    return false;
}

static bool keeps_text(const FortranPrinter *printer, const Stmt *stmt)
{
    if (stmt->text != TEXT_SHELL)
        return stmt->text == TEXT_VERBATIM;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        if (!stmt_place(stmt_child(stmt, i)).source)
            return false;
    if (stmt->kind == STMT_BLOCK)
        return !printer->needs_block || !shares_declaration(printer->arena, stmt);
    const Construct *construct = emit_construct(printer, stmt);
    if (!construct || construct->must_reprint ||
        (stmt->kind == STMT_LOOP && stmt->as.loop.stays_scalar) ||
        (construct->attached && !keeps_text(printer, stmt_child(stmt, construct->attached - 1))))
        return false;
    return !stmt_is_loop(stmt) || construct->name ||
           (!emit_is_left_from_inside(stmt, JUMP_BREAK) &&
            (construct->label || !emit_is_left_from_inside(stmt, JUMP_CONTINUE)));
}

const Stmt *print_without_text(Arena *arena, const Stmt *stmt)
{
    Stmt *copy = stmt_copy(arena, stmt);
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        const Stmt *child = print_without_text(arena, stmt_child(stmt, i));
        if (copy->kind == STMT_BLOCK)
            copy->as.block.items.items[i] = child;
        else
            copy = (Stmt *)stmt_with_child(arena, copy, i, child);
    }
    return copy;
}

/* FORMAT and DATA statements are not in the tree. */
static void keep_unexecuted(FortranPrinter *printer, Span place)
{
    const ScannedFile *scanned = printer->details->scanned;
    for (int i = scanned_find(scanned, place.begin);
         i < scanned->lines.count && scanned->lines.items[i].span.end <= place.end; i++) {
        const LogicalLine *line = &scanned->lines.items[i];
        if (line_is_unexecuted(line) && !line->is_included)
            lines_copy(&printer->lines, line, true);
    }
}

/* A BLOCK straight after !$omp parallel would be taken for the whole of the region. */
static bool follows_directive(const ScannedFile *scanned, Span place)
{
    int index = scanned_find(scanned, place.begin);
    return index > 0 && scanned->lines.items[index - 1].kind == LINE_DIRECTIVE &&
           !line_after(scanned->lines.items[index - 1].text, "ompend");
}

static bool starts_with_block(Arena *arena, const Stmt *stmt)
{
    const StmtList items = stmt_items(arena, stmt);
    return emit_declares(stmt) ||
           (items.count && items.items[0]->kind == STMT_BLOCK && items.items[0]->is_directed);
}

int print_column_of(const ScannedFile *scanned, Span place)
{
    int index = MIN(scanned_find(scanned, place.begin), scanned->lines.count - 1);
    while (index + 1 < scanned->lines.count && scanned->lines.items[index].kind != LINE_CODE)
        index++;
    const LogicalLine *line = &scanned->lines.items[index];
    while (line > scanned->lines.items && line[-1].span.source == line->span.source &&
           !line[-1].is_included && span_last_line(line[-1].span) == span_line(line->span))
        line--; /* after a semicolon */
    int label = line->label && !scanned->settings.is_fixed
                    ? lines_column(scanned, line->label_span.begin)
                    : 0;
    return label ? label : lines_column(scanned, line->span.begin);
}

static void print_edit(Copier *copier, const Stmt *stmt, Span place)
{
    FortranPrinter *printer = &copier->printer;
    const ScannedFile *scanned = printer->details->scanned;
    const LogicalLine *first =
        &scanned->lines.items[MIN(scanned_find(scanned, place.begin), scanned->lines.count - 1)];
    if (first->kind == LINE_CONDITIONAL && first->span.begin == place.begin) {
        copy_to(copier, source_line_span(place.source, span_line(place)).begin);
        copier->copied = place.begin;
    }
    copy_to(copier, place.begin);
    Scope *scope = printer->scope;
    printer->scope = details_scope_at(printer->details, scope, first);
    lines_open_edit(&printer->lines);
    stmt = print_without_text(printer->arena, stmt);
    printer->comments = comments_carry(printer->arena, printer->unit, stmt, place);
    printer->lines.indent = print_column_of(scanned, place);
    printer->step =
        scanned->settings.is_fixed && stmt_loop_depth(stmt) > DEEP_NEST ? LEAST_STEP : copier->step;
    emit_comments(printer, comments_left_over(printer->comments));
    keep_unexecuted(printer, place);
    if (printer->needs_block && !stmt->is_directed && follows_directive(scanned, place) &&
        starts_with_block(printer->arena, stmt))
        emit_line(printer, spell(printer, "continue"));
    (printer->needs_block ? emit_in_block : emit_stmt)(printer, stmt);
    emit_pending_label(printer);
    printer->scope = scope;
    copier->copied = lines_close_edit(&printer->lines, place.end);
}

static void print_in_place(Copier *copier, const Stmt *stmt)
{
    FortranPrinter *printer = &copier->printer;
    if (!keeps_text(printer, stmt))
        print_edit(copier, stmt, stmt_place(stmt));
    if (!keeps_text(printer, stmt) || stmt->text == TEXT_VERBATIM)
        return;
    const Construct *construct = emit_construct(printer, stmt);
    bool needed_block = printer->needs_block, was_pure = printer->is_pure;
    bool is_concurrent = stmt->kind == STMT_LOOP && stmt->as.loop.mode == RUN_CONCURRENT;
    Around around = {printer->around, stmt, construct ? construct->name : NULL,
                     construct ? construct->label : 0};
    if (around.name)
        g_hash_table_add(printer->used_names, (void *)around.name);
    int scope = namer_open(printer->namer);
    printer->around = stmt_is_loop(stmt) ? &around : around.outer;
    printer->needs_block |= (is_concurrent || stmt->kind == STMT_OPAQUE) &&
                            printer->details->scanned->settings.has_block;
    printer->is_pure |= is_concurrent;
    StmtList children = edit_children(printer->arena, stmt);
    for (int i = 0; i < children.count; i++)
        print_in_place(copier, children.items[i]);
    if (stmt->kind != STMT_BLOCK || stmt->as.block.is_scope)
        namer_close(printer->namer, scope);
    printer->around = around.outer;
    printer->needs_block = needed_block;
    printer->is_pure = was_pure;
}

int print_indentation_step(const ScannedFile *scanned, const Scope *scope)
{
    for (int i = scope->first_statement; i + 1 < scope->end; i++) {
        const LogicalLine *line = &scanned->lines.items[i];
        int step = line_after(line_keywords(line), "do") ? print_column_of(scanned, line[1].span) -
                                                               print_column_of(scanned, line->span)
                                                         : 0;
        if (step > 0)
            return MIN(step, MOST_STEP);
    }
    return LEAST_STEP + scanned->settings.is_fixed;
}

FortranPrinter print_new_printer(Arena *arena, const Unit *unit, const Routine *routine,
                                 Trace *trace, GString *out)
{
    const UnitDetails *details = unit->details;
    const RoutineDetails *own = routine ? routine->details : NULL;
    return (FortranPrinter){.arena = arena,
                            .unit = unit,
                            .details = details,
                            .routine = routine,
                            .scope = own ? own->scope : NULL,
                            .lines = {.out = out,
                                      .scanned = details->scanned,
                                      .is_upper_case = own && own->is_upper_case},
                            .namer = namer_new(arena, unit, NULL),
                            .names = arena_pointer_table(arena),
                            .used_names = arena_string_table(arena),
                            .comments = comments_carry(arena, unit, NULL, NOWHERE),
                            .declarations = emit_new_declarations(arena),
                            .step = LEAST_STEP,
                            .trace = trace,
                            .needs_block = own && (own->needs_block || own->repairs->symbols.count),
                            .is_pure = own && own->scope->is_pure};
}

/* The body is printed first, to learn what must be declared. Returns how far it has copied. */
static int print_routine(const Unit *unit, const Routine *routine, int copied, Trace *trace,
                         GString *out)
{
    Arena *arena = trace ? trace->arena : arena_new();
    const RoutineDetails *own = routine->details;
    Copier copier = {print_new_printer(arena, unit, routine, trace, out), copied, 0};
    FortranPrinter *printer = &copier.printer;
    const ScannedFile *scanned = printer->details->scanned;
    copier.step = print_indentation_step(scanned, own->scope);
    gsize start = out->len;
    print_in_place(&copier, routine->body);
    Declarations *declarations = printer->declarations;
    if (declarations->constants.count || declarations->variables.count) {
        g_string_truncate(out, start);
        copier = (Copier){print_new_printer(arena, unit, routine, trace, out), copied, copier.step};
        copy_to(&copier, own->declarations_at);
        printer->lines.indent = print_column_of(
            scanned, (Span){unit->source, own->declarations_like, own->declarations_like});
        emit_declarations(printer, declarations);
        copier.copied = lines_close_edit(&printer->lines, own->declarations_at);
        print_in_place(&copier, routine->body);
    }
    if (!trace)
        arena_free(arena);
    return copier.copied;
}

void trace_print(const Unit *unit, Trace *trace, GString *out)
{
    const Source *source = unit->source;
    int copied = 0;
    for (int i = 0; i < unit->routines.count; i++) {
        const Routine *routine = &unit->routines.items[i];
        if (routine->body->text == TEXT_VERBATIM)
            continue;
        /* Whole lines, so that what an edit does to its first line can be taken back. */
        int line = source_line_span(source, span_line(routine->span)).begin;
        g_string_append_len(out, source->text + copied, MAX(line - copied, 0));
        copied = print_routine(unit, routine, MAX(line, copied), trace, out);
    }
    g_string_append_len(out, source->text + copied, source->size - copied);
}

void fortran_print(const Unit *unit, GString *out)
{
    trace_print(unit, NULL, out);
}

void fortran_print_expr(const Unit *unit, const Expr *expr, GString *out)
{
    Arena *arena = arena_new();
    FortranPrinter printer = print_new_printer(arena, unit, NULL, NULL, out);
    for (const char *text = spell_expr(&printer, expr, TIGHT_ANY); *text; text++)
        g_string_append_c(out, *text == KEPT_BLANK ? ' ' : *text);
    arena_free(arena);
}

void fortran_print_line(const Unit *unit, const char *statement, GString *out)
{
    Lines lines = {.out = out, .scanned = ((const UnitDetails *)unit->details)->scanned};
    lines_statement(&lines, NULL, statement);
    lines_break(&lines);
}

void fortran_print_apart(const Unit *unit, const Routine *routine, const Stmt *stmt,
                         GString *declarations, GString *statements)
{
    Arena *arena = arena_new();
    FortranPrinter printer = print_new_printer(arena, unit, routine, NULL, statements);
    printer.has_portable_types = true;
    emit_body(&printer, stmt);
    lines_break(&printer.lines);
    printer.lines.out = declarations;
    emit_declarations(&printer, printer.declarations);
    lines_break(&printer.lines);
    arena_free(arena);
}
