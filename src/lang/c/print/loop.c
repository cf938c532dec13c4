/* Loops, and the pragmas that go above them. */
#include "lang/c/print/printer.h"

#include "il/build.h"

typedef struct {
    Printer *printer;
    const Stmt *body;
    SymbolList privates;
} PrivateSearch;

static bool find_outer_counter(const Stmt *stmt, void *context)
{
    PrivateSearch *search = context;
    if (stmt->kind == STMT_LOOP && !stmt_declares(search->body, stmt->as.loop.counter))
        symbol_list_add(search->printer->arena, &search->privates, stmt->as.loop.counter);
    return true;
}

static void print_private_clause(Printer *printer, const Loop *loop)
{
    PrivateSearch search = {.printer = printer, .body = loop->body};
    for (int i = 0; i < loop->privates.count; i++)
        if (loop->privates.items[i] != loop->counter)
            symbol_list_add(printer->arena, &search.privates, loop->privates.items[i]);
    stmt_walk(loop->body, find_outer_counter, &search);
    for (int i = 0; i < search.privates.count; i++) {
        put(printer, i ? ", " : " private(");
        put_symbol(printer, search.privates.items[i]);
    }
    put(printer, search.privates.count ? ")" : "");
}

static void print_openmp(Printer *printer, const Loop *loop)
{
    Writer *writer = &printer->writer;
    printer->has_openmp = true;
    writer_own_line(writer);
    put(printer, loop->mode == RUN_SIMD ? "#pragma omp simd" : "#pragma omp parallel for");
    if (loop->mode == RUN_SIMD && loop->lanes)
        g_string_append_printf(writer->out, " simdlen(%d)", loop->lanes);
    print_private_clause(printer, loop);
    for (int i = 0; i < loop->reductions.count; i++) {
        Operator op = loop->reductions.items[i].op;
        g_string_append_printf(writer->out, " reduction(%s:%s)",
                               op == OP_LESS       ? "min"
                               : op == OP_GREATER  ? "max"
                               : op == OP_SUBTRACT ? "+"
                                                   : operator_text(op),
                               namer_name(printer->namer, loop->reductions.items[i].symbol));
    }
    if (loop->mode == RUN_THREADS && loop->ordered)
        g_string_append_printf(writer->out, " ordered(%d) schedule(static, 1)", loop->ordered);
    if (loop->mode == RUN_THREADS && loop->is_unbalanced)
        put(printer, " schedule(dynamic)");
    if (loop->mode == RUN_THREADS && loop->worth) {
        gsize start = writer->out->len;
        put(printer, " if (");
        print_expr(printer, loop->worth, BINDS_ASSIGN);
        put(printer, ")");
        writer->breaks.count = 0;
        g_strdelimit(writer->out->str + start, "\r\n", ' ');
    }
}

static void print_line(Printer *printer, const char *text)
{
    writer_own_line(&printer->writer);
    put(printer, text);
}

static void print_hint(Printer *printer, const Loop *loop, SimdHint hint)
{
    if (hint != SIMD_OPENMP)
        print_line(printer, hint == SIMD_GCC ? "#pragma GCC ivdep"
                                             : "#pragma clang loop vectorize(assume_safety)");
    if (hint == SIMD_CLANG && loop->lanes)
        g_string_append_printf(printer->writer.out, " vectorize_width(%d)", loop->lanes);
    /* Or clang would unroll the lanes first, and then fail to put them together again. */
    if (hint == SIMD_CLANG && loop->unroll_hint)
        g_string_append_printf(printer->writer.out, " unroll(disable) interleave_count(%d)",
                               loop->unroll_hint);
    if ((loop->mode == RUN_SIMD && hint == SIMD_OPENMP) || loop->mode == RUN_THREADS)
        print_openmp(printer, loop);
    else if (loop->unroll_hint && hint != SIMD_CLANG) /* gcc takes no loop with both */
        print_line(printer,
                   arena_printf(printer->arena, "#pragma GCC unroll %d", loop->unroll_hint));
}

static bool only_copies(const Loop *loop)
{
    const Stmt *body = stmt_unwrap(loop->body);
    return body->kind == STMT_ASSIGN && body->as.assign.op == OP_NONE &&
           expr_strip(body->as.assign.value)->kind == EXPR_ELEMENT;
}

typedef struct {
    const Symbol *counter;
    bool found;
} RowSearch;

static bool find_row_step(const Expr *expr, void *context)
{
    RowSearch *search = context;
    const ExprList *parts = &expr->operands;
    int64_t factor = 0;
    if (expr->kind == EXPR_ELEMENT)
        for (int i = 0; i + 1 < parts->count; i++)
            search->found |= expr_mentions(parts->items[i], search->counter);
    if (expr->kind == EXPR_BINARY && expr->as.op == OP_MULTIPLY)
        search->found |= expr_mentions(expr, search->counter) &&
                         !expr_constant(parts->items[0], &factor) &&
                         !expr_constant(parts->items[1], &factor);
    return true;
}

static bool find_row_store(const Stmt *stmt, void *context)
{
    if (stmt->kind == STMT_ASSIGN)
        expr_walk(stmt->as.assign.target, find_row_step, context);
    return true;
}

static bool stores_across_rows(const Loop *loop)
{
    RowSearch search = {.counter = loop->counter};
    stmt_walk(loop->body, find_row_store, &search);
    return search.found;
}

static void print_pragmas(Printer *printer, const Stmt *stmt)
{
    const Loop *loop = &stmt->as.loop;
    const SimdHint usual = printer->unit->simd_hint;
    const bool is_for_clang = usual == SIMD_CLANG || usual == SIMD_CLANG_OPENMP;
    const bool is_tile_arithmetic = loop->unroll_hint && !only_copies(loop);
    if (loop->mode == RUN_THREADS) /* its body becomes a function of its own */
        printer->wide = WIDE_UNUSED;
    else if (loop->lanes && printer->wide == WIDE_UNUSED && (is_for_clang || is_tile_arithmetic))
        printer->wide = WIDE_WANTED;
    if (loop->mode != RUN_SIMD || stmt_has_private_memory(stmt)) {
        print_hint(printer, loop, SIMD_OPENMP);
    } else if (!loop->unroll_hint && !is_for_clang && stores_across_rows(loop)) {
        /* gcc moves such lanes one by one. clang would scatter them, which can be slower than the
         * original loop. */
        print_line(printer, "#if defined __clang__ && defined __AVX512F__");
        print_line(printer, "#pragma clang loop vectorize(disable)");
        print_line(printer, "#else");
        print_hint(printer, loop, usual);
        print_line(printer, "#endif");
    } else if (!loop->unroll_hint) {
        print_hint(printer, loop, usual == SIMD_CLANG_OPENMP ? SIMD_OPENMP : usual);
    } else if (!is_tile_arithmetic) {
        print_hint(printer, loop, is_for_clang ? SIMD_CLANG : usual);
    } else {
        /* With the other compiler's hint, arithmetic on a few vectors runs several times slower. */
        print_line(printer, "#ifdef __clang__");
        print_hint(printer, loop, SIMD_CLANG);
        print_line(printer, "#else");
        print_hint(printer, loop,
                   usual == SIMD_GCC || usual == SIMD_CLANG ? SIMD_GCC : SIMD_OPENMP);
        print_line(printer, "#endif");
    }
}

/* The amount by which a downward step falls, or NULL if it is not seen to. */
static const Expr *descent(Arena *arena, const Expr *step)
{
    if (step->kind == EXPR_INTEGER && step->as.integer < 0 && step->as.integer > INT64_MIN)
        return build_integer(arena, -step->as.integer);
    bool is_negated = step->kind == EXPR_UNARY && step->as.op == OP_NEGATE;
    return is_negated && !step->type->is_unsigned ? step->operands.items[0] : NULL;
}

static const Expr *loop_condition(Arena *arena, const Loop *loop)
{
    const Expr *counter = build_variable(arena, loop->counter);
    int64_t step = 0;
    bool knows_step = expr_constant(loop->step, &step);
    Operator compare = loop->compare;
    if (compare == OP_NONE && knows_step)
        compare = step < 0 ? OP_GREATER_EQUAL : OP_LESS_EQUAL;
    if (compare != OP_NONE)
        return build_binary(arena, compare, counter, loop->limit);
    return build_conditional(arena,
                             build_binary(arena, OP_GREATER, loop->step, build_integer(arena, 0)),
                             build_binary(arena, OP_LESS_EQUAL, counter, loop->limit),
                             build_binary(arena, OP_GREATER_EQUAL, counter, loop->limit));
}

static void print_separator(Printer *printer, bool has_clause)
{
    put(printer, ";");
    if (has_clause)
        writer_blank(&printer->writer, 0);
}

static void print_counted(Printer *printer, const Stmt *stmt, bool declares)
{
    Arena *arena = printer->arena;
    const Loop *loop = &stmt->as.loop;
    const Expr *counter = build_variable(arena, loop->counter), *fall = descent(arena, loop->step);
    Stmt *next = build_assign(arena, counter, fall ? fall : loop->step);
    next->as.assign.op = fall ? OP_SUBTRACT : OP_ADD;
    int scope = namer_open(printer->namer);
    const int begin = ink(printer);
    printer->has_openmp = false;
    print_pragmas(printer, stmt);
    const bool has_openmp = printer->has_openmp;
    writer_line(&printer->writer);
    put(printer, "for (");
    print_simple(printer, declares ? build_declare(arena, loop->counter, loop->first)
                                   : build_assign(arena, counter, loop->first));
    print_separator(printer, true);
    if (loop->mode == RUN_SERIAL && !stmt->is_directed)
        print_expr(printer, loop_condition(arena, loop), BINDS_ASSIGN);
    else
        print_canonical_test(printer, loop_condition(arena, loop));
    print_separator(printer, true);
    print_simple(printer, next);
    put(printer, ")");
    if (loop->mode == RUN_THREADS && loop->ordered > 1)
        printer->second_ordered = stmt_unwrap(loop->body);
    print_body(printer, loop->body, false);
    if (has_openmp)
        writer_mark(&printer->writer, MARK_OPENMP, begin, NULL, NULL);
    namer_close(printer->namer, scope);
}

/* The caller has opened a scope for the bounds, if they need one. */
void print_loop(Printer *printer, const Stmt *stmt)
{
    if (print_vector_call(printer, stmt))
        return;
    StmtList before = {0};
    const Stmt *loop = stmt->is_directed ? stmt : print_hoist_bounds(printer, stmt, &before);
    bool is_c89 = printer->details->is_c89 && !stmt->is_directed;
    bool declares_apart = is_c89 && loop->as.loop.declares_counter;
    if (is_c89 && (declares_apart || before.count)) {
        StmtList items = {0};
        if (declares_apart)
            VECTOR_PUSH(printer->arena, &items,
                        build_declare(printer->arena, loop->as.loop.counter, NULL));
        for (int i = 0; i < before.count; i++)
            VECTOR_PUSH(printer->arena, &items, before.items[i]);
        Stmt *plain = stmt_copy(printer->arena, loop);
        plain->as.loop.declares_counter = false;
        plain->note = NULL;
        VECTOR_PUSH(printer->arena, &items, plain);
        print_stmt(printer, build_scope(printer->arena, items.items, items.count));
        return;
    }
    for (int i = 0; i < before.count; i++)
        print_stmt(printer, before.items[i]);
    print_counted(printer, loop, loop->as.loop.declares_counter);
}

/* Whether the statement can be written as an expression, with commas if need be. */
static bool is_expression(const Stmt *stmt)
{
    if (stmt->kind != STMT_BLOCK)
        return stmt->kind == STMT_ASSIGN || stmt->kind == STMT_EVALUATE;
    for (int i = 0; i < stmt->as.block.items.count; i++)
        if (!is_expression(stmt->as.block.items.items[i]))
            return false;
    return true;
}

static void print_clause(Printer *printer, const Stmt *stmt, bool *is_first)
{
    if (stmt->kind != STMT_BLOCK) {
        put(printer, *is_first ? "" : ", ");
        print_simple(printer, stmt);
        *is_first = false;
        return;
    }
    for (int i = 0; i < stmt->as.block.items.count; i++)
        print_clause(printer, stmt->as.block.items.items[i], is_first);
}

static void print_for_header(Printer *printer, const Stmt *start, const While *repeat)
{
    put(printer, "for (");
    if (start)
        print_clause(printer, start, &(bool){true});
    print_separator(printer, repeat->condition != NULL);
    if (repeat->condition)
        print_expr(printer, repeat->condition, BINDS_COMMA);
    print_separator(printer, repeat->next != NULL);
    if (repeat->next && is_expression(repeat->next)) {
        print_clause(printer, repeat->next, &(bool){true});
    } else if (repeat->next) { /* a continue has to reach it */
        put(printer, "__extension__(");
        int scope = print_open_brace(printer);
        print_items(printer, repeat->next);
        print_close_brace(printer, scope);
        put(printer, ")");
    }
    put(printer, ")");
}

static void print_test(Printer *printer, const Expr *condition)
{
    put(printer, "while (");
    print_expr(printer, condition, BINDS_CONDITIONAL);
    put(printer, ")");
}

void print_while(Printer *printer, const Stmt *stmt)
{
    const While *repeat = &stmt->as.repeat;
    const Stmt *start = repeat->start;
    bool starts_apart =
        start && (repeat->tests_last || (!is_expression(start) && (start->kind != STMT_DECLARE ||
                                                                   printer->details->is_c89)));
    int scope = namer_open(printer->namer);
    writer_line(&printer->writer);
    if (starts_apart) {
        print_open_brace(printer);
        print_items(printer, start);
        writer_line(&printer->writer);
    }
    if (repeat->tests_last) {
        put(printer, "do");
        print_body(printer, repeat->body, true);
        put(printer, " ");
        print_test(printer, repeat->condition);
        put(printer, ";");
    } else {
        if (!start && !repeat->next && repeat->condition)
            print_test(printer, repeat->condition);
        else
            print_for_header(printer, starts_apart ? NULL : start, repeat);
        print_body(printer, repeat->body, false);
    }
    if (starts_apart)
        print_close_brace(printer, scope);
    namer_close(printer->namer, scope);
}
