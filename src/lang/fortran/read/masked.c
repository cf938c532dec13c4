/* WHERE and FORALL. Their assignments are not statements that a pass could treat like others, so
 * each is opaque, with its meaning kept separately for the passes that know array syntax. */
#include "lang/fortran/read/body.h"

static bool starts_masked(const char *text)
{
    return line_starts_with_any(text, "where( forall(");
}

/* The index after the last logical line of the statement or construct at `first`. */
static int end_of(const Body *body, int first)
{
    int depth = 0;
    for (int i = first; i < body->end; i++) {
        const char *text = line_keywords(&body->reader->scanned->lines.items[i]);
        depth += starts_masked(text) && !*line_skip_group(line_skip_name(text));
        depth -= line_starts_with_any(text, "endwhere endforall");
        if (depth == 0)
            return i + 1;
    }
    return 0;
}

/* The assignments from the next logical line on, or NULL if anything else comes before the block's
 * end. */
static const Stmt *read_assignments(Body *body, Parser *parser, int end)
{
    Reader *reader = body->reader;
    Stmt *block = build_sequence(reader->arena, NULL, 0);
    for (bool is_inline = *parser->at;; is_inline = false) {
        if (!is_inline && (!parser_is_done(parser) || reader->next == end))
            return parser_is_done(parser) ? block : NULL;
        if (!is_inline)
            *parser = parser_at(reader, body->scope, &reader->scanned->lines.items[reader->next++]);
        if (parser->line->kind != LINE_CODE || parser->line->is_included)
            return NULL;
        if (!line_assignment(parser->at))
            return line_starts_with_any(parser->at, "elsewhere endwhere endforall") ? block : NULL;
        const Stmt *assignment = fortran_read_assignment(body, parser);
        if (!assignment)
            return NULL;
        VECTOR_PUSH(reader->arena, &block->as.block.items, assignment);
    }
}

/* where ( mask ) assignments {elsewhere ( mask ) assignments} [elsewhere assignments] */
static const Stmt *read_where(Body *body, Parser *parser, int end, int depth)
{
    const Expr *mask = fortran_read_condition(parser);
    const Stmt *then = mask && depth < MOST_RANK ? read_assignments(body, parser, end) : NULL;
    const Stmt *otherwise = NULL;
    if (then && parser_take(parser, "elsewhere")) {
        if (*parser->at != '(')
            parser_name(parser);
        otherwise = *parser->at ? read_where(body, parser, end, depth + 1)
                                : read_assignments(body, parser, end);
        if (!otherwise)
            return NULL;
    }
    return then ? build_if(body->reader->arena, mask, then, otherwise) : NULL;
}

static const Stmt *read_forall(Body *body, Parser *parser, int end)
{
    Scope *scope = body->scope;
    const Stmt **slot = NULL, *loops = fortran_read_indices(body, parser, &slot);
    if (loops && !(*slot = read_assignments(body, parser, end)))
        loops = NULL;
    body->scope = scope;
    return loops;
}

Stmt *fortran_read_masked(Body *body)
{
    Reader *reader = body->reader;
    const LogicalLine *line = fortran_peek(body);
    if (!line || !starts_masked(line_keywords(line)))
        return NULL;
    int first = reader->next++, end = end_of(body, first);
    Parser parser = parser_at(reader, body->scope, line);
    bool is_where = *parser_name(&parser) == 'w';
    if (!end) {
        fortran_fail(reader, line->span, "END %s is missing for this",
                     is_where ? "WHERE" : "FORALL");
        end = first + 1;
    }
    const Stmt *masked =
        is_where ? read_where(body, &parser, end, 0) : read_forall(body, &parser, end);
    Stmt *stmt = fortran_read_opaque(body, first, end, is_where ? "a WHERE" : "a FORALL");
    fortran_construct(body, stmt)->masked = reader->next == end ? masked : NULL;
    reader->next = end;
    return stmt;
}
