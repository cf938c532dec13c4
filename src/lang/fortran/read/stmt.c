/* Statements that take up one logical line. */
#include "lang/fortran/read/body.h"

#include <string.h>

Stmt *fortran_stmt(Body *body, StmtKind kind, Span span)
{
    Stmt *stmt = build_stmt(body->reader->arena, kind);
    stmt->text = TEXT_VERBATIM;
    stmt->span = span;
    return stmt;
}

Construct *fortran_construct(Body *body, const Stmt *stmt)
{
    Construct *construct = ARENA_NEW(body->reader->arena, Construct);
    construct->as_read = stmt;
    g_hash_table_insert(body->reader->library->details->constructs, construct_key(stmt), construct);
    return construct;
}

/* Keywords that a name may follow at once, which would then be taken for part of them. */
static const char *skip_keyword(const char *text)
{
    int label = 0;
    const char *after = line_assignment(text) ? text : fortran_after_do(text, &label);
    if (after)
        return after;
    after =
        text + line_word_length(text, "print read call rewind backspace endfile flush goto return "
                                      "stop errorstop pause type accept assign");
    if (line_after(text, "assign") && line_after(line_skip_digits(after), "to"))
        return line_skip_digits(after) + 2;
    return after > text ? after : line_skip_name(text);
}

static void add_parts(Body *body, Parser *parser, Stmt *stmt)
{
    Arena *arena = body->reader->arena;
    ExprList *parts = &stmt->as.opaque.parts;
    int known = parts->count;
    StringList labels = fortran_jump_labels(arena, parser->at);
    for (int i = 0; i < labels.count; i++) {
        const Label *label = fortran_label(body, (int)g_ascii_strtoll(labels.items[i], NULL, 10));
        const LogicalLine *target =
            label->line ? &body->reader->scanned->lines.items[label->line - 1] : NULL;
        if (target && label->is_target && !span_contains(stmt->span, target->span) &&
            !line_after(target->text, "format("))
            VECTOR_PUSH(arena, &stmt->as.opaque.labels, labels.items[i]);
    }
    if (line_starts_with_any(parser->at, "if( where( forall(") && !line_assignment(parser->at)) {
        parser->at = line_skip_name(parser->at);
        parser_mentions(parser, line_skip_group(parser->at), parts);
    }
    parser->at = skip_keyword(parser->at);
    parser_mentions(parser, parser->line->text + parser->line->length, parts);
    if (parser->line->kind == LINE_PREPROCESSOR)
        parser_skipped_mentions(parser, parts);
    for (int i = known; i < parts->count; i++)
        fortran_note_written(parts->items[i]);
}

Stmt *fortran_read_opaque(Body *body, int first, int end, const char *form)
{
    const LogicalLine *lines = body->reader->scanned->lines.items;
    Stmt *stmt = fortran_stmt(body, STMT_OPAQUE, span_join(lines[first].span, lines[end - 1].span));
    stmt->as.opaque.form = form;
    for (int i = first; i < end; i++) {
        Parser parser = parser_at(body->reader, body->scope, &lines[i]);
        if (lines[i].kind != LINE_INCLUDE && !line_after(line_keywords(&lines[i]), "format("))
            add_parts(body, &parser, stmt);
    }
    fortran_construct(body, stmt);
    return stmt;
}

void fortran_check_syntax(Parser *parser)
{
    const LogicalLine *line = parser->line;
    if (!parser->malformed || line->is_interrupted || line->macros.count)
        return;
    int at = *parser->malformed ? line->glyphs[parser->malformed - line->text].at : line->span.end;
    fortran_fail(parser->reader, (Span){line->span.source, at, at}, "a value must come here");
}

const Expr *fortran_read_condition(Parser *parser)
{
    const Expr *condition = parser_take(parser, "(") ? fortran_read_expr(parser) : NULL;
    return condition && parser_take(parser, ")") ? condition : NULL;
}

Stmt *fortran_read_assignment(Body *body, Parser *parser)
{
    const char *begin = parser->at;
    const Expr *target = fortran_read_reference(parser, true);
    if (!target || !parser_take(parser, "=") || *parser->at == '>')
        return NULL;
    if (!*parser->at)
        parser->malformed = parser->at;
    const Expr *value = fortran_read_expr(parser);
    const Symbol *root = expr_root(target);
    if (!value || !fortran_is_own_assignment(parser, target->type, value->type) ||
        (root && (root->kind == SYMBOL_CONSTANT || root->kind == SYMBOL_ROUTINE)))
        return NULL;
    fortran_note_written(target);
    Stmt *stmt = fortran_stmt(body, STMT_ASSIGN, parser_span(parser, begin));
    stmt->as.assign.target = target;
    stmt->as.assign.value = value;
    return stmt;
}

static bool is_named(const Open *open, const char *name)
{
    return name ? open->name && g_ascii_strcasecmp(open->name, name) == 0 : open->is_loop;
}

/* (exit | cycle) [name]. To leave a construct that is no loop is to go to a label after it. */
static bool read_leave(Body *body, Parser *parser, Jump *jump)
{
    const char *name = parser_name(parser);
    Open *open = body->open;
    for (; open && !is_named(open, name); open = open->outer)
        jump->levels += open->is_loop;
    if (!open) {
        fortran_fail(body->reader, parser->line->span,
                     "this statement is not inside the loop that it leaves");
        return false;
    }
    if (!open->is_loop) {
        open->is_left = true;
        *jump = (Jump){.kind = JUMP_GOTO};
        VECTOR_PUSH(body->reader->arena, &jump->labels, open->name);
    }
    return true;
}

/* goto label | goto ( labels ) [,] selector | goto variable [[,] ( labels )] */
static bool read_goto(Body *body, Parser *parser, Jump *jump)
{
    if (*parser->at == '(') {
        parser->at = line_skip_group(parser->at);
        parser_take(parser, ",");
        jump->may_fall = true;
        return (jump->value = fortran_read_expr(parser)) != NULL;
    }
    const char *begin = parser->at;
    if (g_ascii_isalpha(*begin)) {
        parser->at = line_skip_name(begin);
        jump->value = parser_finish(
            parser, build_variable(body->reader->arena, &parser_resolve(parser, begin)->symbol),
            begin);
        parser->at += strlen(parser->at);
        return true;
    }
    parser->at = line_skip_digits(begin);
    int number = jump->labels.count ? (int)g_ascii_strtoll(jump->labels.items[0], NULL, 10) : 0;
    if (number && fortran_ends_iteration(body, parser->line, number)) {
        *jump = (Jump){.kind = JUMP_CONTINUE};
        for (const Open *open = body->open; open && open->label != number; open = open->outer)
            jump->levels += open->is_loop;
    }
    return number != 0;
}

static Stmt *read_jump(Body *body, Parser *parser)
{
    const char *begin = parser->at;
    Jump jump = {.kind = JUMP_GOTO, .labels = fortran_jump_labels(body->reader->arena, begin)};
    bool is_read = false;
    if (parser_take(parser, "goto")) {
        is_read = read_goto(body, parser, &jump);
    } else if (parser_take(parser, "if")) {
        is_read = (jump.value = fortran_read_condition(parser)) && jump.labels.count == 3;
        parser->at += strlen(parser->at);
    } else if (parser_take(parser, "exit") || parser_take(parser, "cycle")) {
        jump.kind = *begin == 'e' ? JUMP_BREAK : JUMP_CONTINUE;
        is_read = read_leave(body, parser, &jump);
    } else if (parser_take(parser, "return") || parser_take(parser, "stop") ||
               parser_take(parser, "errorstop")) {
        jump.kind = *begin == 'r' ? JUMP_RETURN : JUMP_STOP;
        is_read = !*parser->at || (jump.value = fortran_read_expr(parser));
    }
    if (!is_read)
        return NULL;
    Stmt *stmt = fortran_stmt(body, STMT_JUMP, parser_span(parser, begin));
    stmt->as.jump = jump;
    fortran_construct(body, stmt);
    return stmt;
}

static const char *form_of(Arena *arena, const char *text)
{
    const char *equals = line_assignment(text);
    if (equals)
        return equals[1] == '>' ? "a pointer assignment" : "an assignment that is not understood";
    int length =
        line_word_length(text, "print read write open close call allocate deallocate entry");
    if (!length)
        return "a statement that is not understood";
    g_autofree char *keyword = g_ascii_strup(text, length);
    return arena_printf(arena, "%s %s statement", strchr("aeo", *text) ? "an" : "a", keyword);
}

static Stmt *read_action(Body *body, Parser *parser)
{
    const char *begin = parser->at;
    if (line_assignment(begin))
        return fortran_read_assignment(body, parser);
    if (!parser_take(parser, "call"))
        return read_jump(body, parser);
    const Expr *call = fortran_read_call(parser);
    if (!call || call->kind == EXPR_OPAQUE)
        return NULL;
    Stmt *stmt = fortran_stmt(body, STMT_EVALUATE, parser_span(parser, begin));
    stmt->as.evaluate = call;
    return stmt;
}

static bool has_shape_of(const Expr *value, const Expr *array)
{
    bool has_shape = expr_equal(value, array);
    bool is_operator =
        value->kind == EXPR_UNARY || value->kind == EXPR_BINARY || value->kind == EXPR_PAREN;
    for (int i = 0; is_operator && i < value->operands.count; i++)
        has_shape |= has_shape_of(value->operands.items[i], array);
    return has_shape;
}

/* Passes take an array's bounds to stay as they are under assignments. */
static bool may_reshape(const Body *body, const Stmt *stmt)
{
    if (stmt->kind != STMT_ASSIGN)
        return false;
    const Expr *target = stmt->as.assign.target, *value = stmt->as.assign.value;
    return g_hash_table_contains(body->reader->library->details->allocatables, target->type) &&
           (value->type->rank || value->type->kind == TYPE_UNKNOWN) && !has_shape_of(value, target);
}

static Stmt *read_action_or_opaque(Body *body, Parser *parser)
{
    Parser start = *parser;
    Stmt *stmt = read_action(body, parser);
    fortran_check_syntax(parser);
    const Stmt *read = stmt && parser_is_done(parser) ? stmt : NULL;
    if (read && !may_reshape(body, read))
        return stmt;
    parser->at += strlen(parser->at);
    stmt = fortran_stmt(body, STMT_OPAQUE, parser_span(parser, start.at));
    stmt->as.opaque.form =
        read ? "an assignment that may reallocate" : form_of(body->reader->arena, start.at);
    add_parts(body, &start, stmt);
    fortran_construct(body, stmt)->masked = read;
    return stmt;
}

/* action | if ( condition ) action */
Stmt *fortran_read_simple(Body *body, Parser *parser)
{
    const LogicalLine *line = parser->line;
    const char *text = line_keywords(line);
    const char *action = line_after(text, "if(") ? line_skip_group(text + 2) : NULL;
    if (g_str_equal(text, "continue") && !line->macros.count)
        return NULL;
    if (!action || g_ascii_isdigit(*action))
        return read_action_or_opaque(body, parser);
    parser->at += 2;
    const Expr *condition = fortran_read_condition(parser);
    fortran_check_syntax(parser);
    const Stmt *then = condition && *action ? read_action_or_opaque(body, parser) : NULL;
    if (!then || !parser_is_done(parser)) {
        int index = (int)(line - body->reader->scanned->lines.items);
        return fortran_read_opaque(body, index, index + 1,
                                   "an IF statement that is not understood");
    }
    Stmt *stmt = fortran_stmt(body, STMT_IF, line->span);
    stmt->as.branch.condition = condition;
    stmt->as.branch.then = then;
    fortran_construct(body, stmt)->attached = 1;
    return stmt;
}
