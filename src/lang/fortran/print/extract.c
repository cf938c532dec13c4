/* Moves tuned code into a logical function.
 *
 * That stands beside the user's routine, in the same module or host if there is one, and gets the
 * routine's own variables as arguments that are declared alike. Where that will not do, and in a
 * main program, it is contained in the routine and sees them all. */
#include "effects/effects.h"
#include "lang/extraction.h"
#include "lang/fortran/print/printer.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Extraction *extraction;
    FortranPrinter printer; /* that has printed the body */
    const LogicalLine *lines;
    Scope *scope;
    const Stmt *body;
    const char *statements, *declarations; /* of the tuned code */
    EntityList used;                       /* those of the routine's own that the text names */
} Mover;

static bool is_directive(const LogicalLine *line)
{
    return line->kind == LINE_DIRECTIVE && !line_after(line->text, "ompend");
}

/* By the text, since a branch that this build skips is part of the line. */
static bool changes_macros(const LogicalLine *line)
{
    g_autofree char *text = g_strndup(line->span.source->text + line->span.begin,
                                      (gsize)(line->span.end - line->span.begin));
    return g_regex_match_simple("#\\s*(define|undef|include)", text, G_REGEX_RAW, 0);
}

static const char *routine_obstacle(const Mover *mover)
{
    const Scope *scope = mover->scope;
    for (int i = MAX(scope->header, 0); i < scope->end; i++)
        if (mover->lines[i].kind == LINE_PREPROCESSOR && changes_macros(&mover->lines[i]))
            return "the routine has a #define of its own";
    if (mover->lines[scope->end].conditions != mover->lines[scope->header].conditions)
        return "an #if chooses the routine's heading";
    for (int i = scope->header; i < scope->end; i++)
        if (line_is_unexecuted(&mover->lines[i]) && !line_after(mover->lines[i].text, "data") &&
            effects_of_stmt(mover->printer.unit, mover->body).opaque)
            return "it may use a FORMAT or a NAMELIST of the routine";
    return scope->is_pure || scope->is_elemental ? "the routine is pure" : NULL;
}

static const char *place_obstacle(const Mover *mover)
{
    const ScannedFile *scanned = mover->printer.details->scanned;
    const Scope *scope = mover->scope;
    const Span plain = mover->extraction->plain;
    const int first = scanned_find(scanned, plain.begin), end = scanned_find(scanned, plain.end);
    int regions = 0;
    for (int i = scope->first_statement; i < end; i++) {
        const LogicalLine *line = &mover->lines[i];
        if (i == first && regions)
            return "it stands in a parallel region";
        if (line->kind == LINE_DIRECTIVE &&
            !line_starts_with_any(line->text, "ompparalleldo ompendparalleldo"))
            regions += line_starts_with_any(line->text, "ompparallel omptarget omptask acc") -
                       line_starts_with_any(line->text, "ompendparallel ompendtarget ompendtask");
        const char *loop = line_after(line->text + line->start, "do");
        if (i < first && loop && mover->lines[end - 1].label &&
            g_ascii_strtoll(loop, NULL, 10) == mover->lines[end - 1].label)
            return "it shares its last line with the loop around it";
        if (i >= first && (line->kind == LINE_INCLUDE || line->kind == LINE_PREPROCESSOR ||
                           line_is_unexecuted(line)))
            return "it holds an #if, an INCLUDE, a FORMAT or a DATA statement";
    }
    if (regions || (first > 0 && is_directive(&mover->lines[first - 1])) ||
        (mover->lines[end].kind == LINE_DIRECTIVE && !is_directive(&mover->lines[end])))
        return "a directive beside it belongs to it";
    if (line_after(line_keywords(&mover->lines[first]), "else"))
        return "it starts with an ELSE";
    if (details_scope_at(mover->printer.details, mover->scope, &mover->lines[first]) != scope)
        return "it stands in a BLOCK or an ASSOCIATE construct";
    return routine_obstacle(mover);
}

static void use_entity(Mover *mover, Entity *entity);

static void use_text(Mover *mover, const char *text)
{
    const bool is_lines = strchr(text, '\n') && mover->printer.details->scanned->settings.is_fixed;
    const Tokens tokens =
        tokens_scan(mover->arena, source_new(mover->arena, is_lines ? "text.f" : "text.f90", text,
                                             (int)strlen(text)));
    for (int i = 0; i < tokens.list.count; i++) {
        const char *word = tokens_text(&tokens, i);
        if (tokens.list.items[i].kind == TOKEN_NUMBER && strchr(word, '_'))
            word = strchr(word, '_') + 1;
        if (!tokens_is(&tokens, i - 1, "%"))
            use_entity(mover, g_hash_table_lookup(mover->scope->entities, word));
    }
}

/* An array's bounds as they were written; "" for a scalar. */
static const char *bounds_text(const Mover *mover, const Entity *entity)
{
    const LogicalLine *line = entity->definition.line;
    if (entity->rank == 0 || !line)
        return "";
    const char *start = entity->definition.text;
    const Glyph *first = &line->glyphs[start - line->text];
    const Glyph *last = &line->glyphs[line_skip_group(start) - 1 - line->text];
    if (first->is_expanded || last->is_expanded || line->is_included)
        return NULL;
    GString *text = arena_string(mover->arena);
    scanned_append_text(mover->printer.details->scanned,
                        (Span){line->span.source, first->at, last->at + 1}, text);
    return text->str;
}

static const LogicalLine *line_of(const Mover *mover, const Entity *entity)
{
    const ScannedFile *scanned = mover->printer.details->scanned;
    return &mover->lines[MIN(scanned_find(scanned, entity->symbol.span.begin),
                             scanned->lines.count - 1)];
}

static bool is_included(const Mover *mover, const Entity *entity)
{
    return line_of(mover, entity)->kind == LINE_INCLUDE || line_of(mover, entity)->is_included;
}

static bool has_plain_type(const Entity *entity)
{
    const Type *type = entity->symbol.type;
    type = type->kind == TYPE_ARRAY ? type->element : type;
    return entity->kind == ENTITY_DATA && entity->symbol.kind != SYMBOL_ROUTINE &&
           ((type_is_arithmetic(type) && type->size > 0) ||
            (type->kind == TYPE_RECORD && type->spelling));
}

static const char *type_text(Mover *mover, const Entity *entity)
{
    const Type *type = entity->symbol.type;
    return spell_type(&mover->printer, type->kind == TYPE_ARRAY ? type->element : type);
}

/* Each comes after those that its declaration names. */
static void use_entity(Mover *mover, Entity *entity)
{
    if (!entity || entity->scope != mover->scope || entity->origin != entity ||
        entity->kind == ENTITY_INTRINSIC || entity->is_intrinsic ||
        !g_hash_table_add(mover->printer.used_names,
                          arena_printf(mover->arena, "(%s", entity->symbol.name)))
        return;
    if (has_plain_type(entity) && !is_included(mover, entity)) {
        const char *bounds = bounds_text(mover, entity);
        use_text(mover, type_text(mover, entity));
        use_text(mover, bounds ? bounds : "");
        if (entity->symbol.kind == SYMBOL_CONSTANT && entity->symbol.value)
            use_text(mover, spell_expr(&mover->printer, entity->symbol.value, TIGHT_ANY));
    }
    VECTOR_PUSH(mover->arena, &mover->used, entity);
}

static bool needs_interface(const Entity *entity)
{
    return entity->is_pointer || entity->is_allocatable || entity->is_target ||
           fortran_is_assumed_shape(&entity->symbol) ||
           (entity->symbol.type->kind == TYPE_RECORD &&
            g_ascii_tolower(*entity->symbol.type->spelling) == 'c');
}

/* The reader leaves a bound unknown if what it names may change. */
static bool has_known_bounds(const Mover *mover, const Entity *entity)
{
    const Type *type = entity->symbol.type;
    const char *text = bounds_text(mover, entity);
    if (type->kind != TYPE_ARRAY || !strpbrk(text, G_CSET_a_2_z G_CSET_A_2_Z))
        return true;
    const bool is_open = g_regex_match_simple("[*:]\\s*\\)$", text, G_REGEX_RAW, 0);
    for (int i = 0; i < type->rank; i++)
        if (!type->dimensions[i].lower ||
            (!type->dimensions[i].extent && !fortran_is_assumed_shape(&entity->symbol) &&
             !(is_open && i == type->rank - 1)))
            return false;
    return extraction_keeps_bounds(&mover->extraction->site, &entity->symbol);
}

static bool can_pass(const Mover *mover, const Entity *entity, bool has_calls)
{
    const Symbol *symbol = &entity->symbol;
    if (is_included(mover, entity))
        return symbol->kind == SYMBOL_CONSTANT || entity->common;
    if (!has_plain_type(entity) || !bounds_text(mover, entity))
        return false;
    if (symbol->kind == SYMBOL_CONSTANT)
        return symbol->value != NULL;
    return !symbol->overlay && !entity->is_volatile &&
           (!symbol->may_be_absent || entity->is_allocatable) &&
           !(has_calls && (symbol->kind == SYMBOL_GLOBAL || entity->is_used_inside)) &&
           (mover->scope->host || !needs_interface(entity)) && has_known_bounds(mover, entity);
}

static bool is_repeated(const LogicalLine *line)
{
    return !line->is_included && (line->kind == LINE_INCLUDE ||
                                  line_starts_with_any(line_keywords(line), "use implicit"));
}

static bool can_stand_beside(const Mover *mover)
{
    const Scope *scope = mover->scope;
    const Effects effects = effects_of_stmt(mover->printer.unit, mover->body);
    const bool has_calls = effects.touching_call || effects.reading_call || effects.unknown_call;
    const char *heading = line_keywords(&mover->lines[scope->header]);
    bool can = (strstr(heading, "subroutine") || strstr(heading, "function")) &&
               !line_after(heading, "program") && !scope->has_unseen_lines;
    bool has_others = false;
    for (int i = scope->header + 1; i < scope->first_statement; i++) {
        const LogicalLine *line = &mover->lines[i];
        can &= line->kind != LINE_PREPROCESSOR && !(is_repeated(line) && has_others) &&
               !line_after(line->text, "ompthreadprivate");
        has_others |= line->kind == LINE_CODE && !line->is_included && !is_repeated(line);
    }
    for (int i = 0; i < mover->used.count; i++)
        can &= can_pass(mover, mover->used.items[i], has_calls);
    return can;
}

static bool is_scratch(const Mover *mover, const Entity *entity)
{
    return has_plain_type(entity) && entity->symbol.kind != SYMBOL_CONSTANT &&
           !entity->is_used_inside && !entity->symbol.overlay && !entity->is_volatile &&
           !is_included(mover, entity) && stmt_mentions(mover->body, &entity->symbol) &&
           extraction_is_scratch(&mover->extraction->site, mover->body, &entity->symbol);
}

static bool is_argument(const Mover *mover, const Entity *entity)
{
    return entity->symbol.kind != SYMBOL_CONSTANT && !is_included(mover, entity) &&
           !is_scratch(mover, entity);
}

static void declare(Mover *mover, const Entity *entity, Declarations *declarations)
{
    FortranPrinter *printer = &mover->printer;
    const Symbol *symbol = &entity->symbol;
    const char *type = type_text(mover, entity);
    const char *name = spell(printer, "%s%s", symbol->name, bounds_text(mover, entity));
    if (symbol->kind == SYMBOL_CONSTANT) {
        VECTOR_PUSH(mover->arena, &declarations->constants,
                    spell(printer, "%s, parameter :: %s = %s", type, name,
                          spell_expr(printer, symbol->value, TIGHT_ANY)));
        return;
    }
    const bool is_contiguous =
        entity->definition.line && strstr(entity->definition.line->text, ",contiguous");
    const char *attributes =
        spell(printer, "%s%s%s%s", entity->is_pointer ? spell(printer, ", pointer") : "",
              entity->is_allocatable ? spell(printer, ", allocatable") : "",
              entity->is_target ? spell(printer, ", target") : "",
              is_contiguous ? spell(printer, ", contiguous") : "");
    VECTOR_PUSH(mover->arena, &declarations->variables, name);
    VECTOR_PUSH(
        mover->arena, &declarations->types,
        spell(printer,
              *attributes || !printer->details->scanned->settings.is_fixed ? "%s%s ::" : "%s%s",
              type, attributes));
}

/* Scalars come first, since bounds may name them. A contained function shares all but its scratch
 * variables, unless a statement function could use those. */
static void declare_used(Mover *mover, bool is_beside)
{
    bool has_functions = false;
    for (int i = 0; i < mover->used.count; i++)
        has_functions |= mover->used.items[i]->kind != ENTITY_DATA;
    for (int arrays = 0; arrays <= 1; arrays++) {
        Declarations *declarations = emit_new_declarations(mover->arena);
        for (int i = 0; i < mover->used.count; i++) {
            const Entity *entity = mover->used.items[i];
            if ((entity->rank > 0 && entity->symbol.kind != SYMBOL_CONSTANT) == arrays &&
                (is_beside ? !is_included(mover, entity)
                           : !has_functions && is_scratch(mover, entity)))
                declare(mover, entity, declarations);
        }
        emit_declarations(&mover->printer, declarations);
    }
}

static void start_text(FortranPrinter *printer, int indent)
{
    printer->lines.out = arena_string(printer->arena);
    printer->lines.indent = indent;
}

static const char *end_text(FortranPrinter *printer)
{
    lines_break(&printer->lines);
    return arena_strdup(printer->unit->arena, printer->lines.out->str);
}

static const char *one_line(FortranPrinter *printer, int indent, const char *statement)
{
    start_text(printer, indent);
    emit_line(printer, statement);
    return end_text(printer);
}

static void print_body(Mover *mover, int indent)
{
    FortranPrinter *printer = &mover->printer;
    const Site *site = &mover->extraction->site;
    *printer = print_new_printer(mover->arena, site->unit, site->routine, NULL, NULL);
    printer->step = print_indentation_step(printer->details->scanned, mover->scope);
    const Stmt *body = print_without_text(mover->arena, mover->body);
    printer->comments = comments_carry(mover->arena, site->unit, body, mover->extraction->plain);
    printer->needs_block = ((const RoutineDetails *)site->routine->details)->repairs->symbols.count;
    start_text(printer, indent + printer->step);
    (printer->needs_block ? emit_in_block : emit_stmt)(printer, body);
    emit_pending_label(printer);
    mover->statements = end_text(printer);
    start_text(printer, indent + printer->step);
    emit_declarations(printer, printer->declarations);
    mover->declarations = end_text(printer);
}

static void find_used(Mover *mover)
{
    /* Continuation lines of either form leave the names whole, but for very long ones. */
    use_text(mover, mover->declarations);
    use_text(mover, mover->statements);
    const SymbolList variables = extraction_variables(mover->arena, mover->body);
    for (int i = 0; i < variables.count; i++)
        use_entity(mover, (Entity *)entity_of(variables.items[i]));
}

static const char *print_function(Mover *mover, bool is_beside, int indent)
{
    FortranPrinter *printer = &mover->printer;
    const Scope *scope = mover->scope;
    const char *name = mover->extraction->name;
    GString *arguments = arena_string(mover->arena);
    for (int i = 0; is_beside && i < mover->used.count; i++)
        if (is_argument(mover, mover->used.items[i]))
            g_string_append_printf(arguments, "%s%s", arguments->len ? ", " : "",
                                   mover->used.items[i]->symbol.name);
    const char *call = spell(printer, "%s(%s)", name, arguments->str);
    const bool recurs =
        is_beside && strstr(line_keywords(&mover->lines[scope->header]), "recursive");
    start_text(printer, indent);
    emit_line(
        printer,
        spell(printer, recurs ? "recursive logical function %s" : "logical function %s", call));
    printer->lines.indent += printer->step;
    for (int i = scope->header + 1; is_beside && i < scope->first_statement; i++)
        if (is_repeated(&mover->lines[i]))
            lines_copy(&printer->lines, &mover->lines[i], false);
    declare_used(mover, is_beside);
    lines_break(&printer->lines);
    g_string_append(printer->lines.out, mover->declarations);
    emit_line(printer, spell(printer, "%s = .false.", name));
    lines_break(&printer->lines);
    g_string_append(printer->lines.out, mover->statements);
    emit_line(printer, spell(printer, "%s = .true.", name));
    printer->lines.indent = indent;
    emit_line(printer, spell(printer, "end function %s", name));
    mover->extraction->routine.text = end_text(printer);
    return call;
}

/* The END of the routine or module whose contained routines start at or after a line. */
static int end_after(const Mover *mover, int index)
{
    const ScannedFile *scanned = mover->printer.details->scanned;
    const UnitDetails *details = mover->printer.details;
    for (bool has_moved = true; has_moved && index < scanned->lines.count;) {
        has_moved = mover->lines[index].kind != LINE_CODE ||
                    g_str_equal(mover->lines[index].text, "contains");
        for (int i = 0; !has_moved && i < details->routines.count; i++) {
            const Scope *scope = details->routines.items[i];
            has_moved = scope->header == index;
            index = !has_moved             ? index
                    : scope->has_contained ? end_after(mover, scope->end)
                                           : scope->end;
        }
        index += has_moved;
    }
    return index;
}

/* Where lines can go in before a logical line, or -1. */
static int place_before(const Mover *mover, int index)
{
    const ScannedFile *scanned = mover->printer.details->scanned;
    const Source *source = scanned->source;
    if (index >= scanned->lines.count)
        return source->size;
    const LogicalLine *line = &mover->lines[index];
    const int number = span_line(line->label ? line->label_span : line->span);
    return line->is_included || (index > 0 && span_last_line(line[-1].span) == number)
               ? -1
               : source_line_span(source, number).begin;
}

/* At the end of the module, the host or the file; or right below the routine, if the preprocessor
 * has a say further on. */
static int place_beside(const Mover *mover)
{
    const Scope *scope = mover->scope;
    const int own = (scope->has_contained ? end_after(mover, scope->end) : scope->end) + 1;
    const int end =
        scope->host ? end_after(mover, own) : mover->printer.details->scanned->lines.count;
    for (int i = own; i < end; i++)
        if (mover->lines[i].kind == LINE_PREPROCESSOR)
            return place_before(mover, own);
    return place_before(mover, end);
}

static int place_inside(const Mover *mover)
{
    const Scope *scope = mover->scope;
    const int end = end_after(mover, scope->end);
    for (int i = scope->first_statement; i < end; i++)
        if (mover->lines[i].kind == LINE_PREPROCESSOR && changes_macros(&mover->lines[i]))
            return -1;
    return (scope->host && scope->host->kind == SCOPE_ROUTINE) ||
                   mover->lines[end].conditions != mover->lines[scope->header].conditions
               ? -1
               : place_before(mover, end);
}

static void extract(Mover *mover)
{
    Extraction *extraction = mover->extraction;
    FortranPrinter *printer = &mover->printer;
    const Scope *scope = mover->scope;
    const RoutineDetails *own = extraction->site.routine->details;
    const UnitDetails *details = extraction->site.unit->details;
    const int outer = print_column_of(details->scanned, mover->lines[scope->header].span);
    print_body(mover, outer);
    if ((extraction->why_not = place_obstacle(mover)))
        return;
    find_used(mover);
    const int declarations = place_before(mover, scope->last_declaration + 1);
    const bool is_beside =
        can_stand_beside(mover) && place_beside(mover) >= 0 && (scope->host || declarations >= 0);
    const int place = is_beside ? place_beside(mover) : place_inside(mover);
    if (place < 0) {
        extraction->why_not = "there is no place for a function that could use its variables";
        return;
    }
    const int indent = is_beside ? outer : outer + printer->step;
    print_body(mover, indent);
    const char *call = print_function(mover, is_beside, indent);
    extraction->routine.begin = extraction->routine.end = place;
    const ScannedFile *scanned = printer->details->scanned;
    const int column = print_column_of(scanned, extraction->plain);
    extraction->test = one_line(printer, column, spell(printer, "if (.not. %s) then", call));
    extraction->close = one_line(printer, column, spell(printer, "end if"));
    const int contains = place_before(mover, scope->end);
    if (!is_beside && !scope->has_contained)
        extraction->contains = (LineSplice){
            contains, contains, .text = one_line(printer, outer, spell(printer, "contains"))};
    if (is_beside && !scope->host) {
        const Source *source = scanned->source;
        const int below = source->line_starts.items[source_line(source, own->declarations_at)];
        const Span like = {source, own->declarations_like, own->declarations_like};
        extraction->declaration =
            (LineSplice){below, below,
                         .text = one_line(printer, print_column_of(scanned, like),
                                          spell(printer, "logical %s", extraction->name))};
    }
}

void fortran_extract(const Unit *unit, const LineSplices *top, Extraction *extractions, int count)
{
    (void)top;
    const UnitDetails *details = unit->details;
    for (int i = 0; i < count; i++) {
        const Site *site = &extractions[i].site;
        Stmt *give_up = build_stmt(site->unit->arena, STMT_JUMP);
        give_up->as.jump.kind = JUMP_RETURN;
        Mover mover = {arena_new(), &extractions[i], .lines = details->scanned->lines.items,
                       .scope = ((const RoutineDetails *)site->routine->details)->scope,
                       .body = extraction_body(site->unit, site->stmt, give_up)};
        extract(&mover);
        arena_free(mover.arena);
    }
}
