/* MATLAB's statements. */
#include "lang/matlab/read/parser.h"

#include "il/build.h"

#include <string.h>

static Stmt *opaque(Parser *parser, const char *form, const Expr *part, const Stmt *body)
{
    Stmt *stmt = build_stmt(parser->arena, STMT_OPAQUE);
    stmt->as.opaque.form = form;
    if (part)
        VECTOR_PUSH(parser->arena, &stmt->as.opaque.parts, part);
    if (body)
        VECTOR_PUSH(parser->arena, &stmt->as.opaque.bodies, body);
    return stmt;
}

static Stmt *finish(const Parser *parser, Stmt *stmt, int begin)
{
    stmt->span = scan_span(parser, begin);
    stmt->text = TEXT_VERBATIM;
    return stmt;
}

static void add_body(Parser *parser, Stmt *stmt)
{
    const Stmt *body = matlab_read_block(parser);
    VECTOR_PUSH(parser->arena, &stmt->as.opaque.bodies, body);
}

void matlab_read_end(Parser *parser, const char *octave_word, int opened_at)
{
    if (scan_take_word(parser, octave_word))
        parser->file->is_octave = true;
    else if (!scan_take_word(parser, "end"))
        scan_fail(parser, "expected the 'end' of the block that starts on line %d",
                  source_line(parser->unit->source, opened_at));
}

/* if: expression block ["elseif" if | "else" block], without the end */
static Stmt *read_branches(Parser *parser)
{
    const Expr *condition = matlab_read_expr(parser);
    const Stmt *then = matlab_read_block(parser), *otherwise = NULL;
    int begin = parser->at;
    if (scan_take_word(parser, "elseif") && scan_descend(parser))
        otherwise = finish(parser, read_branches(parser), begin);
    else if (scan_take_word(parser, "else"))
        otherwise = matlab_read_block(parser);
    return build_if(parser->arena, condition, then, otherwise);
}

static Stmt *read_if(Parser *parser, int begin)
{
    Stmt *stmt = read_branches(parser);
    matlab_read_end(parser, "endif", begin);
    return stmt;
}

static const Stmt *read_loop_body(Parser *parser)
{
    parser->scope->loops++;
    const Stmt *body = matlab_read_block(parser);
    parser->scope->loops--;
    return body;
}

/* header: target "=" expression | "(" target "=" expression ["," expression] ")" */
static const Expr *read_loop_header(Parser *parser)
{
    bool has_parens = parser->in_parens = scan_take(parser, "(");
    const Expr *target = matlab_read_operand(parser);
    scan_expect(parser, "=");
    const Expr *header = matlab_read_assignment(parser, target, OP_NONE, matlab_read_expr(parser));
    if (has_parens && scan_take(parser, ","))
        matlab_read_expr(parser);
    if (has_parens)
        scan_expect(parser, ")");
    parser->in_parens = false;
    return header;
}

static Stmt *read_for(Parser *parser, int begin)
{
    bool is_parallel = parser->text[begin] == 'p';
    const Expr *header = read_loop_header(parser);
    const Stmt *body = read_loop_body(parser);
    matlab_read_end(parser, is_parallel ? "endparfor" : "endfor", begin);
    const Symbol *counter = expr_variable(header->operands.items[0]);
    const Expr *range = expr_strip(header->operands.items[1]);
    if (!counter || range->kind != EXPR_RANGE)
        return opaque(parser, FORM_FOR_EACH, header, body);
    const Expr *step = range->operands.items[2];
    Stmt *stmt = build_stmt(parser->arena, STMT_LOOP);
    stmt->is_directed = is_parallel;
    stmt->as.loop = (Loop){
        .counter = counter,
        .first = range->operands.items[0],
        .limit = range->operands.items[1],
        .step = step->kind == EXPR_ABSENT ? build_integer(parser->arena, 1) : step,
        .body = body,
        .mode = is_parallel ? RUN_CONCURRENT : RUN_SERIAL,
    };
    return stmt;
}

static Stmt *read_while(Parser *parser, int begin)
{
    Stmt *stmt = build_stmt(parser->arena, STMT_WHILE);
    stmt->as.repeat.condition = matlab_read_expr(parser);
    stmt->as.repeat.body = read_loop_body(parser);
    matlab_read_end(parser, "endwhile", begin);
    return stmt;
}

/* do: block "until" expression */
static Stmt *read_do(Parser *parser, int begin)
{
    Stmt *stmt = build_stmt(parser->arena, STMT_WHILE);
    stmt->as.repeat.body = read_loop_body(parser);
    if (!scan_take_word(parser, "until"))
        scan_fail(parser, "expected the 'until' of the 'do' on line %d",
                  source_line(parser->unit->source, begin));
    stmt->as.repeat.condition = build_unary(parser->arena, OP_NOT, matlab_read_expr(parser));
    stmt->as.repeat.tests_last = parser->file->is_octave = true;
    return stmt;
}

/* switch: expression {"case" expression block | "otherwise" block} end */
static Stmt *read_switch(Parser *parser, int begin)
{
    Stmt *stmt = opaque(parser, FORM_SWITCH, matlab_read_expr(parser), NULL);
    scan_separators(parser);
    for (;;) {
        if (scan_take_word(parser, "case")) {
            const Expr *value = matlab_read_expr(parser);
            VECTOR_PUSH(parser->arena, &stmt->as.opaque.parts, value);
        } else if (!scan_take_word(parser, "otherwise")) {
            break;
        }
        add_body(parser, stmt);
    }
    matlab_read_end(parser, "endswitch", begin);
    return stmt;
}

/* The name after `catch`, on its line and alone, receives the error. */
static void read_caught(Parser *parser, Stmt *stmt)
{
    const char *text = scan_next(parser), *after = text + scan_name_length(text);
    if (after == text || scan_is_keyword(text) || !strchr("\r\n,;%#", after[strspn(after, " \t")]))
        return;
    const Expr *name = matlab_read_operand(parser);
    const Expr *unknown = build_expr(parser->arena, EXPR_ABSENT, &type_unknown, NULL, 0);
    const Expr *caught = matlab_read_assignment(parser, name, OP_NONE, unknown);
    VECTOR_PUSH(parser->arena, &stmt->as.opaque.parts, caught);
}

static Stmt *read_try(Parser *parser, int begin)
{
    Stmt *stmt = opaque(parser, FORM_PROTECTED, NULL, matlab_read_block(parser));
    if (scan_take_word(parser, "catch")) {
        read_caught(parser, stmt);
        add_body(parser, stmt);
    }
    matlab_read_end(parser, "end_try_catch", begin);
    return stmt;
}

static Stmt *read_unwind(Parser *parser, int begin)
{
    Stmt *stmt = opaque(parser, FORM_PROTECTED, NULL, matlab_read_block(parser));
    if (scan_take_word(parser, "unwind_protect_cleanup"))
        add_body(parser, stmt);
    matlab_read_end(parser, "end_unwind_protect", begin);
    return stmt;
}

static Stmt *read_spmd(Parser *parser, int begin)
{
    scan_words(parser);
    Stmt *stmt = opaque(parser, FORM_PROTECTED, NULL, matlab_read_block(parser));
    matlab_read_end(parser, "endspmd", begin);
    return stmt;
}

/* global: {name ["=" expression]} */
static Stmt *read_global(Parser *parser, int begin)
{
    (void)begin;
    Stmt *stmt = opaque(parser, FORM_SHARING, NULL, NULL);
    while (scan_name_length(scan_next(parser))) {
        matlab_read_symbol(parser, scan_name(parser))->kind = SYMBOL_GLOBAL;
        const Expr *value = scan_take(parser, "=") ? matlab_read_expr(parser) : NULL;
        if (value)
            VECTOR_PUSH(parser->arena, &stmt->as.opaque.parts, value);
    }
    scan_take(parser, ";");
    return stmt;
}

/* Outside a loop, break leaves the script or the function. */
static Stmt *read_jump(Parser *parser, int begin)
{
    Stmt *stmt = build_stmt(parser->arena, STMT_JUMP);
    JumpKind kind = parser->text[begin] == 'b' ? JUMP_BREAK : JUMP_CONTINUE;
    stmt->as.jump.kind = parser->text[begin] == 'r' || !parser->scope->loops ? JUMP_RETURN : kind;
    scan_take(parser, ";");
    return stmt;
}

static Stmt *read_definition(Parser *parser, int begin)
{
    (parser->text[begin] == 'f' ? matlab_read_function : matlab_read_class)(parser, begin);
    Stmt *stmt = opaque(parser, "a definition", NULL, NULL);
    stmt->as.opaque.is_inert = true;
    return stmt;
}

/* A name that is no variable, a blank, and then neither "=", "(" nor an operator with a blank. */
static bool is_command(const Parser *parser, const char *text)
{
    size_t length = scan_name_length(text);
    const char *word = text + length + strspn(text + length, " \t");
    if (length == 0 || word == text + length || strchr("\r\n,;=(%#", *word) ||
        strncmp(word, "...", 3) == 0)
        return false;
    g_autofree char *name = g_strndup(text, length);
    const Symbol *symbol = g_hash_table_lookup(parser->scope->symbols, name);
    if (symbol && symbol->kind != SYMBOL_ROUTINE)
        return false;
    const Infix *infix = infix_at(word);
    const char *after = infix ? word + strlen(infix->text) : word + (*word == ':');
    return after == word || !strchr(" \t\r\n=", *after);
}

static Stmt *read_command(Parser *parser, int begin)
{
    const Expr *callee =
        build_variable(parser->arena, matlab_read_symbol(parser, scan_name(parser)));
    scan_words(parser);
    Expr *command = form_build(parser->arena, FORM_COMMAND, &callee, 1);
    command->span = scan_span(parser, begin);
    command->is_verbatim = true;
    scan_take(parser, ";");
    return opaque(parser, "a command", command, NULL);
}

/* Only such a keyword may follow a statement with no separator. */
static bool closes_block(const char *text)
{
    static const char *const starts[] = {"end",       "else",  "case",
                                         "otherwise", "catch", "unwind_protect_"};
    bool closes = false;
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        closes |= strncmp(text, starts[i], strlen(starts[i])) == 0;
    return closes && scan_is_keyword(text);
}

static Stmt *read_simple(Parser *parser)
{
    Arena *arena = parser->arena;
    const Expr *expr = matlab_read_expr(parser);
    const Expr *const *parts = expr->operands.items;
    bool steps = expr->kind == EXPR_UNARY && operator_steps(expr->as.op);
    if (!scan_take(parser, ";")) {
        const char *next = scan_next(parser);
        if (!strchr("\r\n,", *next) && !closes_block(next) && !scan_is_word(parser, "until"))
            scan_fail(parser, "expected the end of the statement");
        return opaque(parser, FORM_SHOWN, expr, NULL);
    }
    if (expr->kind != EXPR_ASSIGN && !steps) {
        Stmt *stmt = build_stmt(arena, STMT_EVALUATE);
        stmt->as.evaluate = expr;
        return stmt;
    }
    Stmt *stmt = build_assign(arena, parts[0], steps ? build_integer(arena, 1) : parts[1]);
    stmt->as.assign.op = expr->as.op;
    if (steps)
        stmt->as.assign.op = expr->as.op == OP_PRE_INCREMENT || expr->as.op == OP_POST_INCREMENT
                                 ? OP_ADD
                                 : OP_SUBTRACT;
    return stmt;
}

/* Whether the word comes next, and is not a variable that is being assigned to. */
static bool is_loose_keyword(Parser *parser, const char *word)
{
    if (!scan_is_word(parser, word))
        return false;
    const Symbol *symbol = g_hash_table_lookup(parser->scope->symbols, word);
    const char *after = scan_next(parser) + strlen(word);
    return !symbol && after[strspn(after, " \t")] != '=';
}

/* NULL at a word that closes or divides a block. */
static Stmt *read_statement(Parser *parser)
{
    static const struct {
        const char *word;
        Stmt *(*read)(Parser *parser, int begin);
    } readers[] = {
        {"if", read_if},
        {"for", read_for},
        {"parfor", read_for},
        {"while", read_while},
        {"switch", read_switch},
        {"try", read_try},
        {"spmd", read_spmd},
        {"global", read_global},
        {"persistent", read_global},
        {"break", read_jump},
        {"continue", read_jump},
        {"return", read_jump},
        {"do", read_do},
        {"function", read_definition},
        {"classdef", read_definition},
        {"unwind_protect", read_unwind},
    };
    const char *text = scan_separators(parser);
    int begin = parser->at;
    bool ends_function = !parser->functions_end && !parser->scope->workspace->is_script;
    if (!*text || is_loose_keyword(parser, "until") ||
        (ends_function && scan_is_word(parser, "function")))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (is_loose_keyword(parser, readers[i].word) && scan_take(parser, readers[i].word))
            return readers[i].read(parser, begin);
    if (scan_is_keyword(text))
        return NULL;
    if (*text == '!' && !parser->file->is_octave && scan_name_length(text + 1)) {
        scan_advance(parser, strcspn(text, "\r\n"));
        return opaque(parser, "a shell command", NULL, NULL);
    }
    return is_command(parser, text) ? read_command(parser, begin) : read_simple(parser);
}

Stmt *matlab_read_block(Parser *parser)
{
    enum { LEVELS_A_BLOCK = 10 };
    Stmt *block = build_scope(parser->arena, NULL, 0);
    int depth = parser->depth;
    scan_separators(parser);
    int first = parser->at;
    for (;;) {
        parser->depth = depth + LEVELS_A_BLOCK;
        scan_separators(parser);
        int begin = parser->at;
        Stmt *stmt = scan_descend(parser) ? read_statement(parser) : NULL;
        if (!stmt)
            break;
        VECTOR_PUSH(parser->arena, &block->as.block.items, finish(parser, stmt, begin));
    }
    parser->depth = depth;
    parser->end = MAX(parser->end, first);
    return finish(parser, block, first);
}
