/* DO loops of every kind. */
#include "lang/fortran/read/body.h"

static const Expr *read_bound(Parser *parser, const Type *counter)
{
    const Expr *bound = fortran_read_expr(parser);
    if (bound && bound->type->kind == TYPE_REAL && counter->kind == TYPE_INTEGER)
        return build_convert(parser->reader->arena, counter, bound);
    return bound && !bound->type->rank ? bound : NULL;
}

/* = first SEPARATOR last [SEPARATOR step] */
static bool read_bounds(Parser *parser, Loop *loop, const char *separator)
{
    const Type *type = loop->counter->type;
    if (!parser_take(parser, "=") || !(loop->first = read_bound(parser, type)) ||
        !parser_take(parser, separator) || !(loop->limit = read_bound(parser, type)))
        return false;
    loop->step = parser_take(parser, separator) ? read_bound(parser, type)
                                                : build_integer(parser->reader->arena, 1);
    int64_t step = 0;
    if (loop->step && expr_constant(loop->step, &step) && step)
        loop->compare = step > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL;
    return loop->step != NULL;
}

static Stmt *read_counted(Body *body, Parser *parser)
{
    const char *begin = parser->at;
    parser->at = line_skip_name(begin);
    if (parser->at == begin)
        return NULL;
    Entity *counter = parser_resolve(parser, begin);
    counter->is_written = true;
    Stmt *stmt = fortran_stmt(body, STMT_LOOP, parser->line->span);
    stmt->as.loop.counter = &counter->symbol;
    TypeKind kind = counter->symbol.type->kind;
    return read_bounds(parser, &stmt->as.loop, ",") &&
                   (kind == TYPE_INTEGER || kind == TYPE_UNKNOWN)
               ? stmt
               : NULL;
}

/* An index is a variable of the construct's own, with the type that its name has outside. */
static Stmt *read_index(Body *body, Parser *parser)
{
    const char *begin = parser->at;
    parser->at = line_skip_name(begin);
    const Type *outside = parser_resolve(parser, begin)->symbol.type;
    Parser name = *parser;
    name.scope = body->scope;
    name.at = begin;
    Entity *index = parser_declare(&name);
    index->base = outside;
    entity_settle(index);
    Stmt *stmt = fortran_stmt(body, STMT_LOOP, parser_span(parser, begin));
    stmt->as.loop =
        (Loop){.counter = &index->symbol, .declares_counter = true, .mode = RUN_CONCURRENT};
    return outside->kind == TYPE_INTEGER && read_bounds(parser, &stmt->as.loop, ":") ? stmt : NULL;
}

/* The first index varies fastest. */
Stmt *fortran_read_indices(Body *body, Parser *parser, const Stmt ***innermost)
{
    Stmt *outer = NULL;
    body->scope = scope_new(body->reader->arena, SCOPE_CONSTRUCT, body->scope);
    parser_take(parser, "(");
    for (int count = 0; count == 0 || parser_take(parser, ","); count++) {
        const char *equals = line_skip_name(parser->at), *begin = parser->at;
        if (equals > begin && equals[0] == '=' && equals[1] != '=' && count < MOST_RANK) {
            Stmt *loop = read_index(body, parser);
            if (!loop)
                return NULL;
            loop->as.loop.body = outer;
            *innermost = outer ? *innermost : &loop->as.loop.body;
            outer = loop;
            continue;
        }
        parser->scope = body->scope;
        Stmt *mask = fortran_stmt(body, STMT_IF, NOWHERE);
        if (!outer || !(mask->as.branch.condition = fortran_read_expr(parser)))
            return NULL;
        mask->span = parser_span(parser, begin);
        **innermost = mask;
        *innermost = &mask->as.branch.then;
        break;
    }
    parser->scope = body->scope;
    return parser_take(parser, ")") ? outer : NULL;
}

static Stmt *read_control(Body *body, Parser *parser, const Stmt ***slot)
{
    if (line_after(parser->at, "concurrent(")) {
        parser_take(parser, "concurrent");
        return fortran_read_indices(body, parser, slot);
    }
    if (*parser->at && !line_after(parser->at, "while(")) {
        Stmt *loop = read_counted(body, parser);
        *slot = loop ? &loop->as.loop.body : NULL;
        return loop;
    }
    Stmt *loop = fortran_stmt(body, STMT_WHILE, parser->line->span);
    *slot = &loop->as.repeat.body;
    return !parser_take(parser, "while") ||
                   (loop->as.repeat.condition = fortran_read_condition(parser))
               ? loop
               : NULL;
}

/* Takes the loop's last logical line, unless its body has. Returns whether that is the loop's
 * alone. */
static bool take_terminal(Body *body, const LogicalLine *opening, Stmt *block)
{
    Reader *reader = body->reader;
    int label = body->open->label;
    const LogicalLine *last = &reader->scanned->lines.items[reader->next - 1],
                      *next = fortran_peek(body);
    if (label && last != opening && last->label == label)
        return false;
    if (label && (!next || next->label != label)) {
        fortran_fail(reader, opening->span, "no statement with the label %d ends this loop", label);
        return false;
    }
    const LogicalLine *end = fortran_take_end(
        body, opening, label && *next->text == 'c' ? "continue" : "enddo", "END DO");
    const Stmt *target = end == opening ? NULL : fortran_label_stmt(body, end);
    if (target) {
        VECTOR_PUSH(reader->arena, &block->as.block.items, target);
        block->span = span_join(block->span, target->span);
    }
    return !target;
}

static bool find_leave(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_JUMP && stmt->as.jump.kind <= JUMP_CONTINUE;
    return true;
}

/* do [label] [,] [name = first , last [, step] | while ( condition ) | concurrent indices] */
Stmt *fortran_read_do(Body *body, Parser *parser)
{
    Reader *reader = body->reader;
    Scope *scope = body->scope;
    Open *open = body->open;
    int first = reader->next++;
    const Stmt **slot = NULL;
    parser->at = fortran_after_do(parser->at, &open->label);
    Stmt *stmt = read_control(body, parser, &slot);
    fortran_check_syntax(parser);
    open->is_loop = true;
    Stmt *block = fortran_read_block(body, open->label);
    bool must_reprint = !take_terminal(body, parser->line, block);
    body->scope = scope;
    if (!stmt || !parser_is_done(parser)) {
        const char *form = "a DO statement that is not understood";
        /* An EXIT or a CYCLE counts this loop, which the tree would not show. */
        stmt_walk(block, find_leave, &must_reprint);
        const Stmt **blocks = arena_copy(reader->arena, (const void *)&block, sizeof(Stmt *));
        return must_reprint ? fortran_read_opaque(body, first, reader->next, form)
                            : fortran_make_opaque(body, first, (StmtList){blocks, 1, 0}, form);
    }
    *slot = block;
    stmt->span = parser->line->span;
    for (Stmt *part = stmt; part != block; part = (Stmt *)stmt_child(part, 0)) {
        part->span.end =
            MAX(part->span.end, reader->scanned->lines.items[reader->next - 1].span.end);
        Construct *construct = fortran_construct(body, part);
        construct->attached = stmt_child(part, 0) != block;
        construct->must_reprint = must_reprint;
        construct->name = part == stmt ? open->name : NULL;
        construct->label = open->label;
    }
    return stmt;
}
