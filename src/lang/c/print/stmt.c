/* Statements from the tree. */
#include "lang/c/print/printer.h"

#include "base/diag.h"
#include "il/build.h"
#include "lang/directives.h"
#include "lang/edit.h"
#include "lang/guards.h"

#include <string.h>

static const Expr *with_sides(Arena *arena, const Expr *expr, const Stmt *assignment)
{
    const Expr *operands[] = {assignment->as.assign.target, assignment->as.assign.value};
    if (expr->kind != EXPR_ASSIGN)
        operands[0] = with_sides(arena, expr->operands.items[0], assignment);
    return expr_with_operands(arena, expr, operands);
}

/* Prints an assignment as the macro call that it came from, if editing the arguments will do. */
static bool print_as_macro(Printer *printer, const Stmt *stmt)
{
    const Expr *call = stmt->span.source
                           ? g_hash_table_lookup(printer->details->assigning,
                                                 details_key(printer->routine, stmt->span))
                           : NULL;
    if (!call || expr_strip(call)->as.op != stmt->as.assign.op ||
        print_is_stale(printer, call->span, NOWHERE))
        return false;
    SpliceList splices = {0};
    if (!print_find_splices(printer, call->span, &call->operands,
                            &with_sides(printer->arena, call, stmt)->operands, &splices))
        return false;
    print_spliced(printer, call->span, &splices);
    return true;
}

static void print_assignment(Printer *printer, const Stmt *stmt)
{
    if (print_as_macro(printer, stmt))
        return;
    Operator op = stmt->as.assign.op;
    const Expr *target = stmt->as.assign.target, *value = stmt->as.assign.value;
    bool steps = (op == OP_ADD || op == OP_SUBTRACT) && value->kind == EXPR_INTEGER &&
                 value->as.integer == 1 && !value->is_verbatim &&
                 (target->type->kind == TYPE_INTEGER || target->type->kind == TYPE_POINTER);
    Expr *expr = NULL;
    if (steps) {
        expr = build_unary(printer->arena, op == OP_ADD ? OP_POST_INCREMENT : OP_POST_DECREMENT,
                           target);
    } else {
        expr = build_expr(printer->arena, EXPR_ASSIGN, target->type,
                          (const Expr *[]){target, value}, 2);
        expr->as.op = op;
    }
    print_expr(printer, expr, BINDS_COMMA);
}

static void print_declaration(Printer *printer, const Symbol *symbol, const Expr *value)
{
    bool is_enumerator = print_is_enumerator(printer, symbol);
    if (is_enumerator) {
        put(printer, "enum { ");
        print_declared(printer, symbol, NULL);
    } else {
        put(printer, symbol->kind == SYMBOL_CONSTANT && !symbol->type->is_const ? "const " : "");
        print_declared(printer, symbol, symbol->type);
    }
    if (value) {
        put(printer, " =");
        writer_blank(&printer->writer, BINDS_PRODUCT);
        print_expr(printer, value, BINDS_ASSIGN);
    }
    put(printer, is_enumerator ? " }" : "");
}

void print_simple(Printer *printer, const Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN)
        print_assignment(printer, stmt);
    else if (stmt->kind == STMT_DECLARE)
        print_declaration(printer, stmt->as.declare.symbol, stmt->as.declare.value);
    else
        print_expr(printer, stmt->as.evaluate, BINDS_COMMA);
}

int print_open_brace(Printer *printer)
{
    put(printer, "{");
    writer_finish(&printer->writer);
    printer->writer.indent += printer->writer.step;
    return namer_open(printer->namer);
}

/* Otherwise clang splits them in two on processors that prefer 32 bytes, whatever a pragma says.
 * The statement leaves no code behind. */
static void name_wide_vector(Printer *printer)
{
    static const char *const lines[] = {
        "#if defined __clang__ && defined __AVX512F__ /* or it would split 64-byte vectors */",
        "{ char whet_wide __attribute__((vector_size(64))); __asm__(\"\" : \"=v\"(whet_wide)); }",
        "#endif"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        writer_own_line(&printer->writer);
        put(printer, lines[i]);
    }
    printer->writer.must_break = true;
    printer->wide = WIDE_NAMED;
}

void print_close_brace(Printer *printer, int scope)
{
    if (printer->wide == WIDE_WANTED)
        name_wide_vector(printer);
    writer_finish(&printer->writer);
    printer->writer.indent -= printer->writer.step;
    writer_line(&printer->writer);
    put(printer, "}");
    namer_close(printer->namer, scope);
}

void print_comments_above(Printer *printer, const SpanList *comments)
{
    for (int i = 0; i < comments->count; i++) {
        writer_line(&printer->writer);
        writer_copy_moved(&printer->writer, comments->items[i]);
        printer->writer.must_break = true;
    }
}

static void print_note(Printer *printer, const char *note)
{
    g_auto(GStrv) words = g_strsplit_set(note, " \n", -1);
    printer->wide = WIDE_UNUSED;
    writer_line(&printer->writer);
    put(printer, "/*");
    for (char **word = words; *word; word++) {
        writer_blank(&printer->writer, 0);
        for (const char *letter = *word; *letter; letter++) {
            g_string_append_c(printer->writer.out, *letter);
            if ((*letter == '*' && letter[1] == '/') || (*letter == '/' && letter[1] == '*'))
                put(printer, " ");
        }
    }
    put(printer, " */");
    printer->writer.indent -= 5; /* so that its later lines start under its first word */
    writer_finish(&printer->writer);
    printer->writer.indent += 5;
}

static void print_above(Printer *printer, const Stmt *stmt)
{
    SpanList comments = comments_take_above(printer->comments, stmt);
    print_comments_above(printer, &comments);
    if (stmt->note)
        print_note(printer, stmt->note);
}

static void print_behind(Printer *printer, const Stmt *stmt)
{
    SpanList comments = comments_take_behind(printer->comments, stmt);
    for (int i = 0; i < comments.count; i++) {
        writer_finish(&printer->writer);
        if (comments_starts_line(comments.items[i]) || printer->writer.must_break)
            writer_own_line(&printer->writer);
        else
            put(printer, " ");
        writer_copy_moved(&printer->writer, comments.items[i]);
        printer->writer.must_break = true;
    }
}

static bool is_sequence(const Stmt *stmt)
{
    return stmt->kind == STMT_BLOCK && !stmt->as.block.is_scope;
}

/* Whether what is printed for the statement itself starts with declarations. */
static bool declares_first(Printer *printer, const Stmt *stmt)
{
    if (print_guard_returns(printer, stmt))
        return false;
    if (stmt->kind == STMT_GUARD)
        return stmt->as.guard.flag || stmt->as.guard.buffers.count ||
               guard_is_long(&stmt->as.guard);
    if (stmt->kind != STMT_LOOP || stmt->is_directed || printer->details->is_c89 ||
        print_keeps_text(printer, stmt))
        return false;
    StmtList before = {0};
    print_hoist_bounds(printer, stmt, &before);
    return before.count > 0;
}

bool print_is_closed(Printer *printer, const Stmt *stmt)
{
    bool is_kept = print_keeps_text(printer, stmt);
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_EVALUATE:
    case STMT_JUMP:
        return true;
    case STMT_BLOCK:
        return stmt->as.block.is_scope || (stmt->as.block.items.count == 1 &&
                                           print_is_closed(printer, stmt->as.block.items.items[0]));
    case STMT_LOOP:
    case STMT_WHILE:
    case STMT_SWITCH:
        /* Under -fopenmp-simd, g++ takes a directive that it ignores for an empty statement. */
        if (stmt->kind == STMT_LOOP && stmt->as.loop.mode == RUN_THREADS && !is_kept)
            return false;
        return !declares_first(printer, stmt) &&
               (!is_kept || print_is_closed(printer, stmt_child(stmt, stmt_child_count(stmt) - 1)));
    case STMT_DECLARE:
    case STMT_IF:
    case STMT_LABEL:
    case STMT_GUARD:
    case STMT_OPAQUE:
        return false;
    }
    UNREACHABLE();
}

/* The braces that C89 needs for declarations after statements, and whether one has been seen. */
typedef struct {
    int opened;
    bool has_statement;
} Run;

/* What such a guard declares can stand with the declarations before it, without braces of its own.
 */
static bool is_closing_guard(const StmtList *items, int index)
{
    return index > 0 && index == items->count - 1 && items->items[index]->kind == STMT_GUARD &&
           items->items[index - 1]->kind == STMT_DECLARE;
}

static bool declares_enumerator(const Printer *printer, const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARE && stmt->text == TEXT_GENERATED && !stmt->note &&
           !stmt->span.source && print_is_enumerator(printer, stmt->as.declare.symbol);
}

/* Prints the sizes that start a block as one enumeration, if there are several. Returns how many it
 * has printed. */
static int print_enumerators(Printer *printer, const StmtList *items)
{
    int count = 0;
    while (count < items->count && declares_enumerator(printer, items->items[count]))
        count++;
    if (count < 2)
        return 0;
    writer_line(&printer->writer);
    put(printer, "enum {");
    for (int i = 0; i < count; i++) {
        put(printer, i ? "," : "");
        writer_blank(&printer->writer, 0);
        print_declared(printer, items->items[i]->as.declare.symbol, NULL);
        put(printer, " = ");
        print_expr(printer, items->items[i]->as.declare.value, BINDS_ASSIGN);
    }
    put(printer, " };");
    return count;
}

static void print_run(Printer *printer, const Stmt *stmt, Run *run, bool is_whole)
{
    bool is_opened = stmt->kind == STMT_BLOCK && (is_whole || is_sequence(stmt)) &&
                     !stmt->is_directed && !print_keeps_text(printer, stmt);
    if (is_opened) {
        print_above(printer, stmt);
        const StmtList *items = &stmt->as.block.items;
        for (int i = run->has_statement ? 0 : print_enumerators(printer, items); i < items->count;
             i++)
            print_run(printer, items->items[i], run,
                      is_whole && (items->count == 1 || is_closing_guard(items, i)));
        return;
    }
    if (is_sequence(stmt) && stmt->as.block.items.count == 0)
        return;
    const Stmt *first = stmt;
    while (is_sequence(first) && first->as.block.items.count)
        first = first->as.block.items.items[0];
    bool declares = first->kind == STMT_DECLARE;
    if (declares && run->has_statement && printer->details->is_c89) {
        writer_line(&printer->writer);
        print_open_brace(printer);
        run->opened++;
    }
    run->has_statement = !declares;
    if (is_whole && stmt->kind == STMT_GUARD && !printer->details->is_c89) {
        print_above(printer, stmt);
        print_guard(printer, stmt);
    } else {
        print_stmt(printer, stmt);
    }
}

static void print_run_whole(Printer *printer, const Stmt *stmt, bool is_whole)
{
    Run run = {0};
    print_run(printer, stmt, &run, is_whole);
    for (int i = 0; i < run.opened; i++)
        print_close_brace(printer, namer_open(printer->namer));
}

void print_items(Printer *printer, const Stmt *stmt)
{
    print_run_whole(printer, stmt, true);
}

static void print_braced(Printer *printer, const Stmt *stmt)
{
    int scope = print_open_brace(printer);
    print_items(printer, stmt);
    print_close_brace(printer, scope);
}

bool print_body(Printer *printer, const Stmt *body, bool wants_braces)
{
    Writer *writer = &printer->writer;
    bool is_scope = body->kind == STMT_BLOCK && body->as.block.is_scope;
    if (is_scope && !body->is_directed && print_keeps_text(printer, body)) {
        put(printer, " ");
        writer->is_fresh = true;
        print_kept(printer, body);
        return true;
    }
    while (is_sequence(body) && body->as.block.items.count == 1 && !body->note &&
           body->as.block.items.items[0]->kind == STMT_BLOCK)
        body = body->as.block.items.items[0];
    if (wants_braces || body->kind == STMT_BLOCK || !print_is_closed(printer, body)) {
        put(printer, " ");
        print_braced(printer, body);
        return true;
    }
    writer_finish(writer);
    writer->indent += writer->step;
    print_stmt(printer, body);
    writer_finish(writer);
    writer->indent -= writer->step;
    return false;
}

static void print_condition(Printer *printer, const char *keyword, const Expr *condition)
{
    put(printer, keyword);
    put(printer, " (");
    print_expr(printer, condition, BINDS_CONDITIONAL);
    put(printer, ")");
}

static void print_if(Printer *printer, const Stmt *stmt)
{
    const Stmt *otherwise = stmt->as.branch.otherwise;
    bool wants_braces =
        otherwise && (stmt_child_count(stmt->as.branch.then) || stmt_child_count(otherwise));
    print_condition(printer, "if", stmt->as.branch.condition);
    bool ends_in_brace = print_body(printer, stmt->as.branch.then, wants_braces);
    if (!otherwise)
        return;
    if (ends_in_brace && !printer->writer.must_break)
        put(printer, " ");
    else
        writer_line(&printer->writer);
    put(printer, "else");
    if (otherwise->kind == STMT_IF && !otherwise->note && !otherwise->is_directed) {
        put(printer, " ");
        printer->writer.is_fresh = true;
        print_stmt(printer, otherwise);
    } else {
        print_body(printer, otherwise, ends_in_brace);
    }
}

static void print_label(Printer *printer, const Stmt *stmt)
{
    const ExprList *cases = &stmt->as.label.cases;
    if (stmt->as.label.name || cases->count == 0)
        put(printer, stmt->as.label.name ? stmt->as.label.name : "default");
    for (int i = 0; i < cases->count; i++) {
        put(printer, i ? ": case " : "case ");
        print_expr(printer, cases->items[i], BINDS_CONDITIONAL);
    }
    put(printer, ":");
}

static void print_jump(Printer *printer, const Jump *jump)
{
    static const char *const keywords[] = {[JUMP_BREAK] = "break",
                                           [JUMP_CONTINUE] = "continue",
                                           [JUMP_GOTO] = "goto",
                                           [JUMP_RETURN] = "return"};
    ASSERT(jump->levels == 0 && jump->kind != JUMP_STOP);
    put(printer, keywords[jump->kind]);
    if (jump->value) {
        put(printer, jump->kind == JUMP_GOTO ? " *" : " ");
        print_expr(printer, jump->value, jump->kind == JUMP_GOTO ? BINDS_PREFIX : BINDS_COMMA);
    } else if (jump->kind == JUMP_GOTO) {
        put(printer, " ");
        put(printer, jump->labels.items[0]);
    }
    put(printer, ";");
}

/* A changed copy of an opaque statement, which only its text can say. */
static void print_opaque(Printer *printer, const Stmt *stmt)
{
    const Stmt *read =
        g_hash_table_lookup(printer->details->opaque, details_key(printer->routine, stmt->span));
    const StmtList *bodies = &stmt->as.opaque.bodies;
    SpliceList splices = {0};
    ASSERT(read && read->as.opaque.bodies.count == bodies->count);
    if (bodies->count) {
        Stmt *shell = stmt_copy(printer->arena, stmt);
        shell->text = TEXT_SHELL;
        shell->span = read->span;
        for (int i = 0; i < bodies->count; i++) {
            Stmt *body = build_sequence(printer->arena, &bodies->items[i], 1);
            body->covers = read->as.opaque.bodies.items[i]->span;
            shell->as.opaque.bodies.items[i] = body;
        }
        printer->writer.is_fresh = true;
        print_kept(printer, shell);
    } else if (print_find_splices(printer, read->span, &read->as.opaque.parts,
                                  &stmt->as.opaque.parts, &splices)) {
        print_spliced(printer, read->span, &splices);
    } else {
        put(printer, "whet_cannot_change_this_statement;");
    }
}

static void print_synchronization(Printer *printer, const Expr *intrinsic)
{
    Writer *writer = &printer->writer;
    writer_own_line(writer);
    put(printer, "#pragma omp ordered depend(");
    put(printer, intrinsic->as.intrinsic == INTRINSIC_POST ? "source" : "sink: ");
    for (int i = 0; i < intrinsic->operands.count; i++) {
        put(printer, i ? ", " : "");
        print_expr(printer, intrinsic->operands.items[i], BINDS_ASSIGN);
    }
    put(printer, ")");
    writer->breaks.count = 0;
    writer->must_break = true;
}

/* Only glibc has these settings. Blocks that it maps singly would be given back at once. */
static void print_keep_memory(Printer *printer)
{
    static const char *const lines[] = {"#ifdef M_TRIM_THRESHOLD", "mallopt(M_MMAP_MAX, 0);",
                                        "mallopt(M_TRIM_THRESHOLD, 1 << 30);", "#endif"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        writer_own_line(&printer->writer);
        put(printer, lines[i]);
        printer->writer.must_break = true;
    }
}

static void print_from_tree(Printer *printer, const Stmt *stmt)
{
    if (stmt_is_intrinsic(stmt, INTRINSIC_KEEP_MEMORY)) {
        print_keep_memory(printer);
        return;
    }
    if (stmt_synchronizes(stmt)) {
        print_synchronization(printer, stmt->as.evaluate);
        return;
    }
    if (directives_text(stmt)) {
        writer_line(&printer->writer);
        put(printer, "#pragma omp ");
        put(printer, directives_text(stmt));
        return;
    }
    if (stmt->kind == STMT_LOOP) {
        print_loop(printer, stmt);
        return;
    }
    if (stmt->kind == STMT_WHILE) {
        print_while(printer, stmt);
        return;
    }
    if (is_sequence(stmt)) {
        Stmt *bare =
            build_sequence(printer->arena, stmt->as.block.items.items, stmt->as.block.items.count);
        print_run_whole(printer, bare, false);
        return;
    }
    if (stmt->kind == STMT_GUARD && !declares_first(printer, stmt)) {
        print_guard(printer, stmt);
        return;
    }
    writer_line(&printer->writer);
    if (stmt->kind == STMT_GUARD) {
        int scope = print_open_brace(printer);
        print_guard(printer, stmt);
        print_close_brace(printer, scope);
    } else if (stmt->kind == STMT_BLOCK) {
        print_braced(printer, build_sequence(printer->arena, stmt->as.block.items.items,
                                             stmt->as.block.items.count));
    } else if (stmt->kind == STMT_IF) {
        print_if(printer, stmt);
    } else if (stmt->kind == STMT_SWITCH) {
        print_condition(printer, "switch", stmt->as.choice.selector);
        print_body(printer, stmt->as.choice.body, true);
    } else if (stmt->kind == STMT_LABEL) {
        print_label(printer, stmt);
    } else if (stmt->kind == STMT_JUMP) {
        print_jump(printer, &stmt->as.jump);
    } else if (stmt->kind == STMT_OPAQUE) {
        print_opaque(printer, stmt);
    } else {
        print_simple(printer, stmt);
        put(printer, ";");
    }
}

void print_stmt(Printer *printer, const Stmt *stmt)
{
    Writer *writer = &printer->writer;
    print_above(printer, stmt);
    const Span *pragmas =
        stmt->is_directed && stmt->kind != STMT_OPAQUE && stmt->span.source
            ? g_hash_table_lookup(printer->details->pragmas, GINT_TO_POINTER(stmt->span.begin))
            : NULL;
    if (pragmas) {
        writer_own_line(writer);
        writer_copy_moved(writer, *pragmas);
    }
    if (stmt->kind == STMT_OPAQUE) { /* it may start or end with a directive */
        writer_own_line(writer);
        writer->is_fresh = true;
    }
    if (print_keeps_text(printer, stmt))
        print_kept(printer, stmt);
    else
        print_from_tree(printer, stmt);
    /* A label needs a statement, and a declaration or a brace may be next. */
    put(printer, stmt->kind == STMT_LABEL ? ";" : "");
    writer->must_break |= stmt->kind == STMT_OPAQUE;
    print_behind(printer, stmt);
}
