/* for, while and do. */
#include "lang/c/read/reader.h"

#include "il/build.h"

enum { CLAUSE_START, CLAUSE_CONDITION, CLAUSE_NEXT, CLAUSES };

/* Omitted clauses are just missing children, so the header's semicolons tell which are there. */
static bool sort_clauses(const Reader *reader, const Part *loop, const PartList *parts,
                         const Part **clauses)
{
    const Text *text = reader->text;
    int count = parts->count - 1;
    if (count > CLAUSES)
        return false;
    for (int i = 0; i < count && count == CLAUSES; i++)
        clauses[i] = &parts->items[i];
    int token = text_token_at(text, loop->span.begin), clause = CLAUSE_START;
    if (count == CLAUSES || count == 0)
        return true;
    if (!text_token_is(text, token, "for"))
        return false;
    for (int i = 0; i < count; i++) {
        const Part *part = &parts->items[i];
        for (; token < text_token_at(text, part->span.begin); token++)
            clause += text_token_is(text, token, ";");
        if (!part->has_head || !part->has_tail || clause >= CLAUSES || clauses[clause] ||
            !(text_token_is(text, token - 1, ";") || text_token_is(text, token - 1, "(")))
            return false;
        clauses[clause] = part;
        token = text_token_at(text, part->span.end) - 1;
    }
    return true;
}

static bool is_counter(const Symbol *symbol)
{
    return symbol && symbol->type->kind == TYPE_INTEGER && !symbol->type->is_volatile &&
           !symbol->is_indirect;
}

static bool match_start(const Stmt *start, Loop *loop)
{
    if (start->kind == STMT_DECLARE) {
        loop->counter = start->as.declare.symbol;
        loop->first = start->as.declare.value;
        loop->declares_counter = true;
    } else if (start->kind == STMT_ASSIGN && start->as.assign.op == OP_NONE) {
        loop->counter = expr_variable(start->as.assign.target);
        loop->first = start->as.assign.value;
    }
    return is_counter(loop->counter) && loop->first && type_is_arithmetic(loop->first->type);
}

static Operator mirrored(Operator op)
{
    static const Operator mirrors[] = {[OP_LESS] = OP_GREATER,
                                       [OP_LESS_EQUAL] = OP_GREATER_EQUAL,
                                       [OP_GREATER] = OP_LESS,
                                       [OP_GREATER_EQUAL] = OP_LESS_EQUAL,
                                       [OP_NOT_EQUAL] = OP_NOT_EQUAL};
    return mirrors[op];
}

static bool match_condition(const Expr *condition, Loop *loop)
{
    condition = expr_strip(condition);
    if (condition->kind != EXPR_BINARY || !operator_compares(condition->as.op) ||
        condition->as.op == OP_EQUAL)
        return false;
    const Expr *const *sides = condition->operands.items;
    bool is_mirrored = expr_variable(sides[0]) != loop->counter;
    loop->limit = sides[!is_mirrored];
    loop->compare = is_mirrored ? mirrored(condition->as.op) : condition->as.op;
    return expr_variable(sides[is_mirrored]) == loop->counter &&
           !expr_mentions(loop->limit, loop->counter) && loop->limit->type->kind == TYPE_INTEGER;
}

/* NULL if adding the result would not be the same as subtracting the amount. */
static const Expr *negated(Arena *arena, const Expr *amount)
{
    if (amount->kind == EXPR_INTEGER && amount->as.integer <= G_MAXINT)
        return build_integer(arena, -amount->as.integer);
    return amount->type->is_unsigned ? NULL : build_unary(arena, OP_NEGATE, amount);
}

static bool match_next(Arena *arena, const Stmt *next, Loop *loop)
{
    if (next->kind != STMT_ASSIGN || expr_variable(next->as.assign.target) != loop->counter)
        return false;
    Operator op = next->as.assign.op;
    const Expr *amount = next->as.assign.value, *sum = expr_strip(amount);
    if (op == OP_NONE && sum->kind == EXPR_BINARY) {
        bool is_left = expr_variable(sum->operands.items[0]) == loop->counter;
        bool is_right =
            sum->as.op == OP_ADD && expr_variable(sum->operands.items[1]) == loop->counter;
        op = is_left || is_right ? sum->as.op : OP_NONE;
        amount = sum->operands.items[is_left];
    }
    if ((op != OP_ADD && op != OP_SUBTRACT) || amount->type->kind != TYPE_INTEGER ||
        expr_mentions(amount, loop->counter))
        return false;
    loop->step = op == OP_ADD ? amount : negated(arena, amount);
    return loop->step != NULL;
}

static Stmt *counted_or_not(Arena *arena, const While *repeat)
{
    Loop loop = {.body = repeat->body};
    bool is_counted =
        repeat->start && repeat->condition && repeat->next && match_start(repeat->start, &loop) &&
        match_condition(repeat->condition, &loop) && match_next(arena, repeat->next, &loop);
    Stmt *stmt = build_stmt(arena, is_counted ? STMT_LOOP : STMT_WHILE);
    if (is_counted)
        stmt->as.loop = loop;
    else
        stmt->as.repeat = *repeat;
    return stmt;
}

static const Stmt *read_step(Reader *reader, const Part *part)
{
    Stmt *stmt = part->cursor.kind == CXCursor_DeclStmt
                     ? read_declaration(reader, part)
                     : read_effect(reader, read_clause(reader, part), part->span);
    return stmt ? read_mark_textless(reader, stmt, part->span) : NULL;
}

static bool read_for_header(Reader *reader, const Part *part, const PartList *parts, While *repeat)
{
    const Part *clauses[CLAUSES] = {0};
    if (!sort_clauses(reader, part, parts, clauses))
        return false;
    if (clauses[CLAUSE_START]) {
        repeat->start = read_step(reader, clauses[CLAUSE_START]);
        if (!repeat->start)
            return false;
    }
    if (clauses[CLAUSE_CONDITION])
        repeat->condition = read_clause(reader, clauses[CLAUSE_CONDITION]);
    if (clauses[CLAUSE_NEXT])
        repeat->next = read_step(reader, clauses[CLAUSE_NEXT]);
    return true;
}

static bool find_break(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_JUMP && stmt->as.jump.kind <= JUMP_CONTINUE;
    return !stmt_is_loop(stmt);
}

/* do { ... } while (0) in a macro only makes one statement of several. */
static bool is_wrapper(const While *repeat)
{
    const Expr *condition = repeat->condition;
    bool breaks = false;
    stmt_walk(repeat->body, find_break, &breaks);
    return repeat->body->text == TEXT_GENERATED && repeat->body->kind == STMT_BLOCK && !breaks &&
           condition->kind == EXPR_INTEGER && condition->as.integer == 0;
}

Stmt *read_loop(Reader *reader, const Part *part)
{
    PartList parts = read_parts(reader, part);
    While repeat = {.tests_last = part->cursor.kind == CXCursor_DoStmt};
    for (int i = 0; i < parts.count; i++)
        if (parts.items[i].cursor.kind == CXCursor_VarDecl) /* C++ can declare in a condition */
            return NULL;
    if (part->cursor.kind != CXCursor_ForStmt)
        repeat.condition = read_clause(reader, &parts.items[repeat.tests_last]);
    else if (!read_for_header(reader, part, &parts, &repeat))
        return NULL;
    reader->loops++;
    repeat.body = read_stmt(reader, &parts.items[repeat.tests_last ? 0 : parts.count - 1]);
    reader->loops--;
    if (repeat.tests_last && is_wrapper(&repeat))
        return stmt_copy(reader->arena, repeat.body);
    return counted_or_not(reader->arena, &repeat);
}
