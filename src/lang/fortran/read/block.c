/* Blocks of statements, and the constructs that choose among them. */
#include "effects/liveness.h"
#include "lang/directives.h"
#include "lang/fortran/read/body.h"
#include "lang/fortran/regions.h"

#include <string.h>

enum { DEEPEST_CONSTRUCT = 1000 };

const LogicalLine *fortran_peek(const Body *body)
{
    const Reader *reader = body->reader;
    return reader->next < body->end && !reader->has_failed
               ? &reader->scanned->lines.items[reader->next]
               : NULL;
}

static const char *next_keywords(const Body *body)
{
    const LogicalLine *line = fortran_peek(body);
    return line && !line->is_included ? line_keywords(line) : "";
}

const LogicalLine *fortran_take_end(Body *body, const LogicalLine *opening, const char *end,
                                    const char *shown)
{
    const LogicalLine *line = fortran_peek(body);
    if (line && line_after(next_keywords(body), end)) {
        body->reader->next++;
        return line;
    }
    fortran_fail(body->reader, opening->span, "%s is missing for this", shown);
    return opening;
}

static bool starts_case(const char *text)
{
    return line_starts_with_any(
        text, "case( casedefault typeis( classis( classdefault rank( rankdefault");
}

static bool ends_block(const char *text)
{
    return starts_case(text) ||
           line_starts_with_any(
               text,
               "else enddo endif endselect endassociate endblock endcritical endwhere endforall");
}

Stmt *fortran_label_stmt(Body *body, const LogicalLine *line)
{
    if (!line->label || !fortran_label(body, line->label)->is_target || line->is_included)
        return NULL;
    Stmt *label = fortran_stmt(body, STMT_LABEL, line->label_span);
    label->as.label.name = arena_printf(body->reader->arena, "%d", line->label);
    return label;
}

Stmt *fortran_make_opaque(Body *body, int first, StmtList blocks, const char *form)
{
    Arena *arena = body->reader->arena;
    const LogicalLine *lines = body->reader->scanned->lines.items;
    Stmt *stmt = fortran_stmt(body, STMT_OPAQUE,
                              span_join(lines[first].span, lines[body->reader->next - 1].span));
    for (int i = first, block = 0; i < body->reader->next; i++) {
        while (block < blocks.count && blocks.items[block]->span.end <= lines[i].span.begin)
            block++;
        if (block < blocks.count && span_contains(blocks.items[block]->span, lines[i].span))
            continue;
        const ExprList *parts = &fortran_read_opaque(body, i, i + 1, form)->as.opaque.parts;
        for (int k = 0; k < parts->count; k++)
            VECTOR_PUSH(arena, &stmt->as.opaque.parts, parts->items[k]);
    }
    stmt->as.opaque.form = form;
    stmt->as.opaque.bodies = blocks;
    fortran_construct(body, stmt);
    return stmt;
}

/* if ( condition ) then block {else if ( condition ) then block} [else block] end if */
static Stmt *read_if(Body *body, const LogicalLine *opening)
{
    Reader *reader = body->reader;
    int first = reader->next;
    VECTOR(Stmt *) branches = {0};
    StmtList blocks = {0};
    bool is_understood = true;
    do {
        Parser parser =
            parser_at(reader, body->scope, &reader->scanned->lines.items[reader->next++]);
        Stmt *branch = fortran_stmt(body, STMT_IF, parser.line->span);
        parser.at = line_find(parser.at, "(");
        is_understood &= (branch->as.branch.condition = fortran_read_condition(&parser)) &&
                         parser_take(&parser, "then");
        parser_name(&parser);
        fortran_check_syntax(&parser);
        is_understood &= parser_is_done(&parser) && branches.count < DEEPEST_CONSTRUCT;
        branch->as.branch.then = fortran_read_block(body, 0);
        VECTOR_PUSH(reader->arena, &blocks, branch->as.branch.then);
        VECTOR_PUSH(reader->arena, &branches, branch);
    } while (line_after(next_keywords(body), "elseif("));
    const Stmt *otherwise = NULL;
    if (line_after(next_keywords(body), "else")) {
        reader->next++;
        otherwise = fortran_read_block(body, 0);
        VECTOR_PUSH(reader->arena, &blocks, otherwise);
    }
    const LogicalLine *end = fortran_take_end(body, opening, "endif", "END IF");
    if (!is_understood)
        return fortran_make_opaque(body, first, blocks, "an IF statement that is not understood");
    for (int i = branches.count - 1; i >= 0; otherwise = branches.items[i--]) {
        Stmt *branch = branches.items[i];
        branch->as.branch.otherwise = otherwise;
        branch->span.end = MAX(branch->span.end, end->span.end);
        Construct *construct = fortran_construct(body, branch);
        construct->attached = i + 1 < branches.count ? 2 : 0;
        construct->name = i == 0 ? body->open->name : NULL;
    }
    return (Stmt *)otherwise;
}

/* case default | case ( value-or-range {, ...} ) */
static Stmt *read_case(Body *body, const LogicalLine *line)
{
    Parser parser = parser_at(body->reader, body->scope, line);
    Stmt *label = fortran_stmt(body, STMT_LABEL, line->span);
    if (!parser_take(&parser, "casedefault")) {
        for (bool has_more = parser_take(&parser, "case("); has_more;
             has_more = parser_take(&parser, ",")) {
            const Expr *value = fortran_read_subscript(&parser);
            if (!value)
                return NULL;
            VECTOR_PUSH(body->reader->arena, &label->as.label.cases, value);
        }
        if (!parser_take(&parser, ")"))
            return NULL;
    }
    parser_name(&parser);
    return parser_is_done(&parser) ? label : NULL;
}

static void add_item(Body *body, Stmt *block, const Stmt *item)
{
    if (!item)
        return;
    VECTOR_PUSH(body->reader->arena, &block->as.block.items, item);
    block->span = span_join(block->span, item->span);
}

/* ( name => selector {, ...} ). In SELECT TYPE, what the name stands for depends on the case. */
static void read_associations(Body *body, Parser *parser, bool keeps_type)
{
    Scope *inner = scope_new(body->reader->arena, SCOPE_CONSTRUCT, body->scope);
    for (parser->at = line_find(parser->at, "("); *parser->at == '(' || *parser->at == ',';) {
        Parser name = *parser;
        name.scope = inner;
        const char *begin = name.at = parser->at + 1, *end = line_find(begin, ",");
        Entity *entity = parser_declare(&name);
        parser->at = parser_take(&name, "=>") ? name.at : begin;
        Parser names = *parser;
        ExprList parts = {0};
        parser_mentions(&names, end, &parts);
        const Expr *selector = fortran_read_expr(parser);
        bool is_read = selector && parser->at == end;
        bool is_variable = !is_read || selector->kind == EXPR_OPAQUE ||
                           (selector->kind != EXPR_PAREN && expr_root(selector));
        if (parts.count && is_variable)
            ((Entity *)expr_variable(parts.items[0]))->symbol.is_exposed = true;
        parser->at = end;
        if (!entity)
            break;
        entity->is_pointer = is_variable;
        entity->base = is_read ? fortran_element(selector->type) : &type_unknown;
        entity->rank = is_read ? selector->type->rank : 0;
        entity_settle(entity);
        if (!keeps_type || entity->base->kind == TYPE_UNKNOWN)
            entity_forget(entity);
    }
    body->scope = inner;
    VECTOR_PUSH(body->reader->arena, &body->reader->constructs, inner);
}

/* select case ( selector ) {case block} end select, and the same for types and ranks */
static Stmt *read_select(Body *body, const LogicalLine *opening)
{
    Reader *reader = body->reader;
    Scope *scope = body->scope;
    int first = reader->next++;
    Parser parser = parser_at(reader, scope, opening);
    bool has_cases = parser_take(&parser, "selectcase");
    const Expr *selector = has_cases ? fortran_read_condition(&parser) : NULL;
    if (!has_cases)
        read_associations(body, &parser, false);
    bool is_understood = selector && parser_is_done(&parser);
    for (; fortran_peek(body) && fortran_peek(body)->kind != LINE_CODE; reader->next++)
        is_understood = false;
    Stmt *cases = fortran_stmt(body, STMT_BLOCK, NOWHERE);
    StmtList blocks = {0};
    while (starts_case(next_keywords(body))) {
        const Stmt *label = read_case(body, &reader->scanned->lines.items[reader->next++]);
        const Stmt *block = fortran_read_block(body, 0);
        is_understood &= label != NULL;
        add_item(body, cases, label);
        add_item(body, cases, block);
        VECTOR_PUSH(reader->arena, &blocks, block);
    }
    const LogicalLine *end = fortran_take_end(body, opening, "endselect", "END SELECT");
    body->scope = scope;
    if (!is_understood || !blocks.count)
        return fortran_make_opaque(body, first, blocks, "a SELECT statement");
    Stmt *stmt = fortran_stmt(body, STMT_SWITCH, span_join(opening->span, end->span));
    stmt->as.choice.selector = selector;
    stmt->as.choice.body = cases;
    fortran_construct(body, stmt)->name = body->open->name;
    return stmt;
}

/* associate, block and critical, each with one block */
static Stmt *read_enclosure(Body *body, const LogicalLine *opening, const char *end,
                            const char *form)
{
    Reader *reader = body->reader;
    Scope *scope = body->scope;
    int first = reader->next++;
    Parser parser = parser_at(reader, scope, opening);
    if (*parser.at == 'a') {
        read_associations(body, &parser, true);
    } else if (*parser.at == 'b') {
        body->scope = scope_new(reader->arena, SCOPE_CONSTRUCT, scope);
        VECTOR_PUSH(reader->arena, &reader->constructs, body->scope);
        fortran_read_specification(reader, body->scope);
        fortran_finish_declarations(reader, body->scope);
    }
    StmtList blocks = {0};
    const Stmt *block = fortran_read_block(body, 0);
    VECTOR_PUSH(reader->arena, &blocks, block);
    fortran_take_end(body, opening, end, "the END");
    body->scope = scope;
    return fortran_make_opaque(body, first, blocks, form);
}

static Stmt *read_construct(Body *body, const LogicalLine *line)
{
    const char *text = line_keywords(line);
    Parser parser = parser_at(body->reader, body->scope, line);
    if (fortran_after_do(text, &body->open->label))
        return fortran_read_do(body, &parser);
    body->open->label = 0;
    if (line_after(text, "if(") && g_str_equal(line_skip_group(text + 2), "then"))
        return read_if(body, line);
    if (line_starts_with_any(text, "selectcase( selecttype( selectrank("))
        return read_select(body, line);
    if (line_after(text, "associate("))
        return read_enclosure(body, line, "endassociate", FORM_ASSOCIATE);
    if (g_str_equal(text, "block"))
        return read_enclosure(body, line, "endblock", "a BLOCK construct");
    if (g_str_equal(text, "critical"))
        return read_enclosure(body, line, "endcritical", "a CRITICAL construct");
    Stmt *masked = fortran_read_masked(body);
    if (masked)
        return masked;
    body->reader->next++;
    return fortran_read_simple(body, &parser);
}

/* A jump to the END of a construct that is no loop goes to a label after it. */
static Stmt *with_end_labels(Body *body, Stmt *stmt, const Open *open, int first)
{
    const LogicalLine *last = &body->reader->scanned->lines.items[body->reader->next - 1];
    bool has_end = body->reader->next - 1 > first && !open->is_loop;
    Stmt *labels[] = {has_end ? fortran_label_stmt(body, last) : NULL,
                      open->is_left ? fortran_stmt(body, STMT_LABEL, NOWHERE) : NULL};
    if (!stmt || (!labels[0] && !labels[1]))
        return stmt;
    if (labels[1])
        labels[1]->as.label.name = open->name;
    Stmt *sequence = fortran_stmt(body, STMT_BLOCK, NOWHERE);
    add_item(body, sequence, stmt);
    for (int i = 0; i < 2; i++) {
        if (labels[i])
            labels[i]->span = NOWHERE;
        add_item(body, sequence, labels[i]);
    }

    return sequence;
}

static Stmt *read_code(Body *body, const LogicalLine *line)
{
    Open open = {.outer = body->open};
    int first = body->reader->next, directed = body->directed;
    if (line->start) {
        Parser name = {.reader = body->reader, .line = line, .at = line->text + line->start - 1};
        open.name = parser_written(&name, line->text);
    }
    if (++body->depth > DEEPEST_CONSTRUCT)
        fortran_fail(body->reader, line->span, "constructs are nested more than %d deep",
                     DEEPEST_CONSTRUCT);
    body->open = &open;
    body->directed = MAX(directed - 1, 0);
    Stmt *stmt = read_construct(body, line);
    body->directed = 0;
    body->open = open.outer;
    body->depth--;
    if (stmt)
        stmt->is_directed = directed || body->is_workshare;
    return with_end_labels(body, stmt, &open, first);
}

/* How many nested statements, from the next on, a directive binds to. */
static int reach_of(const char *text)
{
    if (line_starts_with_any(text, "dir$ dec$ gcc$ cuf hpf"))
        return 1;
    if (line_after(text + 3, "atomic"))
        return 1;
    const char *word = text + 3;
    for (int length = 0; (length = line_word_length(
                              word, "parallel target teams kernels serial master masked & +"));)
        word += length;
    if (!line_starts_with_any(word, "do simd loop taskloop distribute tile unroll"))
        return 0;
    int reach = 1;
    static const char *const clauses[] = {"collapse(", "ordered(", "tile(", "sizes("};
    for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++) {
        const char *clause = strstr(text, clauses[i]);
        int64_t count =
            clause && i < 2 ? g_ascii_strtoll(clause + strlen(clauses[i]), NULL, 10) : 0;
        if (clause)
            reach = count > 0 && count < MOST_RANK ? MAX(reach, (int)count) : MOST_RANK;
    }
    return reach;
}

/* What a region assigns may be its own copy, so the value from before it lives on. The directive is
 * shown as using each such variable. */
static void add_privates(Body *body, const LogicalLine *opening, Stmt *directive)
{
    Arena *arena = body->reader->arena;
    const LogicalLine *limit = &body->reader->scanned->lines.items[body->end];
    const LogicalLine *last = region_opened(opening) == REGION_LOOP
                                  ? region_first_statement(opening, limit)
                                  : region_end(opening, limit);
    for (const LogicalLine *line = opening; line <= last && line < limit; line++) {
        const char *text = line->text + line->start, *counter = NULL;
        if (line_after(line_keywords(line), "if("))
            text = line_skip_group(text + strlen("if"));
        else
            counter = fortran_after_do(line_keywords(line), &(int){0});
        const char *name = counter ? counter : text;
        Parser parser = {body->reader, body->scope, line, .at = line_skip_name(name)};
        if (line->kind <= LINE_CONDITIONAL && parser.at > name && *parser.at == '=' &&
            (counter || line_assignment(name)))
            VECTOR_PUSH(arena, &directive->as.opaque.parts,
                        build_variable(arena, &parser_resolve(&parser, name)->symbol));
    }
}

/* A logical line that is not the file's own plain code, with any that it includes. */
static Stmt *read_aside(Body *body, const LogicalLine *line)
{
    static const char *const forms[] = {[LINE_CODE] = "an INCLUDE line",
                                        [LINE_CONDITIONAL] =
                                            "a line that is compiled only with OpenMP",
                                        [LINE_DIRECTIVE] = FORM_DIRECTIVE,
                                        [LINE_PREPROCESSOR] = FORM_PREPROCESSOR,
                                        [LINE_INCLUDE] = "an INCLUDE line"};
    int first = body->reader->next++;
    while (fortran_peek(body) && fortran_peek(body)->is_included)
        body->reader->next++;
    if (line->kind == LINE_DIRECTIVE && line->length > 3) {
        body->directed = MAX(body->directed, reach_of(line->text));
        if (strstr(line->text, "workshare") || strstr(line->text, "atomiccapture") ||
            line_after(line->text, "ompendatomic"))
            body->is_workshare = !line_after(line->text, "ompend");
    }
    Stmt *stmt = fortran_read_opaque(body, first, body->reader->next, forms[line->kind]);
    if (region_opened(line) != REGION_NONE)
        add_privates(body, line, stmt);
    return stmt;
}

static void read_item(Body *body, Stmt *block, const LogicalLine *line)
{
    if (line->kind == LINE_CODE && line_is_unexecuted(line) && !line->is_included) {
        body->reader->next++;
        return;
    }
    Stmt *label = fortran_label_stmt(body, line);
    const Stmt *stmt = line->kind == LINE_CODE && !line->is_included ? read_code(body, line)
                                                                     : read_aside(body, line);
    if (label && !stmt)
        label->span = span_join(label->span, line->span);
    add_item(body, block, label);
    add_item(body, block, stmt);
}

Stmt *fortran_read_block(Body *body, int label)
{
    Reader *reader = body->reader;
    const LogicalLine *lines = reader->scanned->lines.items;
    Stmt *block = fortran_stmt(body, STMT_BLOCK, NOWHERE);
    int start = reader->next ? lines[reader->next - 1].span.end : 0;
    block->as.block.is_scope = true;
    for (const LogicalLine *line = NULL;
         (line = fortran_peek(body)) && !ends_block(next_keywords(body));) {
        if (label && line->label == label && g_str_equal(line->text, "continue"))
            break;
        read_item(body, block, line);
        if (label && lines[reader->next - 1].label == label)
            break;
    }
    if (!block->span.source)
        block->span = (Span){reader->scanned->source, start, start};
    return block;
}
