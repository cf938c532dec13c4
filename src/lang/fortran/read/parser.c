/* Names and places on a logical line. */
#include "lang/fortran/read/reader.h"

#include <string.h>

Parser parser_at(Reader *reader, Scope *scope, const LogicalLine *line)
{
    g_hash_table_insert(reader->library->details->line_scopes, (void *)line, scope);
    return (Parser){.reader = reader, .scope = scope, .line = line, .at = line->text + line->start};
}

bool parser_take(Parser *parser, const char *text)
{
    const char *after = line_after(parser->at, text);
    if (after)
        parser->at = after;
    return after != NULL;
}

static const char *key_from(const Parser *parser, const char *begin)
{
    return arena_strndup(parser->reader->arena, begin, (size_t)(parser->at - begin));
}

const char *parser_name(Parser *parser)
{
    const char *begin = parser->at;
    parser->at = line_skip_name(begin);
    return parser->at > begin ? key_from(parser, begin) : NULL;
}

const char *parser_written(const Parser *parser, const char *begin)
{
    const Glyph *glyphs = parser->line->glyphs + (begin - parser->line->text);
    char *text = ARENA_ARRAY(parser->reader->arena, char, parser->at - begin + 1);
    for (int i = 0; i < parser->at - begin; i++)
        text[i] = glyphs[i].letter == ' ' ? KEPT_BLANK : glyphs[i].letter;
    return text;
}

/* The outermost macro call whose expansion starts at `begin` and ends by `end`. */
static const MacroUse *use_within(const LogicalLine *line, int begin, int end)
{
    for (int i = MIN(line->macros.count, MOST_MACRO_USES) - 1; i >= 0; i--) {
        const MacroUse *use = &line->macros.items[i];
        if (!use->is_inner && use->begin == begin && use->end > begin && use->end <= end)
            return use;
    }
    return NULL;
}

/* The user's text for a part of the logical line, or nowhere if that part is not all of any text.
 */
static Span exact_span(const LogicalLine *line, int begin, int end)
{
    const Source *source = line->span.source;
    if (line->is_included || begin >= end)
        return NOWHERE;
    if (line->macros.count == 0)
        return (Span){source, line->glyphs[begin].at, line->glyphs[end - 1].at + 1};
    Span span = NOWHERE;
    while (begin < end) {
        const MacroUse *use = use_within(line, begin, end);
        Glyph glyph = line->glyphs[begin];
        Span piece = use ? use->span : (Span){source, glyph.at, glyph.at + 1};
        if ((!use && glyph.is_expanded) || piece.end < span.end)
            return NOWHERE;
        span = span_join(span, piece);
        begin = use ? use->end : begin + 1;
    }
    return span;
}

Span parser_span(const Parser *parser, const char *begin)
{
    const LogicalLine *line = parser->line;
    Span span = exact_span(line, (int)(begin - line->text), (int)(parser->at - line->text));
    return span.source ? span : line->span;
}

const Expr *parser_finish(Parser *parser, Expr *expr, const char *begin)
{
    const LogicalLine *line = parser->line;
    int first = (int)(begin - line->text), end = (int)(parser->at - line->text);
    Span span = exact_span(line, first, end);
    expr->is_verbatim = span.source != NULL;
    expr->span = span.source ? span : line->span;
    bool is_macro = false;
    for (int i = 0; i < MIN(line->macros.count, MOST_MACRO_USES); i++)
        if (line->macros.items[i].begin == first && line->macros.items[i].end == end) {
            parser->matched |= UINT64_C(1) << i;
            is_macro = true;
            if (!expr->is_verbatim && line->macros.items[i].is_inner)
                span = line->macros.items[i].span;
        }
    expr->is_verbatim &= !is_macro;
    parser->is_unprintable |= expr->kind == EXPR_OPAQUE && !expr->is_verbatim;
    if (!is_macro || !span.source)
        return expr;
    Expr *macro =
        build_expr(parser->reader->arena, EXPR_MACRO, expr->type, (const Expr *[]){expr}, 1);
    macro->as.macro.as_read = expr;
    macro->span = span;
    macro->is_verbatim = span.source == line->span.source;
    return macro;
}

bool parser_is_done(const Parser *parser)
{
    const LogicalLine *line = parser->line;
    return !*parser->at && !parser->is_unprintable && !line->is_interrupted &&
           __builtin_popcountll(parser->matched) == line->macros.count;
}

static Entity *declare_in(Parser *parser, Scope *scope, const char *begin)
{
    const char *key = key_from(parser, begin);
    g_hash_table_add(parser->reader->library->unit->names, (void *)key);
    return scope_declare(scope, key, parser_written(parser, begin), parser_span(parser, begin));
}

Entity *parser_declare(Parser *parser)
{
    const char *begin = parser->at;
    parser->at = line_skip_name(begin);
    return parser->at > begin ? declare_in(parser, parser->scope, begin) : NULL;
}

/* A module's variable may come in under several names, which inlining may bring together. */
static void note_alias(Library *library, Entity *entity)
{
    Entity *first = g_hash_table_lookup(library->aliases, entity->origin);
    if (first)
        entity_overlay(first, entity, &library->overlays);
    else
        g_hash_table_insert(library->aliases, entity->origin, entity);
}

static void note_use(Parser *parser, Entity *entity)
{
    Scope *unit = scope_unit(parser->scope);
    if (entity->scope->kind == SCOPE_ROUTINE && entity->scope != unit) {
        entity->is_used_inside = true;
        entity_save(entity);
    }
    if (entity->scope->kind == SCOPE_MODULE && entity->symbol.kind == SYMBOL_GLOBAL)
        note_alias(parser->reader->library, entity);
}

Entity *parser_resolve(Parser *parser, const char *begin)
{
    g_autofree char *key = g_strndup(begin, (gsize)(parser->at - begin));
    Scope *unit = scope_unit(parser->scope);
    bool may_be_unseen = false;
    Entity *entity = scope_find(parser->scope, key, &may_be_unseen);
    if (!entity) {
        entity = declare_in(parser, may_be_unseen ? parser->scope : unit, begin);
        if (may_be_unseen || entity->symbol.type == &type_unknown)
            entity_forget(entity);
        else if (unit->saves_all)
            entity_save(entity);
    }
    note_use(parser, entity);
    return entity;
}

void parser_skipped_mentions(Parser *parser, ExprList *parts)
{
    Arena *arena = parser->reader->arena;
    const char *text = span_text(arena, parser->line->span);
    g_autofree char *lower = g_ascii_strdown(text + strcspn(text, "\n"), -1);
    for (const char *at = lower; *at; at = MAX(at + 1, line_skip_name(at))) {
        g_autofree char *key = g_strndup(at, (gsize)(line_skip_name(at) - at));
        Entity *entity = *key ? scope_find(parser->scope, key, &(bool){false}) : NULL;
        if (entity && entity->kind == ENTITY_DATA && entity->symbol.kind != SYMBOL_CONSTANT) {
            note_use(parser, entity);
            VECTOR_PUSH(arena, parts, build_variable(arena, &entity->symbol));
        }
    }
}

bool fortran_is_swapped(const Reader *reader, const char *name)
{
    const ScannedFile *scanned = reader->scanned;
    g_autoptr(GRegex) definition = NULL;
    for (int i = 0; scanned->settings.is_preprocessed && i < scanned->lines.count; i++) {
        const LogicalLine *line = &scanned->lines.items[i];
        if (line->kind != LINE_PREPROCESSOR || span_last_line(line->span) == span_line(line->span))
            continue;
        if (!definition) {
            g_autofree char *word = g_regex_escape_string(name, -1);
            g_autofree char *pattern = g_strdup_printf(
                "(subroutine|function|entry|interface|define|\\buse\\b.*\\W)\\s*%s\\b", word);
            definition = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
        }
        if (g_regex_match_full(definition, line->span.source->text, line->span.end,
                               line->span.begin, 0, NULL, NULL))
            return true;
    }
    return false;
}

static void add_mention(Parser *parser, const char *begin, ExprList *parts)
{
    Entity *entity = parser_resolve(parser, begin);
    if (entity->symbol.kind == SYMBOL_ROUTINE || entity->kind == ENTITY_TYPE)
        return;
    Parser aside = *parser;
    const Expr *mention =
        parser_finish(&aside, build_variable(parser->reader->arena, &entity->symbol), begin);
    VECTOR_PUSH(parser->reader->arena, parts, mention);
}

/* A statement function reads its variables unseen, so they are made to look global. */
static void expose_variables(Parser *parser, const Entity *function)
{
    Parser body = parser_at(parser->reader, function->scope, function->definition.line);
    for (const char *at = function->definition.text; *at; at = MAX(at + 1, body.at)) {
        body.at = line_skip_name(at);
        if (body.at == at)
            continue;
        bool is_unseen = false;
        Entity *entity = scope_find(function->scope, key_from(&body, at), &is_unseen);
        if (entity && entity->kind == ENTITY_STATEMENT_FUNCTION && !entity->is_used_inside) {
            entity->is_used_inside = true;
            expose_variables(parser, entity);
        }
        if (entity || *body.at != '(')
            entity_save(parser_resolve(&body, at));
    }
}

/* Takes a name that a parenthesis follows. Returns whether it is sure to call no routine. */
static bool mention_applied(Parser *parser, const char *begin, ExprList *parts)
{
    const char *key = key_from(parser, begin);
    bool may_be_unseen = false;
    Entity *entity = scope_find(parser->scope, key, &may_be_unseen);
    if (entity && entity->kind == ENTITY_STATEMENT_FUNCTION)
        expose_variables(parser, entity);
    if (entity || may_be_unseen)
        add_mention(parser, begin, parts);
    if (entity)
        return entity->kind == ENTITY_INTRINSIC || (entity->kind == ENTITY_DATA && entity->rank);
    return !may_be_unseen && fortran_is_intrinsic(key);
}

bool parser_mentions(Parser *parser, const char *end, ExprList *parts)
{
    bool is_pure = true;
    while (parser->at < end) {
        const char *begin = parser->at;
        char before = begin > parser->line->text ? begin[-1] : ' ';
        parser->at = line_skip_name(begin);
        if (parser->at == begin && g_ascii_isdigit(*begin)) {
            while (line_is_name_letter(*parser->at))
                parser->at++;
        } else if (parser->at == begin) {
            const char *dot = line_skip_name(begin + 1);
            parser->at =
                *begin == '.' && dot > begin + 1 && *dot == '.' && !g_ascii_isdigit(dot[-1])
                    ? dot + 1
                    : begin + 1;
        } else if (before == '%') {
            is_pure &= *parser->at != '(';
        } else if (*parser->at == '(') {
            is_pure &= mention_applied(parser, begin, parts);
        } else {
            add_mention(parser, begin, parts);
        }
    }
    return is_pure;
}

/* A routine's own variables cannot stand there, so one that nothing declares is its host's, whose
 * statements have not been read yet. */
void parser_note_specification(const Parser *parser, const char *end)
{
    Scope *host = parser->scope->host;
    if (parser->scope->kind != SCOPE_ROUTINE)
        return;
    Parser name = *parser;
    for (const char *at = parser->at; at < end; at = MAX(at + 1, name.at)) {
        name.at = line_skip_name(at);
        const bool is_keyword = name.at[0] == '=' && name.at[1] != '=';
        if (name.at == at || is_keyword || at[-1] == '%' || line_is_name_letter(at[-1]) ||
            (at[-1] == '.' && *name.at == '.'))
            continue;
        bool may_be_unseen = false;
        const Entity *entity = scope_find(name.scope, key_from(&name, at), &may_be_unseen);
        const bool is_declared = entity != NULL;
        const bool has_host = host && host->kind == SCOPE_ROUTINE;
        /* The tree does not show what a declaration reads on entry. */
        if (entity ? entity->symbol.kind != SYMBOL_CONSTANT &&
                         (entity->scope != name.scope || !entity->is_dummy)
                   : may_be_unseen ||
                         (*name.at == '(' ? !fortran_is_intrinsic(key_from(&name, at)) : has_host))
            name.scope->owner->symbol.is_reset_on_entry = true;
        if (!has_host || (!is_declared && *name.at == '('))
            continue;
        if (!is_declared && !may_be_unseen)
            declare_in(&name, host, at);
        parser_resolve(&name, at);
    }
}
