/* A MATLAB file: its script, functions and class. The script is the first routine, if it has any
 * statement of its own. */
#include "lang/matlab/read/parser.h"

#include "base/files.h"
#include "il/build.h"
#include "lang/matlab/nests.h"

#include <string.h>

static const Rules matlab_rules = {
    .column_major = true,
    .bounds_fixed_on_entry = true,
    .counter_stays_at_last = true,
    .arguments_disjoint = true,
    .short_circuits = true,
    .has_array_syntax = true,
    .arrays_grow = true,
};

static Scope new_scope(Arena *arena, bool is_script)
{
    Workspace *workspace = ARENA_NEW(arena, Workspace);
    *workspace = (Workspace){.is_script = is_script, .variables = arena_string_table(arena)};
    return (Scope){.workspace = workspace, .symbols = arena_string_table(arena)};
}

/* Tells calls from elements, now that all assignments have been seen. */
static void close_scope(Scope *scope)
{
    static const char *const inspectors[] = {"who",   "whos",     "save",  "eval",   "evalc", "run",
                                             "exist", "keyboard", "input", "source", NULL};
    for (int i = 0; i < scope->indexed.count; i++) {
        const Expr *base = scope->indexed.items[i]->operands.items[0];
        if (base->kind == EXPR_VARIABLE && base->as.symbol->kind == SYMBOL_ROUTINE)
            scope->indexed.items[i]->kind = EXPR_CALL;
    }
    GHashTableIter next;
    g_hash_table_iter_init(&next, scope->symbols);
    for (void *name, *value; g_hash_table_iter_next(&next, &name, &value);) {
        Symbol *symbol = value;
        if (symbol->kind == SYMBOL_ROUTINE) {
            scope->workspace->is_inspected |= g_strv_contains(inspectors, name);
        } else {
            g_hash_table_insert(scope->workspace->variables, name, symbol);
            symbol->is_seen_after |= scope->workspace->is_script;
        }
    }
}

static const Symbol *routine_symbol(Arena *arena, const char *name, Span span)
{
    Symbol symbol = {.name = name, .kind = SYMBOL_ROUTINE, .type = &type_unknown, .span = span};
    return arena_copy(arena, &symbol, sizeof symbol);
}

static void add_result(Parser *parser, Routine *routine, const char *name)
{
    Symbol *symbol = matlab_read_symbol(parser, name);
    symbol->kind = SYMBOL_LOCAL;
    symbol->is_seen_after = true;
    Workspace *workspace = parser->scope->workspace;
    VECTOR_PUSH(parser->arena, &workspace->results, symbol);
    workspace->has_flexible_head |= g_str_equal(name, "varargout");
    routine->result = routine->result ? routine->result : symbol;
}

/* head: [(name | "[" {name [","]} "]") "="] name {"." name} */
static const char *read_head(Parser *parser, Routine *routine)
{
    const char *name = NULL;
    if (scan_take(parser, "[")) {
        while (!parser->error && !scan_take(parser, "]"))
            if (!scan_take(parser, ","))
                add_result(parser, routine, scan_name(parser));
        scan_expect(parser, "=");
    } else {
        name = scan_name(parser);
    }
    if (name && scan_take(parser, "=")) {
        add_result(parser, routine, name);
        name = NULL;
    }
    name = name ? name : scan_name(parser);
    while (scan_take(parser, "."))
        name = arena_printf(parser->arena, "%s.%s", name, scan_name(parser));
    return name;
}

/* parameters: "(" [(name ["=" expression] | "~") {"," ...}] ")" */
static void read_parameters(Parser *parser, Routine *routine)
{
    if (!scan_take(parser, "("))
        return;
    parser->in_parens = true;
    for (bool more = *scan_next(parser) != ')'; more; more = scan_take(parser, ",")) {
        Workspace *workspace = parser->scope->workspace;
        bool is_ignored = scan_take(parser, "~") || scan_take(parser, "!");
        workspace->has_flexible_head |= is_ignored;
        if (is_ignored)
            continue;
        Symbol *symbol = matlab_read_symbol(parser, scan_name(parser));
        symbol->kind = SYMBOL_PARAMETER;
        symbol->may_be_absent = true;
        symbol_list_add(parser->arena, &routine->parameters, symbol);
        bool has_default = scan_take(parser, "=");
        workspace->has_flexible_head |= has_default || g_str_equal(symbol->name, "varargin");
        if (has_default && !scan_take(parser, ":"))
            matlab_read_expr(parser);
    }
    scan_expect(parser, ")");
    parser->in_parens = false;
}

/* A block of declarations, which passes have no use for: arguments, properties and the like. */
static void skip_declarations(Parser *parser, const char *word)
{
    int begin = parser->at;
    const char *octave_end = arena_printf(parser->arena, "end%s", word);
    scan_words(parser);
    while (*scan_separators(parser) && !scan_is_word(parser, "end") &&
           !scan_is_word(parser, octave_end))
        scan_words(parser);
    matlab_read_end(parser, octave_end, begin);
}

static bool starts_arguments(Parser *parser)
{
    const char *text = scan_separators(parser);
    return scan_is_word(parser, "arguments") &&
           !g_hash_table_contains(parser->scope->symbols, "arguments") &&
           text[strcspn(text, "=\r\n%#")] != '=';
}

/* A nested function and the one around it may assign to each other's variables. */
static void share_variables(const Unit *unit, int first)
{
    for (int i = first; i < unit->routines.count; i++) {
        Workspace *workspace = (Workspace *)unit->routines.items[i].details;
        workspace->is_inspected = workspace->is_shared = true;
        GHashTableIter next;
        g_hash_table_iter_init(&next, workspace->variables);
        for (void *symbol; g_hash_table_iter_next(&next, NULL, &symbol);)
            ((Symbol *)symbol)->kind = SYMBOL_GLOBAL;
    }
}

void matlab_read_function(Parser *parser, int begin)
{
    Unit *unit = parser->unit;
    Scope *outer = parser->scope, scope = new_scope(parser->arena, false);
    Routine routine = {.details = scope.workspace};
    int place = unit->routines.count;
    VECTOR_PUSH(parser->arena, &unit->routines, routine);
    parser->scope = &scope;
    const char *name = read_head(parser, &routine);
    routine.symbol = routine_symbol(parser->arena, name, scan_span(parser, begin));
    g_hash_table_add(parser->file->functions, (void *)name);
    read_parameters(parser, &routine);
    while (starts_arguments(parser)) {
        scope.workspace->has_flexible_head = true;
        skip_declarations(parser, "arguments");
    }
    routine.body = matlab_read_block(parser);
    if (parser->functions_end || scan_is_word(parser, "end") || scan_is_word(parser, "endfunction"))
        matlab_read_end(parser, "endfunction", begin);
    routine.span = scan_span(parser, begin);
    close_scope(&scope);
    parser->scope = outer;
    unit->routines.items[place] = routine;
    if (unit->routines.count > place + 1)
        share_variables(unit, place);
}

/* methods: [attributes] {function | signature} end */
static void read_methods(Parser *parser)
{
    int begin = parser->at;
    scan_words(parser);
    while (*scan_separators(parser) && !scan_is_word(parser, "end") &&
           !scan_is_word(parser, "endmethods")) {
        int start = parser->at;
        if (scan_take_word(parser, "function"))
            matlab_read_function(parser, start);
        else
            scan_words(parser);
    }
    matlab_read_end(parser, "endmethods", begin);
}

void matlab_read_class(Parser *parser, int begin)
{
    scan_words(parser);
    for (;;) {
        scan_separators(parser);
        if (scan_is_word(parser, "methods"))
            read_methods(parser);
        else if (scan_is_word(parser, "properties") || scan_is_word(parser, "events") ||
                 scan_is_word(parser, "enumeration"))
            skip_declarations(parser, scan_name(parser));
        else
            break;
    }
    matlab_read_end(parser, "endclassdef", begin);
}

static bool has_work(const Stmt *body)
{
    for (int i = 0; i < body->as.block.items.count; i++) {
        const Stmt *item = body->as.block.items.items[i];
        if (item->kind != STMT_OPAQUE || !item->as.opaque.is_inert)
            return true;
    }
    return false;
}

static const char *stem_of(Arena *arena, const char *path)
{
    const char *name = path_name(path);
    return arena_strndup(arena, name, strlen(name) - (g_str_has_suffix(name, ".m") ? 2 : 0));
}

static Parser read_file(Arena *arena, const Source *source, bool functions_end)
{
    Unit *unit = ARENA_NEW(arena, Unit);
    MatlabFile *file = ARENA_NEW(arena, MatlabFile);
    *file = (MatlabFile){.functions = arena_string_table(arena),
                         .overloaded = arena_string_table(arena),
                         .paths = arena_string_table(arena),
                         .callees = arena_string_table(arena),
                         .call_nests = arena_pointer_table(arena),
                         .compiled = arena_string_table(arena)};
    *unit = (Unit){.arena = arena,
                   .source = source,
                   .language = language_of_path(".m"),
                   .rules = matlab_rules,
                   .names = arena_string_table(arena),
                   .details = file};
    Scope scope = new_scope(arena, true);
    Parser parser = {arena, unit, file, &scope, source->text, .functions_end = functions_end};
    parser.at = source_mark_size(source->text);
    VECTOR_PUSH(arena, &unit->routines, (Routine){0});
    const Stmt *body = matlab_read_block(&parser);
    if (parser.at < source->size)
        scan_fail(&parser, "no block is open that this could continue or close");
    close_scope(&scope);
    unit->routines.items[0] =
        (Routine){.symbol = routine_symbol(arena, stem_of(arena, source->path), body->span),
                  .span = body->span,
                  .body = body,
                  .details = scope.workspace};
    if (!has_work(body)) {
        unit->routines.items++;
        unit->routines.count--;
        unit->routines.capacity = 0;
    }
    parser.scope = NULL;
    return parser;
}

/* Whether functions close with `end` decides whether one inside another is nested, and only the
 * whole file tells. */
Unit *matlab_read_text(Arena *arena, const Source *source, Diag *diag)
{
    Parser parser = read_file(arena, source, true);
    if (parser.error) {
        Parser other = read_file(arena, source, false);
        parser = !other.error || other.error_at > parser.error_at ? other : parser;
    }
    if (parser.error) {
        diag_error(diag, (Span){source, parser.error_at, parser.error_at}, "%s", parser.error);
        return NULL;
    }
    for (int i = 0; i < parser.unit->routines.count; i++) {
        const Routine *routine = &parser.unit->routines.items[i];
        Workspace *workspace = (Workspace *)routine->details;
        workspace->unit = parser.unit;
        workspace->as_read = routine->body;
    }
    return parser.unit;
}

Unit *matlab_read(Arena *arena, const Source *source, const ReadOptions *options, Diag *diag)
{
    Unit *unit = matlab_read_text(arena, source, diag);
    if (unit) {
        matlab_read_path(unit, (MatlabFile *)unit->details, options);
        matlab_find_call_nests(unit);
    }
    return unit;
}
