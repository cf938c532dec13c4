/* Prints statements from the tree. */
#include "effects/speculation.h"
#include "lang/fortran/print/printer.h"

#include "lang/directives.h"

#include <string.h>

void emit_line(FortranPrinter *printer, const char *text)
{
    lines_statement(&printer->lines, printer->label, text);
    printer->label = NULL;
}

void emit_pending_label(FortranPrinter *printer)
{
    if (printer->label)
        emit_line(printer, spell(printer, "continue"));
}

void emit_comments(FortranPrinter *printer, SpanList comments)
{
    for (int i = 0; i < comments.count; i++)
        lines_comment(&printer->lines, comments.items[i]);
}

const Construct *emit_construct(const FortranPrinter *printer, const Stmt *stmt)
{
    bool is_read = stmt->span.source == printer->unit->source;
    return is_read ? g_hash_table_lookup(printer->details->constructs, construct_key(stmt)) : NULL;
}

const char *emit_construct_name(FortranPrinter *printer, const Stmt *stmt, bool is_needed)
{
    const Construct *construct = emit_construct(printer, stmt);
    const char *name = construct ? construct->name : NULL;
    if (name && g_hash_table_add(printer->used_names, (void *)name))
        return name;
    if (!is_needed)
        return NULL;
    const Symbol *stand_in = symbol_fresh(
        printer->arena, spell(printer, "loop_%d", (int)g_hash_table_size(printer->used_names) + 1),
        &type_void);
    name = namer_declare(printer->namer, stand_in);
    g_hash_table_add(printer->used_names, (void *)name);
    return name;
}

void emit_opening(FortranPrinter *printer, const char *name, const char *text)
{
    emit_line(printer, name ? spell(printer, "%s: %s", name, text) : text);
}

void emit_end(FortranPrinter *printer, const char *name, const char *keyword)
{
    g_autofree char *word =
        printer->lines.is_upper_case ? g_ascii_strup(keyword, -1) : g_strdup(keyword);
    emit_line(printer, spell(printer, "end %s%s%s", word, name ? " " : "", name ? name : ""));
}

void emit_body(FortranPrinter *printer, const Stmt *stmt)
{
    int scope = namer_open(printer->namer);
    printer->lines.indent += printer->step;
    emit_stmt(printer, stmt);
    emit_pending_label(printer);
    printer->lines.indent -= printer->step;
    namer_close(printer->namer, scope);
}

static const char *assignment_text(FortranPrinter *printer, const Expr *target, const Expr *value)
{
    if (target->type->kind == TYPE_BOOLEAN && value->type->kind == TYPE_INTEGER)
        value = value->kind == EXPR_INTEGER ? build_boolean(printer->arena, value->as.integer)
                                            : build_convert(printer->arena, &type_boolean, value);
    return spell(printer, "%s = %s", spell_expr(printer, target, TIGHT_ANY),
                 spell_expr(printer, value, TIGHT_ANY));
}

/* MERGE may evaluate both of its values. */
static void emit_assignment(FortranPrinter *printer, const Expr *target, const Expr *value)
{
    Arena *arena = printer->arena;
    const Expr *const *operands = value->operands.items;
    if (value->kind == EXPR_CONDITIONAL &&
        !(can_speculate(printer->unit, operands[1]) && can_speculate(printer->unit, operands[2])))
        emit_stmt(printer, build_if(arena, operands[0], build_assign(arena, target, operands[1]),
                                    build_assign(arena, target, operands[2])));
    else
        emit_line(printer, assignment_text(printer, target, value));
}

static const Expr *assigned_value(Arena *arena, const Stmt *stmt)
{
    const Expr *value = stmt->as.assign.value;
    return stmt->as.assign.op
               ? build_binary(arena, stmt->as.assign.op, stmt->as.assign.target, value)
               : value;
}

static void emit_declaration(FortranPrinter *printer, const Stmt *stmt)
{
    const Symbol *symbol = stmt->as.declare.symbol;
    if (emit_declare(printer, symbol, false)) {
        const char *name = spell_symbol(printer, symbol);
        emit_line(printer, spell(printer, "if (allocated(%s)) deallocate(%s)", name, name));
        emit_line(printer, spell(printer, "allocate(%s)", emit_shape(printer, symbol)));
    }
    if (stmt->as.declare.value && symbol->kind != SYMBOL_CONSTANT)
        emit_assignment(printer, build_variable(printer->arena, symbol), stmt->as.declare.value);
}

static const char *jump_text(FortranPrinter *printer, const Stmt *stmt)
{
    const Jump *jump = &stmt->as.jump;
    if (jump->kind == JUMP_BREAK || jump->kind == JUMP_CONTINUE)
        return emit_leave(printer, jump);
    const Construct *construct = emit_construct(printer, stmt);
    const Jump *read = construct ? &construct->as_read->as.jump : NULL;
    if (read && read->kind == jump->kind && read->labels.items == jump->labels.items &&
        !read->value == !jump->value) {
        int count = read->value != NULL;
        return spell_spliced(printer, construct->as_read->span,
                             &(ExprList){(const Expr **)&read->value, count, 0},
                             &(ExprList){(const Expr **)&jump->value, count, 0});
    }
    if (jump->kind == JUMP_GOTO)
        return spell(printer, "go to %s", jump->labels.items[0]);
    return jump->kind == JUMP_RETURN ? spell(printer, "return") : spell(printer, "stop");
}

/* The parts of an opaque statement that stand on one of its logical lines. */
static const char *opaque_text(FortranPrinter *printer, const Stmt *read, const Stmt *now,
                               Span span)
{
    ExprList before = {0}, after = {0};
    for (int i = 0; i < read->as.opaque.parts.count; i++) {
        const Expr *part = read->as.opaque.parts.items[i];
        if (part->is_verbatim && span_contains(span, part->span)) {
            VECTOR_PUSH(printer->arena, &before, part);
            VECTOR_PUSH(printer->arena, &after, now->as.opaque.parts.items[i]);
        }
    }
    const char *text = spell_spliced(printer, span, &before, &after);
    ASSERT(text);
    return text;
}

static void copy_logical_line(FortranPrinter *printer, const Stmt *read, const Stmt *now,
                              const LogicalLine *line)
{
    bool is_first = line->span.begin <= read->span.begin;
    bool has_label =
        line->label && !is_first &&
        (read->as.opaque.bodies.count == 0 || line_starts_with_any(line->text, "continue enddo"));
    if (line->is_included || line_is_unexecuted(line))
        return;
    if (line->kind != LINE_CODE || line->is_interrupted) {
        emit_pending_label(printer);
        lines_copy(&printer->lines, line, has_label);
        return;
    }
    if (has_label)
        printer->label = spell(printer, "%d", line->label);
    Span span = {line->span.source, MAX(line->span.begin, read->span.begin), line->span.end};
    emit_line(printer, opaque_text(printer, read, now, span));
}

/* Its own logical lines as they were, and its blocks in their places. */
static void emit_opaque(FortranPrinter *printer, const Stmt *stmt)
{
    if (directives_text(stmt)) {
        emit_pending_label(printer);
        lines_directive(&printer->lines, "!$omp", directives_text(stmt));
        return;
    }
    const ScannedFile *scanned = printer->details->scanned;
    const Construct *construct = emit_construct(printer, stmt);
    ASSERT(construct);
    const Stmt *read = construct->as_read;
    const StmtList *blocks = &read->as.opaque.bodies;
    int block = 0, done = read->span.begin;
    for (int i = scanned_find(scanned, done);
         i < scanned->lines.count && scanned->lines.items[i].span.begin < read->span.end; i++) {
        const LogicalLine *line = &scanned->lines.items[i];
        for (; block < blocks->count && blocks->items[block]->span.begin <= line->span.begin;
             block++) {
            Scope *outer = printer->scope;
            printer->scope = details_scope_at(printer->details, scope_unit(outer), line);
            printer->lines.indent += printer->step;
            (printer->details->scanned->settings.has_block ? emit_in_block : emit_stmt)(
                printer, stmt->as.opaque.bodies.items[block]);
            emit_pending_label(printer);
            printer->lines.indent -= printer->step;
            printer->scope = outer;
            done = blocks->items[block]->span.end;
        }
        if (line->span.end > done)
            copy_logical_line(printer, read, stmt, line);
    }
}

static const char *call_text(FortranPrinter *printer, const Expr *call)
{
    return spell(printer, "call %s", spell_expr(printer, call, TIGHT_ANY));
}

/* The text of a statement that can follow a logical IF, or NULL. */
static const char *action_text(FortranPrinter *printer, const Stmt *stmt)
{
    if (stmt->note)
        return NULL;
    if (stmt->kind == STMT_ASSIGN && stmt->as.assign.value->kind != EXPR_CONDITIONAL)
        return assignment_text(printer, stmt->as.assign.target,
                               assigned_value(printer->arena, stmt));
    if (stmt->kind == STMT_EVALUATE)
        return call_text(printer, stmt->as.evaluate);
    bool is_plain = true;
    for (const Around *around = printer->around; around; around = around->outer)
        is_plain &= around->loop->kind == STMT_LOOP ||
                    (!around->loop->as.repeat.next && !around->loop->as.repeat.tests_last);
    return stmt->kind == STMT_JUMP && is_plain &&
                   (stmt->as.jump.labels.count != 3 || stmt->as.jump.may_fall)
               ? jump_text(printer, stmt)
               : NULL;
}

static void emit_behind(FortranPrinter *printer, const Stmt *stmt)
{
    SpanList behind = comments_take_behind(printer->comments, stmt);
    for (int i = 0; i < behind.count; i++)
        if (i > 0 || comments_starts_line(behind.items[i]))
            lines_comment(&printer->lines, behind.items[i]);
        else
            g_string_append_printf(printer->lines.out, "  %s",
                                   span_text(printer->arena, behind.items[i]));
}

static void emit_if(FortranPrinter *printer, const Stmt *stmt)
{
    const char *condition = spell_expr(printer, stmt->as.branch.condition, TIGHT_ANY);
    const char *action =
        stmt->as.branch.otherwise ? NULL : action_text(printer, stmt->as.branch.then);
    if (action) {
        emit_comments(printer, comments_take_above(printer->comments, stmt->as.branch.then));
        emit_line(printer, spell(printer, "if (%s) %s", condition, action));
        emit_behind(printer, stmt->as.branch.then);
        return;
    }
    const char *name = emit_construct_name(printer, stmt, false);
    emit_opening(printer, name, spell(printer, "if (%s) then", condition));
    emit_body(printer, stmt->as.branch.then);
    for (stmt = stmt->as.branch.otherwise; stmt && stmt->kind == STMT_IF && !stmt->note;
         stmt = stmt->as.branch.otherwise) {
        emit_comments(printer, comments_take_above(printer->comments, stmt));
        emit_line(printer, spell(printer, "else if (%s) then",
                                 spell_expr(printer, stmt->as.branch.condition, TIGHT_ANY)));
        emit_body(printer, stmt->as.branch.then);
    }
    if (stmt) {
        emit_line(printer, spell(printer, "else"));
        emit_body(printer, stmt);
    }
    emit_end(printer, name, "if");
}

static void emit_select(FortranPrinter *printer, const Stmt *stmt)
{
    const char *name = emit_construct_name(printer, stmt, false);
    emit_opening(printer, name,
                 spell(printer, "select case (%s)",
                       spell_expr(printer, stmt->as.choice.selector, TIGHT_ANY)));
    emit_body(printer, stmt->as.choice.body);
    emit_end(printer, name, "select");
}

/* A label that is no number stands after a named construct, which EXIT leaves. */
static void emit_label(FortranPrinter *printer, const Stmt *stmt)
{
    const ExprList *cases = &stmt->as.label.cases;
    emit_pending_label(printer);
    if (stmt->as.label.name) {
        printer->label = g_ascii_isdigit(*stmt->as.label.name) ? stmt->as.label.name : NULL;
        return;
    }
    printer->lines.indent -= printer->step;
    emit_line(printer, cases->count ? spell(printer, "case (%s)",
                                            spell_list(printer, cases->items, cases->count))
                                    : spell(printer, "case default"));
    printer->lines.indent += printer->step;
}

static void emit_block(FortranPrinter *printer, const Stmt *stmt)
{
    if (stmt->is_directed && stmt->as.block.is_scope) { /* each thread has its own variables */
        const StmtList *items = &stmt->as.block.items;
        emit_in_block(printer, build_scope(printer->arena, items->items, items->count));
        return;
    }
    int scope = namer_open(printer->namer);
    for (int i = 0; i < stmt->as.block.items.count; i++)
        emit_stmt(printer, stmt->as.block.items.items[i]);
    if (stmt->as.block.is_scope)
        namer_close(printer->namer, scope);
}

/* A pure routine may hold no directive, so its loops stay serial. */
static void emit_synchronization(FortranPrinter *printer, const ExprList *awaited)
{
    if (printer->is_pure)
        return;
    emit_pending_label(printer);
    lines_directive(&printer->lines, "!$omp",
                    awaited->count ? spell(printer, "ordered depend(sink: %s)",
                                           spell_list(printer, awaited->items, awaited->count))
                                   : spell(printer, "ordered depend(source)"));
}

void emit_stmt(FortranPrinter *printer, const Stmt *stmt)
{
    emit_comments(printer, comments_take_above(printer->comments, stmt));
    if (stmt->note)
        lines_note(&printer->lines, stmt->note);
    const int outer = printer->mark;
    trace_open(printer, stmt);
    switch (stmt->kind) {
    case STMT_ASSIGN:
        emit_assignment(printer, stmt->as.assign.target, assigned_value(printer->arena, stmt));
        break;
    case STMT_EVALUATE:
        if (stmt_synchronizes(stmt))
            emit_synchronization(printer, &stmt->as.evaluate->operands);
        else
            emit_line(printer, call_text(printer, stmt->as.evaluate));
        break;
    case STMT_DECLARE:
        emit_declaration(printer, stmt);
        break;
    case STMT_BLOCK:
        emit_block(printer, stmt);
        break;
    case STMT_LOOP:
        emit_loop(printer, stmt);
        break;
    case STMT_WHILE:
        emit_while(printer, stmt);
        break;
    case STMT_IF:
        emit_if(printer, stmt);
        break;
    case STMT_SWITCH:
        emit_select(printer, stmt);
        break;
    case STMT_LABEL:
        emit_label(printer, stmt);
        break;
    case STMT_JUMP:
        emit_line(printer, jump_text(printer, stmt));
        break;
    case STMT_GUARD:
        emit_guard(printer, stmt);
        break;
    case STMT_OPAQUE:
        emit_opaque(printer, stmt);
        break;
    }
    printer->mark = outer;
    emit_behind(printer, stmt);
}
