/* The structure of a file: program units, interfaces and derived types, with their declarations. */
#include "lang/fortran/read/derived/derived.h"
#include "lang/fortran/read/reader.h"

#include <string.h>

enum { DEEPEST_SCOPE = 32 };

typedef struct {
    const char *name; /* where it stands; NULL if the logical line starts no routine */
    const char *type;
    bool is_function, is_pure, is_elemental, is_separate;
} Header;

static void read_unit(Reader *reader, Scope *host, bool is_interface);

static const LogicalLine *next_line(const Reader *reader)
{
    bool has_more = reader->next < reader->scanned->lines.count && !reader->has_failed;
    return has_more ? &reader->scanned->lines.items[reader->next] : NULL;
}

/* header: {prefix | type} (subroutine name | function name () */
static Header header_of(const LogicalLine *line)
{
    static const char *const prefixes[] = {"recursive", "non_recursive", "pure",      "impure",
                                           "elemental", "module",        "attributes"};
    Header header = {0};
    bool is_impure = false;
    for (const char *text = line_keywords(line), *after = NULL; text; text = after) {
        if ((header.name = line_after(text, "subroutine")))
            break;
        if ((after = line_after(text, "function")) && *line_skip_name(after) == '(') {
            header.name = after;
            header.is_function = true;
            break;
        }
        if ((after = fortran_skip_type(text)))
            header.type = text;
        for (size_t i = 0; i < G_N_ELEMENTS(prefixes) && !after; i++)
            after = line_after(text, prefixes[i]);
        after = after ? line_skip_group(after) : NULL;
        is_impure |= line_after(text, "impure") != NULL;
        header.is_elemental |= line_after(text, "elemental") != NULL;
        header.is_pure |= line_after(text, "pure") || header.is_elemental;
    }
    header.is_pure &= !is_impure;
    if (header.name && !g_ascii_isalpha(*header.name))
        header.name = NULL;
    return header;
}

static bool ends_unit(const LogicalLine *line)
{
    const char *rest = line_after(line_keywords(line), "end");
    return rest && (!*rest ||
                    line_starts_with_any(
                        rest, "subroutine function program module submodule procedure blockdata"));
}

static bool starts_type(const char *text)
{
    const char *rest = line_after(text, "type");
    return rest && *rest != '(' && *rest != '*' && !line_after(rest, "is(") &&
           (*rest == ',' || *rest == ':' ||
            (g_ascii_isalpha(*rest) && !*line_skip_group(line_skip_name(rest))));
}

static bool starts_interface(const char *text)
{
    return line_starts_with_any(text, "interface abstractinterface");
}

/* Moves to the next logical line unless that ends the construct, which it then moves past. */
static const LogicalLine *next_inside(Reader *reader, const LogicalLine *opening, const char *end)
{
    const LogicalLine *line = next_line(reader);
    if (!line) {
        fortran_fail(reader, opening->span, "the file ends before the END of this");
        return NULL;
    }
    if (!line_after(line_keywords(line), end))
        return line;
    reader->next++;
    return NULL;
}

/* type [, attribute] [::] name; components; [contains; bindings]; end type */
static void read_derived_type(Parser *parser)
{
    Reader *reader = parser->reader;
    const char *colons = line_find(parser->at, ":"), *extends = strstr(parser->at, ",extends(");
    const char *access = strstr(parser->at, ",p"),
               *name = *colons ? line_after(colons, "::") : parser->at + strlen("type");
    Scope *members = scope_new(reader->arena, SCOPE_TYPE, NULL);
    parser->at = name ? name : colons;
    Entity *type = members->owner = parser_declare(parser);
    if (!type)
        return;
    type->kind = ENTITY_TYPE;
    type->base = &type_unknown;
    type->inner = members;
    entity_settle(type);
    parser->at = name;
    if (access && access < colons)
        scope_set_access(parser->scope, parser_name(parser), access[2] == 'u');
    if (extends) {
        bool is_unseen = false;
        parser->at = extends + strlen(",extends(");
        const char *key = parser_name(parser);
        const Entity *parent = key ? scope_find(parser->scope, key, &is_unseen) : NULL;
        members->host =
            parent && parent != type && parent->kind == ENTITY_TYPE ? parent->inner : NULL;
    }
    bool has_bindings = false, is_plain = !extends && name && !strchr(name, '(');
    for (const LogicalLine *line = NULL; (line = next_inside(reader, parser->line, "endtype"));
         reader->next++) {
        Parser component = parser_at(reader, parser->scope, line);
        has_bindings |= g_str_equal(line->text, "contains");
        is_plain &= derived_line_is_plain(line, has_bindings);
        reader->library->has_finalizers |= has_bindings && line_after(line->text, "final");
        if (!has_bindings && fortran_skip_type(line_keywords(line)))
            fortran_read_components(&component, members);
    }
    fortran_finish_declarations(reader, members);
    derived_finish(reader, members, is_plain);
}

/* A generic name may stand for routines of any kind. */
static void read_interface(Parser *parser)
{
    Reader *reader = parser->reader;
    reader->library->has_overloads |= strchr(parser->at, '(') != NULL;
    const char *name = line_after(parser->at, "interface");
    Entity *generic = parser_take(parser, "interface") && !strchr(parser->at, '(')
                          ? parser_declare(parser)
                          : NULL;
    for (const LogicalLine *line = NULL;
         (line = next_inside(reader, parser->line, "endinterface"));) {
        Parser list = parser_at(reader, parser->scope, line);
        if (name && *name)
            derived_note_specifics(&list, name, header_of(line).name);
        if (header_of(line).name)
            read_unit(reader, parser->scope, true);
        else
            reader->next++;
    }
    if (generic && generic->kind != ENTITY_TYPE) {
        generic->inner = NULL;
        generic->is_generic = true;
        entity_forget(generic);
    }
}

static void read_enumeration(Parser *parser)
{
    Reader *reader = parser->reader;
    int64_t last = -1;
    for (const LogicalLine *line = NULL; (line = next_inside(reader, parser->line, "endenum"));
         reader->next++) {
        Parser list = parser_at(reader, parser->scope, line);
        if (line->kind == LINE_CODE && parser_take(&list, "enumerator")) {
            parser_take(&list, "::");
            fortran_read_constants(&list, &last);
        }
    }
}

static void read_dummies(Parser *parser)
{
    if (*parser->at != '(')
        return;
    const char *end = line_skip_group(parser->at);
    while (parser->at < end - 1) {
        parser->at++;
        Entity *dummy = parser_declare(parser);
        if (dummy && !dummy->is_dummy) {
            dummy->is_dummy = true;
            if (dummy->symbol.kind == SYMBOL_LOCAL)
                dummy->symbol.kind = SYMBOL_PARAMETER;
            dummy->symbol.is_seen_after = true;
            VECTOR_PUSH(parser->reader->arena, &parser->scope->dummies, dummy);
        }
        parser->at = line_find(parser->at, ",");
    }
    parser->at = end;
}

/* The variable for the result of the function whose name stands at `name`. */
static Entity *read_result(Parser *parser, const char *name)
{
    const char *clause = strstr(parser->at - 1, ")result(");
    parser->at = clause ? clause + strlen(")result(") : name;
    Entity *result = parser_declare(parser);
    if (result)
        result->symbol.is_seen_after = true;
    return result;
}

/* entry name [( dummies )]. Dummies of the entries that were not called are absent. */
static void read_entry(Parser *parser)
{
    Scope *scope = parser->scope;
    const char *name = parser->at + strlen("entry");
    parser->at = line_skip_name(name);
    read_dummies(parser);
    Entity *result = scope->result ? read_result(parser, name) : NULL;
    if (result)
        entity_overlay(scope->result, result, &parser->reader->library->overlays);
    for (int i = 0; i < scope->dummies.count; i++)
        scope->dummies.items[i]->symbol.may_be_absent = true;
}

/* name ( [name {, name}] ) = value, where the name is no array's */
static bool read_statement_function(Parser *parser)
{
    const char *begin = parser->at, *key = parser_name(parser), *arguments = parser->at;
    if (*arguments != '(' || parser->scope->kind != SCOPE_ROUTINE)
        return false;
    const char *at = arguments;
    while (*at == '(' ? at == arguments : *at == ',')
        at = line_skip_name(at + 1);
    bool may_be_unseen = false;
    const Entity *known = scope_find(parser->scope, key, &may_be_unseen);
    if (!line_after(at, ")=") || at[2] == '>' || (known && known->rank))
        return false;
    if (known ? known->kind != ENTITY_DATA || known->scope->has_unseen_lines : may_be_unseen) {
        /* If it is one after all, its calls read these. */
        ExprList parts = {0};
        parser_mentions(parser, parser->line->text + parser->line->length, &parts);
        for (int i = 0; i < parts.count && parser->scope->implicit[*key - 'a']; i++)
            entity_save((Entity *)expr_variable(parts.items[i]));
        return false;
    }
    parser->at = begin;
    Entity *function = parser_declare(parser);
    function->kind = ENTITY_STATEMENT_FUNCTION;
    function->symbol.kind = SYMBOL_ROUTINE;
    function->definition = (Mark){parser->line, arguments};
    return true;
}

typedef enum { PART_EXECUTABLE, PART_DECLARATION, PART_EITHER } Part;

static Part read_keyword_line(Parser *parser)
{
    const char *text = parser->at;
    if (line_after(text, "use"))
        fortran_read_use(parser);
    else if (starts_type(text))
        read_derived_type(parser);
    else if (starts_interface(text))
        read_interface(parser);
    else if (line_after(text, "enum,"))
        read_enumeration(parser);
    else if (line_after(text, "entry"))
        read_entry(parser);
    else if (line_after(text, "structure/"))
        while (next_inside(parser->reader, parser->line, "endstructure"))
            parser->reader->next++;
    else if (line_after(text, "format("))
        return PART_EITHER;
    else if (!line_after(text, "import") && !fortran_read_declaration(parser))
        return PART_EXECUTABLE;
    return line_after(text, "data") ? PART_EITHER : PART_DECLARATION;
}

static Part read_specification_line(Parser *parser)
{
    const LogicalLine *line = parser->line;
    switch (line->kind) {
    case LINE_INCLUDE:
        if (line->is_missing)
            fortran_note_missing_include(parser->scope, line);
        return PART_DECLARATION;
    case LINE_PREPROCESSOR:
        return PART_EITHER;
    case LINE_DIRECTIVE:
        return fortran_read_storage(parser) ||
                       line_starts_with_any(line->text, "ompdeclare accdeclare accroutine")
                   ? PART_DECLARATION
                   : PART_EITHER;
    case LINE_CONDITIONAL:
        if (line_after(line->text, "use") && !line_assignment(line->text)) {
            fortran_read_use(parser);
            return PART_DECLARATION;
        }
        return !line_assignment(line->text) && fortran_read_declaration(parser) ? PART_DECLARATION
                                                                                : PART_EITHER;
    case LINE_CODE:
        break;
    }
    if (line_assignment(parser->at))
        return read_statement_function(parser) ? PART_EITHER : PART_EXECUTABLE;
    return line->start ? PART_EXECUTABLE : read_keyword_line(parser);
}

void fortran_read_specification(Reader *reader, Scope *scope)
{
    scope->last_declaration = reader->next - 1;
    int first = reader->next, settled = scope->last_declaration;
    for (const LogicalLine *line = NULL; (line = next_line(reader));) {
        Parser parser = parser_at(reader, scope, line);
        reader->next++;
        if (!line->is_included)
            settled = scope->last_declaration;
        Part part = read_specification_line(&parser);
        if (part == PART_EXECUTABLE) {
            first = line->is_included ? MIN(first, settled + 1) : first;
            scope->last_declaration = line->is_included ? settled : scope->last_declaration;
            break;
        }
        if (part == PART_DECLARATION)
            scope->last_declaration = reader->next - 1;
        if (part == PART_DECLARATION || line->kind == LINE_CODE)
            first = reader->next;
    }
    reader->next = scope->first_statement = MIN(first, reader->scanned->lines.count);
}

/* Moves to the CONTAINS or the END, and reads the declarations that may stand among statements. */
static void skip_statements(Reader *reader, Scope *scope)
{
    int nested = 0;
    for (const LogicalLine *line = NULL; (line = next_line(reader)); reader->next++) {
        const char *text = line_keywords(line);
        if (nested == 0 && (ends_unit(line) || g_str_equal(text, "contains")))
            break;
        nested += starts_interface(text) || starts_type(text);
        nested -= nested && line_starts_with_any(text, "endinterface endtype");
        Parser parser = parser_at(reader, scope, line);
        if (line_after(text, "entry"))
            read_entry(&parser);
        else if (line_starts_with_any(text, "data namelist"))
            fortran_read_storage(&parser);
        else if (line->is_missing)
            fortran_note_missing_include(scope, line);
    }
    scope->end = reader->next;
}

static Scope *open_scope(Reader *reader, ScopeKind kind, Scope *host, bool is_interface)
{
    Scope *scope = scope_new(reader->arena, kind, host);
    for (int letter = 'a'; letter <= 'z' && (!host || is_interface); letter++)
        scope->implicit[letter - 'a'] =
            letter >= 'i' && letter <= 'n' ? reader->integer : reader->real;
    scope->header = reader->next;
    return scope;
}

static void open_routine(Parser *parser, const Header *header, Scope *host, bool is_interface)
{
    Reader *reader = parser->reader;
    Scope *scope = parser->scope;
    parser->scope = host ? host : scope_new(reader->arena, SCOPE_MODULE, NULL);
    parser->at = header->name;
    Entity *routine = scope->owner = parser_declare(parser);
    if (!routine->is_generic) {
        routine->kind = ENTITY_PROCEDURE;
        routine->symbol.kind = SYMBOL_ROUTINE;
        routine->inner = scope;
        routine->symbol.purity =
            header->is_pure && header->is_function ? PURITY_READS : PURITY_UNKNOWN;
    }
    scope->is_pure =
        header->is_pure || header->is_separate || (host && host->is_pure && !is_interface);
    scope->is_elemental = header->is_elemental;
    /* The dummies of MODULE PROCEDURE are declared by its interface. */
    scope->has_unseen_lines = header->is_separate;
    parser->scope = scope;
    read_dummies(parser);
    if (header->is_function)
        scope->result = read_result(parser, header->name);
    parser->at = header->name;
    const char *key = parser_name(parser);
    if (!host)
        g_hash_table_insert(reader->library->externals, (void *)key, routine);
    if ((!host || is_interface) && !header->is_separate && !strstr(parser->at, "bind("))
        routine->symbol.link_name = key;
}

static void name_entities(Reader *reader, const Scope *scope, const char *module)
{
    for (int i = 0; i < scope->own.count; i++) {
        Entity *entity = scope->own.items[i];
        const bool is_own = entity->kind == ENTITY_PROCEDURE
                                ? entity->inner != NULL
                                : entity->kind == ENTITY_DATA && !entity->is_target;
        if (!is_own || entity->symbol.link_name)
            continue;
        g_autofree char *key = g_ascii_strdown(entity->symbol.name, -1);
        entity->symbol.link_name = arena_printf(reader->arena, "%s:%s", module, key);
    }
}

/* module name | submodule ( ancestor [: parent] ) name */
static Scope *open_module(Reader *reader, const LogicalLine *line, const char **name)
{
    Parser parser = parser_at(reader, NULL, line);
    if (parser_take(&parser, "module")) {
        *name = parser_name(&parser);
        return open_scope(reader, SCOPE_MODULE, NULL, false);
    }
    parser_take(&parser, "submodule(");
    const char *ancestor = parser_name(&parser);
    Scope *host = ancestor && *parser.at == ')' ? fortran_module(reader, ancestor) : NULL;
    Scope *scope = open_scope(reader, SCOPE_MODULE, host, true);
    if (!host)
        VECTOR_PUSH(reader->arena, &scope->imports, (Import){0});
    return scope;
}

static Scope *open_program(Reader *reader, const LogicalLine *line)
{
    Scope *scope = open_scope(reader, SCOPE_ROUTINE, NULL, false);
    Parser parser = parser_at(reader, scope_new(reader->arena, SCOPE_MODULE, NULL), line);
    bool has_header = line_starts_with_any(line_keywords(line), "program blockdata");
    if (has_header && parser_take(&parser, "program"))
        scope->owner = parser_declare(&parser);
    if (!scope->owner)
        scope->owner = scope_declare(parser.scope, "main", "main", line->span);
    scope->owner->symbol.kind = SYMBOL_ROUTINE;
    reader->next -= !has_header;
    return scope;
}

static void read_contained(Reader *reader, Scope *scope)
{
    reader->next++;
    for (const LogicalLine *line = NULL; (line = next_line(reader)) && !ends_unit(line);) {
        if (line->kind != LINE_CODE)
            reader->next++;
        else if (header_of(line).name || line_after(line->text, "moduleprocedure"))
            read_unit(reader, scope, false);
        else
            fortran_fail(reader, line->span, "a SUBROUTINE, a FUNCTION or the END must come here");
        scope->has_unseen_lines |= line->is_missing;
    }
}

static void read_parts(Reader *reader, Scope *scope, const LogicalLine *opening,
                       const Header *header)
{
    reader->next++;
    fortran_read_specification(reader, scope);
    if (header->type && scope->result) {
        Parser parser = parser_at(reader, scope, opening);
        parser.at = header->type;
        scope->result->base = fortran_read_type(&parser, false);
    }
    skip_statements(reader, scope);
    scope->has_contained = next_line(reader) && !ends_unit(next_line(reader));
    fortran_finish_declarations(reader, scope);
    if (scope->owner && !scope->owner->is_generic)
        scope->owner->symbol.type = scope->owner->base =
            scope->result ? fortran_element(scope->result->symbol.type) : &type_void;
    if (scope->has_contained)
        read_contained(reader, scope);
    if (!next_line(reader))
        fortran_fail(reader, opening->span, "the file ends before the END of this");
    reader->next++;
}

static void read_unit(Reader *reader, Scope *host, bool is_interface)
{
    const LogicalLine *line = next_line(reader);
    const char *text = line_keywords(line), *module = NULL;
    bool is_module = !host && line_starts_with_any(text, "module submodule(");
    Header header = is_module ? (Header){0} : header_of(line);
    if (host && !header.name && (header.name = line_after(text, "moduleprocedure")))
        header.is_separate = true;
    if (++reader->depth > DEEPEST_SCOPE || (header.name && !g_ascii_isalpha(*header.name))) {
        fortran_fail(reader, line->span, "this routine has no name, or is nested too deeply");
        return;
    }
    Scope *scope = is_module     ? open_module(reader, line, &module)
                   : header.name ? open_scope(reader, SCOPE_ROUTINE, host, is_interface)
                                 : open_program(reader, line);
    Parser parser = parser_at(reader, scope, line);
    if (header.name)
        open_routine(&parser, &header, host, is_interface);
    if (!is_module && !is_interface)
        VECTOR_PUSH(reader->arena, &reader->routines, scope);
    read_parts(reader, scope, line, &header);
    if (module) {
        scope->name = module;
        name_entities(reader, scope, module);
        g_hash_table_insert(reader->library->modules, (void *)module, scope);
    }
    reader->depth--;
}

void fortran_read_scopes(Reader *reader)
{
    for (const LogicalLine *line = NULL; (line = next_line(reader));)
        if (line->kind == LINE_CODE)
            read_unit(reader, NULL, false);
        else
            reader->next++;
}
