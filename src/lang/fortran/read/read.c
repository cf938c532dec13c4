/* Reads a file into a unit. */
#include "base/files.h"
#include "lang/fortran/fortran.h"
#include "lang/fortran/read/body.h"

#include <string.h>

void fortran_fail(Reader *reader, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(reader->arena, format, arguments);
    va_end(arguments);
    if (!reader->has_failed)
        diag_error(reader->diag, span, "%s", message);
    reader->has_failed = true;
}

Reader *fortran_reader(Library *library, const Source *source, Diag *diag)
{
    Arena *arena = library->unit->arena;
    Settings settings = fortran_settings(arena, source, library->options);
    Reader *reader = ARENA_NEW(arena, Reader);
    *reader =
        (Reader){.arena = arena,
                 .library = library,
                 .scanned = scanned_scan(arena, source, &settings, library->unit->names, diag),
                 .diag = diag};
    int real = settings.real_kind == 4 ? settings.real_4 : settings.real_kind;
    int twice = settings.double_kind == 8 ? settings.real_8 : settings.double_kind;
    reader->integer = fortran_plain_type(reader, TYPE_INTEGER,
                                         MAX(settings.integer_kind, settings.integer_4), "integer");
    reader->logical = fortran_plain_type(reader, TYPE_BOOLEAN, settings.integer_kind, "logical");
    reader->real = fortran_plain_type(reader, TYPE_REAL, real, "real");
    reader->double_precision = fortran_plain_type(reader, TYPE_REAL, twice, "double precision");
    return reader->scanned ? reader : NULL;
}

/* After the last declaration, and outside any #if that it is in. */
static void place_declarations(const ScannedFile *scanned, Scope *scope, RoutineDetails *details)
{
    const LogicalLine *lines = scanned->lines.items;
    int last = scope->last_declaration;
    details->declarations_like = lines[MIN(MAX(last, scope->header + 1), scope->end)].span.begin;
    if (last < scope->header) {
        const LogicalLine *first = &lines[scope->header];
        details->declarations_at = (first->label ? first->label_span : first->span).begin;
        return;
    }
    while (lines[last].conditions > lines[scope->header].conditions &&
           lines[last + 1].kind == LINE_PREPROCESSOR)
        last++;
    scope->first_statement = MAX(scope->first_statement, last + 1);
    Span line = source_line_span(scanned->source, span_last_line(lines[last].span));
    details->declarations_at =
        lines[last + 1].span.begin < line.end ? lines[last].span.end : line.end;
}

static bool is_upper_case(const LogicalLine *line)
{
    return line->kind == LINE_CODE && line->length > line->start &&
           g_ascii_isupper(line->glyphs[line->start].letter) &&
           g_ascii_isupper(line->glyphs[MIN(line->start + 1, line->length - 1)].letter);
}

static const Stmt *read_body(Reader *reader, Scope *scope, bool is_sealed)
{
    const LogicalLine *lines = reader->scanned->lines.items;
    Body body = {.reader = reader, .scope = scope, .end = scope->end};
    fortran_find_labels(&body);
    reader->next = is_sealed ? scope->end : scope->first_statement;
    Stmt *block = fortran_read_block(&body, 0);
    const Stmt *last = fortran_label_stmt(&body, &lines[scope->end]);
    if (is_sealed && scope->first_statement < scope->end) {
        const Stmt *all =
            fortran_read_opaque(&body, scope->first_statement, scope->end,
                                "a routine with directives, under a standard without BLOCK");
        VECTOR_PUSH(reader->arena, &block->as.block.items, all);
        block->span = all->span;
    }
    if (fortran_peek(&body))
        fortran_fail(reader, fortran_peek(&body)->span, "this END matches no open construct");
    if (last) {
        VECTOR_PUSH(reader->arena, &block->as.block.items, last);
        block->span = span_join(block->span, last->span);
    }
    return block;
}

/* What a call does that the statements do not show: finalizers, and another build's declarations.
 */
static void note_unseen_work(const Reader *reader, const Scope *scope)
{
    Symbol *routine = &scope->owner->symbol;
    routine->is_replaceable |= fortran_is_swapped(reader, routine->name);
    for (int i = scope->header; i < scope->first_statement; i++) {
        const LogicalLine *line = &reader->scanned->lines.items[i];
        routine->is_replaceable |=
            line->kind == LINE_PREPROCESSOR && span_last_line(line->span) > span_line(line->span);
    }
    const bool may_finalize =
        reader->library->has_finalizers || scope_has_unseen_names((Scope *)scope);
    for (int i = 0; may_finalize && i < scope->own.count; i++) {
        const Entity *entity = scope->own.items[i];
        routine->is_reset_on_entry |=
            entity->kind == ENTITY_DATA && !fortran_is_intrinsic_type(entity->symbol.type);
    }
}

static void read_routine(Reader *reader, Scope *scope)
{
    Arena *arena = reader->arena;
    const ScannedFile *scanned = reader->scanned;
    const LogicalLine *lines = scanned->lines.items;
    RoutineDetails *details = ARENA_NEW(arena, RoutineDetails);
    bool has_threads = false;
    for (int i = scope->first_statement; i < scope->end; i++)
        has_threads |=
            lines[i].kind == LINE_DIRECTIVE && line_starts_with_any(lines[i].text, "omp acc cuf");
    VECTOR_PUSH(arena, &reader->library->details->routines, scope);
    details->scope = scope;
    details->repairs = arena_copy(arena, &(Repairs){.arena = arena}, sizeof(Repairs));
    details->is_upper_case = is_upper_case(&lines[scope->end]);
    details->needs_block =
        scanned->settings.has_block && (has_threads || scope_has_unseen_names(scope));
    place_declarations(scanned, scope, details);
    note_unseen_work(reader, scope);
    Routine routine = {.symbol = &scope->owner->symbol,
                       .span = span_join(lines[scope->header].span, lines[scope->end].span),
                       .result = scope->result ? &scope->result->symbol : NULL,
                       .body =
                           read_body(reader, scope, has_threads && !scanned->settings.has_block),
                       .details = details};
    for (int i = 0; i < scope->dummies.count; i++)
        VECTOR_PUSH(arena, &routine.parameters, &scope->dummies.items[i]->symbol);
    details->declarations_at = MIN(details->declarations_at, routine.body->span.begin);
    if (!lines[scope->header].is_included && !lines[scope->end].is_included)
        VECTOR_PUSH(arena, &reader->library->unit->routines, routine);
}

Unit *fortran_read(Arena *arena, const Source *source, const ReadOptions *options, Diag *diag)
{
    UnitDetails *details = ARENA_NEW(arena, UnitDetails);
    details->options = *options;
    details->path = path_absolute(arena, NULL, source->path);
    details->line_scopes = arena_pointer_table(arena);
    details->vector_calls = ARENA_NEW(arena, VectorCalls);
    details->vector_calls->lines = arena_pointer_table(arena);
    details->vector_calls->calls =
        arena_defer(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    (GDestroyNotify)g_hash_table_unref);
    details->constructs = arena_pointer_table(arena);
    details->spellings = arena_pointer_table(arena);
    details->allocatables = arena_pointer_table(arena);
    details->assumed_sizes = arena_pointer_table(arena);
    Unit *unit = ARENA_NEW(arena, Unit);
    *unit = (Unit){.arena = arena,
                   .source = source,
                   .language = &language_fortran,
                   .rules = {.column_major = true,
                             .bounds_fixed_on_entry = true,
                             .arguments_disjoint = true,
                             .arguments_by_reference = true,
                             .strict_aliasing = true,
                             .rows_may_spill = true,
                             .has_array_syntax = true,
                             .ignores_case = true},
                   .names = arena_string_table(arena),
                   .details = details};
    Library library = {.unit = unit,
                       .details = details,
                       .options = options,
                       .modules = arena_string_table(arena),
                       .files_read = arena_string_table(arena),
                       .externals = arena_string_table(arena),
                       .intrinsics = arena_string_table(arena),
                       .aliases = arena_pointer_table(arena),
                       .commons = arena_string_table(arena)};
    Reader *reader = fortran_reader(&library, source, diag);
    if (!reader)
        return NULL;
    details->scanned = reader->scanned;
    unit->comments = reader->scanned->comments;
    unit->rules.lacks_doacross = reader->scanned->settings.is_flang;
    fortran_read_scopes(reader);
    for (int i = 0; i < reader->routines.count && !reader->has_failed; i++)
        read_routine(reader, reader->routines.items[i]);
    fortran_drop_changing_bounds(reader);
    fortran_reserve_intrinsics(arena, unit->names);
    return reader->has_failed ? NULL : unit;
}
