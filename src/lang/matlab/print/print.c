/* Prints a MATLAB file: the user's bytes, with new statements in the places of those replaced. */
#include "lang/matlab/print/print.h"

#include "base/diag.h"
#include "il/build.h"
#include "lang/comments.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_LINE = 96 };

typedef struct {
    Arena *arena;
    const Unit *unit;
    GString *out;
    const char *newline;
    bool is_octave;
    Namer *namer;
    const Workspace *workspace;
    Comments *comments;
    const char *indent, *step; /* of the current line, and of one more level */
    const char *added;         /* to each line of text that is copied */
    bool is_fresh;             /* the line holds only its indentation */
} Printer;

typedef struct {
    const Stmt *stmt;
    const Workspace *workspace;
} Edit;

typedef VECTOR(Edit) Edits;

static void print_stmt(Printer *printer, const Stmt *stmt);

/* A switch or a try is always copied, so a changed statement in it goes where it came from. */
static Span place_of(const Stmt *stmt)
{
    return stmt->covers.source ? stmt->covers : stmt->span;
}

static void start_line(Printer *printer)
{
    if (!printer->is_fresh)
        g_string_append_printf(printer->out, "%s%s", printer->newline, printer->indent);
    printer->is_fresh = false;
}

static void print_line(Printer *printer, const char *text)
{
    start_line(printer);
    g_string_append(printer->out, text);
}

static void print_expr(const Printer *printer, const Expr *expr)
{
    matlab_print_expr(printer->namer, expr, BIND_ASSIGN, printer->out);
}

static void print_end(Printer *printer, const char *construct)
{
    print_line(printer, "end");
    g_string_append(printer->out, printer->is_octave ? construct : "");
}

static const char *indent_at(const Printer *printer, int offset)
{
    const Source *source = printer->unit->source;
    const char *line = source->text + source_line_span(source, source_line(source, offset)).begin;
    return arena_strndup(printer->arena, line, strspn(line, " \t"));
}

/* A line that continues a string must stay as it is. */
static void copy_text(const Printer *printer, int begin, int end)
{
    const char *text = printer->unit->source->text;
    for (int i = begin; i < end; i++) {
        g_string_append_c(printer->out, text[i]);
        if (text[i] != '\n' || strchr("\r\n", text[i + 1]))
            continue;
        int last = i - 1 - (i > 0 && text[i - 1] == '\r');
        if (last < 0 || text[last] != '\\')
            g_string_append(printer->out, printer->added);
    }
}

static void print_comments(Printer *printer, SpanList spans, bool is_behind)
{
    for (int i = 0; i < spans.count; i++) {
        if (is_behind && i == 0 && !comments_starts_line(spans.items[i]))
            g_string_append(printer->out, "  ");
        else
            start_line(printer);
        g_string_append(printer->out, span_text(printer->arena, spans.items[i]));
    }
}

static bool is_elseif(Span place)
{
    return place.source && g_str_has_prefix(place.source->text + place.begin, "elseif") &&
           !g_ascii_isalnum(place.source->text[place.begin + 6]);
}

/* The first indentation inside a piece of text that goes beyond that of its first line. */
static const char *find_step(const Printer *printer, Span place)
{
    const char *outer = indent_at(printer, place.begin);
    for (int line = span_line(place) + 1; line <= span_last_line(place); line++) {
        const char *inner = indent_at(printer, source_line_span(place.source, line).begin);
        if (strlen(inner) > strlen(outer))
            return inner + strlen(outer);
    }
    return printer->is_octave ? "  " : "    ";
}

static void print_edit(const Printer *outer, const Edit *edit)
{
    Span place = place_of(edit->stmt);
    const char *text = place.source->text, *own = indent_at(outer, place.begin);
    Printer printer = *outer;
    printer.workspace = edit->workspace;
    printer.indent = arena_printf(printer.arena, "%s%s", outer->added, own);
    printer.step = find_step(outer, place);
    printer.comments = comments_carry(printer.arena, printer.unit, edit->stmt, place);
    printer.is_fresh = source_column(place.source, place.begin) == (int)strlen(own) + 1;
    if (is_elseif(place))
        print_line(&printer, "else");
    print_comments(&printer, comments_left_over(printer.comments), false);
    print_stmt(&printer, edit->stmt);
    const char *rest = text + place.end + strspn(text + place.end, " \t");
    if (!strchr("\r\n%#", *rest))
        start_line(&printer);
}

static void find_edits(Arena *arena, const Stmt *stmt, const Workspace *workspace, Edits *edits)
{
    if (stmt->text == TEXT_GENERATED && place_of(stmt).source)
        VECTOR_PUSH(arena, edits, (Edit){stmt, workspace});
    for (int i = 0; stmt->text == TEXT_SHELL && i < stmt_child_count(stmt); i++)
        find_edits(arena, stmt_child(stmt, i), workspace, edits);
}

static int by_place(const void *a, const void *b)
{
    return place_of(((const Edit *)a)->stmt).begin - place_of(((const Edit *)b)->stmt).begin;
}

static void copy_with_edits(const Printer *printer, Span span, Edits *edits)
{
    if (edits->count > 1)
        qsort(edits->items, (size_t)edits->count, sizeof(Edit), by_place);
    int at = span.begin;
    for (int i = 0; i < edits->count; i++) {
        Span place = place_of(edits->items[i].stmt);
        if (place.begin < at)
            continue;
        copy_text(printer, at, place.begin);
        print_edit(printer, &edits->items[i]);
        at = place.end;
    }
    copy_text(printer, at, span.end);
}

/* The user's text at the current indentation, with any replaced statements below it. */
static void print_copy(Printer *printer, const Stmt *stmt)
{
    start_line(printer);
    Printer inner = *printer;
    size_t own = strlen(indent_at(printer, stmt->span.begin));
    inner.added = printer->indent + MIN(own, strlen(printer->indent));
    Edits edits = {0};
    for (int i = 0; stmt->text != TEXT_VERBATIM && i < stmt_child_count(stmt); i++)
        find_edits(printer->arena, stmt_child(stmt, i), printer->workspace, &edits);
    copy_with_edits(&inner, stmt->span, &edits);
}

static void print_inside(Printer *printer, const Stmt *body)
{
    const char *outer = printer->indent;
    printer->indent = arena_printf(printer->arena, "%s%s", outer, printer->step);
    print_stmt(printer, body);
    printer->indent = outer;
}

/* New variables must not stay in a workspace that anyone can list. */
static void print_clear(Printer *printer, const SymbolList *symbols)
{
    if (symbols->count == 0 ||
        !(printer->workspace->is_script || printer->workspace->is_inspected) ||
        g_hash_table_contains(printer->workspace->variables, "clear"))
        return;
    print_line(printer, "clear");
    for (int i = 0; i < symbols->count; i++)
        g_string_append_printf(printer->out, " %s", namer_name(printer->namer, symbols->items[i]));
    g_string_append_c(printer->out, ';');
}

static void print_block(Printer *printer, const Stmt *block)
{
    int scope = namer_open(printer->namer);
    for (int i = 0; i < block->as.block.items.count; i++)
        print_stmt(printer, block->as.block.items.items[i]);
    if (!block->as.block.is_scope)
        return;
    StmtList items = stmt_items(printer->arena, block);
    SymbolList declared = {0};
    for (int i = 0; i < items.count; i++)
        if (items.items[i]->kind == STMT_DECLARE)
            VECTOR_PUSH(printer->arena, &declared, items.items[i]->as.declare.symbol);
    print_clear(printer, &declared);
    namer_close(printer->namer, scope);
}

static void print_assignment(Printer *printer, const Expr *target, Operator op, const Expr *value)
{
    Expr *whole =
        build_expr(printer->arena, EXPR_ASSIGN, &type_unknown, (const Expr *[]){target, value}, 2);
    whole->as.op = op;
    start_line(printer);
    print_expr(printer, whole);
    g_string_append_c(printer->out, ';');
}

static void print_loop(Printer *printer, const Loop *loop)
{
    Arena *arena = printer->arena;
    int64_t step = 0;
    bool is_plain = expr_constant(loop->step, &step) && step == 1;
    int past = (loop->compare == OP_LESS) - (loop->compare == OP_GREATER);
    const Expr *parts[] = {loop->first, build_offset(arena, loop->limit, -past),
                           is_plain ? build_expr(arena, EXPR_ABSENT, &type_unknown, NULL, 0)
                                    : loop->step};
    const char *word = loop->mode == RUN_CONCURRENT ? "parfor" : "for";
    print_line(printer, word);
    g_string_append_printf(printer->out, " %s = ",
                           (loop->declares_counter ? namer_declare(printer->namer, loop->counter)
                                                   : namer_name(printer->namer, loop->counter)));
    print_expr(printer, build_expr(arena, EXPR_RANGE, &type_unknown, parts, 3));
    print_inside(printer, loop->body);
    print_end(printer, word);
}

static void print_while(Printer *printer, const While *loop)
{
    if (loop->tests_last) {
        print_line(printer, "do");
        print_inside(printer, loop->body);
        print_line(printer, "until ");
        print_expr(printer, build_unary(printer->arena, OP_NOT, loop->condition));
        return;
    }
    print_line(printer, "while ");
    print_expr(printer, loop->condition);
    print_inside(printer, loop->body);
    print_end(printer, "while");
}

static void print_if(Printer *printer, const Stmt *stmt)
{
    for (const char *word = "if "; stmt && stmt->kind == STMT_IF; word = "elseif ") {
        print_line(printer, word);
        print_expr(printer, stmt->as.branch.condition);
        print_inside(printer, stmt->as.branch.then);
        stmt = stmt->as.branch.otherwise;
    }
    if (stmt) {
        print_line(printer, "else");
        print_inside(printer, stmt);
    }
    print_end(printer, "if");
}

static void print_conditions(const Printer *printer, const ExprList *conditions)
{
    GString *out = printer->out;
    if (conditions->count == 0)
        g_string_append(out, "true");
    for (int i = 0; i < conditions->count; i++) {
        GString *text = arena_string(printer->arena);
        matlab_print_expr(printer->namer, conditions->items[i], BIND_EACH_OR, text);
        const char *line = memrchr(out->str, '\n', out->len);
        size_t width = (size_t)(out->str + out->len - (line ? line : out->str)) + text->len;
        if (i > 0 && width + strlen(" &&  ...") > WIDEST_LINE)
            g_string_append_printf(out, " ...%s%s%s%s&& ", printer->newline, printer->indent,
                                   printer->step, printer->step);
        else if (i > 0)
            g_string_append(out, " && ");
        g_string_append(out, text->str);
    }
}

/* Buffers need no allocation here; they are the guard's own variables. */
static void print_guard(Printer *printer, const Guard *guard)
{
    int scope = namer_open(printer->namer);
    SymbolList own = guard->buffers;
    own.capacity = 0;
    if (guard->flag)
        VECTOR_PUSH(printer->arena, &own, guard->flag);
    for (int i = 0; i < own.count; i++)
        namer_declare(printer->namer, own.items[i]);
    if (guard->flag) {
        const char *flag = namer_name(printer->namer, guard->flag);
        print_line(printer, arena_printf(printer->arena, "%s = ", flag));
        print_conditions(printer, &guard->conditions);
        g_string_append_c(printer->out, ';');
        print_if(printer, build_if(printer->arena, build_variable(printer->arena, guard->flag),
                                   guard->probe, NULL));
        print_line(printer, arena_printf(printer->arena, "if %s", flag));
    } else {
        print_line(printer, "if ");
        print_conditions(printer, &guard->conditions);
    }
    print_inside(printer, guard->fast);
    print_line(printer, "else");
    print_inside(printer, guard->fallback);
    print_end(printer, "if");
    print_clear(printer, &own);
    namer_close(printer->namer, scope);
}

static void print_tree(Printer *printer, const Stmt *stmt)
{
    static const char *const jumps[] = {[JUMP_BREAK] = "break;", [JUMP_CONTINUE] = "continue;"};
    Arena *arena = printer->arena;
    switch (stmt->kind) {
    case STMT_ASSIGN:
        print_assignment(printer, stmt->as.assign.target, stmt->as.assign.op,
                         stmt->as.assign.value);
        break;
    case STMT_EVALUATE:
        start_line(printer);
        print_expr(printer, stmt->as.evaluate);
        g_string_append_c(printer->out, ';');
        break;
    case STMT_DECLARE:
        namer_declare(printer->namer, stmt->as.declare.symbol);
        if (stmt->as.declare.value)
            print_assignment(printer, build_variable(arena, stmt->as.declare.symbol), OP_NONE,
                             stmt->as.declare.value);
        break;
    case STMT_BLOCK:
        print_block(printer, stmt);
        break;
    case STMT_LOOP:
        print_loop(printer, &stmt->as.loop);
        break;
    case STMT_WHILE:
        print_while(printer, &stmt->as.repeat);
        break;
    case STMT_IF:
        print_if(printer, stmt);
        break;
    case STMT_JUMP:
        print_line(printer,
                   stmt->as.jump.kind <= JUMP_CONTINUE ? jumps[stmt->as.jump.kind] : "return;");
        break;
    case STMT_GUARD:
        print_guard(printer, &stmt->as.guard);
        break;
    case STMT_OPAQUE:
        print_copy(printer, stmt);
        break;
    case STMT_SWITCH:
    case STMT_LABEL:
        UNREACHABLE();
    }
}

static void print_stmt(Printer *printer, const Stmt *stmt)
{
    if (stmt->note)
        print_line(printer, arena_printf(printer->arena, "%s %s", printer->is_octave ? "##" : "%",
                                         stmt->note));
    print_comments(printer, comments_take_above(printer->comments, stmt), false);
    if (stmt->text == TEXT_GENERATED || is_elseif(stmt->span))
        print_tree(printer, stmt);
    else if (stmt->span.end > stmt->span.begin)
        print_copy(printer, stmt);
    print_comments(printer, comments_take_behind(printer->comments, stmt), true);
}

void matlab_print(const Unit *unit, GString *out)
{
    Arena *arena = arena_new();
    Printer printer = {.arena = arena,
                       .unit = unit,
                       .out = out,
                       .newline = source_newline(unit->source),
                       .is_octave = ((const MatlabFile *)unit->details)->is_octave,
                       .namer = namer_new(arena, unit, NULL),
                       .added = ""};
    Edits edits = {0};
    for (int i = 0; i < unit->routines.count; i++)
        find_edits(arena, unit->routines.items[i].body, unit->routines.items[i].details, &edits);
    copy_with_edits(&printer, (Span){unit->source, 0, unit->source->size}, &edits);
    arena_free(arena);
}
