/* Loops, the directives above them, and the jumps out of them. */
#include "lang/fortran/print/printer.h"

#include <string.h>

static bool is_reached(const Stmt *stmt, JumpKind kind, int depth)
{
    if (stmt->kind == STMT_JUMP)
        return depth > 0 && stmt->as.jump.kind == kind && stmt->as.jump.levels == depth;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        if (is_reached(stmt_child(stmt, i), kind, depth + stmt_is_loop(stmt)))
            return true;
    return false;
}

bool emit_is_left_from_inside(const Stmt *loop, JumpKind kind)
{
    return is_reached(loop, kind, -1);
}

static const char *loop_name(FortranPrinter *printer, const Stmt *loop)
{
    return emit_construct_name(printer, loop,
                               emit_is_left_from_inside(loop, JUMP_BREAK) ||
                                   emit_is_left_from_inside(loop, JUMP_CONTINUE));
}

/* What a WHILE does between iterations that Fortran's does not. */
static void emit_turn(FortranPrinter *printer, const Around *around)
{
    const While *repeat = &around->loop->as.repeat;
    if (around->loop->kind != STMT_WHILE)
        return;
    if (repeat->next)
        emit_stmt(printer, repeat->next);
    if (repeat->tests_last && repeat->condition)
        emit_line(printer, spell(printer, "if (.not. %s) exit %s",
                                 spell_expr(printer, repeat->condition, TIGHT_COMPARE),
                                 around->name ? around->name : ""));
}

const char *emit_leave(FortranPrinter *printer, const Jump *jump)
{
    const Around *around = printer->around;
    for (int i = 0; i < jump->levels && around; i++)
        around = around->outer;
    ASSERT(around);
    if (jump->kind == JUMP_CONTINUE)
        emit_turn(printer, around);
    const char *keyword =
        jump->kind == JUMP_BREAK ? spell(printer, "exit") : spell(printer, "cycle");
    if (around->name)
        return spell(printer, "%s %s", keyword, around->name);
    return jump->levels ? spell(printer, "go to %d", around->label) : keyword;
}

void emit_while(FortranPrinter *printer, const Stmt *stmt)
{
    const While *repeat = &stmt->as.repeat;
    if (repeat->start)
        emit_stmt(printer, repeat->start);
    Around around = {printer->around, stmt, loop_name(printer, stmt), 0};
    emit_opening(
        printer, around.name,
        repeat->condition && !repeat->tests_last
            ? spell(printer, "do while (%s)", spell_expr(printer, repeat->condition, TIGHT_ANY))
            : spell(printer, "do"));
    printer->around = &around;
    emit_body(printer, repeat->body);
    printer->lines.indent += printer->step;
    emit_turn(printer, &around);
    printer->lines.indent -= printer->step;
    printer->around = around.outer;
    emit_end(printer, around.name, "do");
}

static const char *loop_control(FortranPrinter *printer, const Loop *loop, const char *separator)
{
    Arena *arena = printer->arena;
    int64_t step = 0;
    bool is_literal = expr_constant(loop->step, &step);
    bool rises = loop->compare == OP_LESS || (loop->compare == OP_NOT_EQUAL && step > 0);
    bool falls = loop->compare == OP_GREATER || (loop->compare == OP_NOT_EQUAL && step < 0);
    const char *text =
        spell(printer, "%s = %s%s%s", spell_symbol(printer, loop->counter),
              spell_expr(printer, loop->first, TIGHT_ANY), separator,
              spell_expr(printer, build_offset(arena, loop->limit, falls - rises), TIGHT_ANY));
    if (is_literal && step == 1 && loop->step->kind == EXPR_INTEGER)
        return text;
    return spell(printer, "%s%s%s", text, separator, spell_expr(printer, loop->step, TIGHT_ANY));
}

/* gfortran computes a repeated call once, in a block of its own, and crashes where that comes
 * between a directive and its loop. So such a bound is computed ahead. */
static const Expr *directed_bound(FortranPrinter *printer, const Expr *bound, const char *name)
{
    if (!g_regex_match_simple("(\\b\\w+(\\((?:[^()]++|(?2))*\\))).*\\1",
                              spell_expr(printer, bound, TIGHT_ANY), G_REGEX_RAW | G_REGEX_DOTALL,
                              0))
        return bound;
    Arena *arena = printer->arena;
    const Symbol *symbol = symbol_fresh(arena, name, bound->type);
    emit_stmt(printer, build_declare(arena, symbol, bound));
    return build_variable(arena, symbol);
}

static Loop directed_loop(FortranPrinter *printer, Loop loop)
{
    loop.first = directed_bound(printer, loop.first, "first");
    loop.limit = directed_bound(printer, loop.limit, "limit");
    loop.step = directed_bound(printer, loop.step, "step");
    return loop;
}

static void add_name(FortranPrinter *printer, StringList *names, const char *name)
{
    for (int i = 0; i < names->count; i++)
        if (g_ascii_strcasecmp(names->items[i], name) == 0)
            return;
    VECTOR_PUSH(printer->arena, names, name);
}

typedef struct {
    FortranPrinter *printer;
    StringList names;
} Privates;

static bool add_counter(const Stmt *stmt, void *context)
{
    Privates *privates = context;
    if (stmt->kind == STMT_LOOP && !stmt->as.loop.declares_counter &&
        !stmt->as.loop.counter->is_generated)
        add_name(privates->printer, &privates->names,
                 spell_symbol(privates->printer, stmt->as.loop.counter));
    return true;
}

/* `introduced` is how many variables had been declared before the body. */
static const char *private_clause(FortranPrinter *printer, const Loop *loop, int introduced)
{
    Privates privates = {.printer = printer};
    add_name(printer, &privates.names, spell_symbol(printer, loop->counter));
    for (int i = 0; i < loop->privates.count; i++)
        add_name(printer, &privates.names, spell_symbol(printer, loop->privates.items[i]));
    stmt_walk(loop->body, add_counter, &privates);
    for (int i = introduced; i < printer->introduced.count; i++)
        add_name(printer, &privates.names, printer->introduced.items[i]);
    GString *list = arena_string(printer->arena);
    for (int i = 1; i < privates.names.count; i++)
        g_string_append_printf(list, "%s%s", i > 1 ? ", " : "", privates.names.items[i]);
    return list->len ? spell(printer, " private(%s)", list->str) : "";
}

static const char *reduction_sign(const FortranPrinter *printer, Operator op)
{
    static const char *const signs[] = {
        [OP_LESS] = "min",     [OP_GREATER] = "max", [OP_AND] = ".and.",    [OP_OR] = ".or.",
        [OP_BIT_AND] = "iand", [OP_BIT_OR] = "ior",  [OP_BIT_XOR] = "ieor", [OP_MULTIPLY] = "*"};
    const char *sign = op < G_N_ELEMENTS(signs) && signs[op] ? signs[op] : "+";
    trace_intrinsic(printer, sign, strlen(sign));
    return printer->lines.is_upper_case
               ? arena_defer(printer->arena, g_ascii_strup(sign, -1), g_free)
               : sign;
}

static void emit_openmp(FortranPrinter *printer, const Loop *loop, int introduced)
{
    bool has_threads = loop->mode == RUN_THREADS;
    const char *text =
        spell(printer, "%s%s", has_threads ? spell(printer, "parallel do") : spell(printer, "simd"),
              private_clause(printer, loop, introduced));
    if (!has_threads && loop->lanes)
        text = spell(printer, "%s simdlen(%d)", text, loop->lanes);
    for (int i = 0; i < loop->reductions.count; i++)
        text = spell(printer, "%s reduction(%s:%s)", text,
                     reduction_sign(printer, loop->reductions.items[i].op),
                     spell_symbol(printer, loop->reductions.items[i].symbol));
    if (has_threads && loop->ordered)
        text = spell(printer, "%s ordered(%d) schedule(static, 1)", text, loop->ordered);
    if (has_threads && loop->is_unbalanced)
        text = spell(printer, "%s schedule(dynamic)", text);
    if (has_threads && loop->worth)
        text = spell(printer, "%s if(%s)", text, spell_expr(printer, loop->worth, TIGHT_ANY));
    lines_directive(&printer->lines, "!$omp", text);
}

/* The body is printed first, since the directive names what it declares. */
static GString *body_text(FortranPrinter *printer, const Around *around, bool is_concurrent)
{
    GString *out = printer->lines.out, *text = printer->lines.out = arena_string(printer->arena);
    bool was_pure = printer->is_pure;
    const Stmt *body = around->loop->as.loop.body;
    printer->around = around;
    printer->is_pure |= is_concurrent;
    const Stmt *only = stmt_unwrap(body);
    bool is_nested =
        only->is_directed || (only->kind == STMT_LOOP && only->as.loop.mode == RUN_CONCURRENT);
    if ((is_concurrent || (around->loop->is_directed && printer->needs_block)) && !is_nested) {
        printer->lines.indent += printer->step;
        emit_in_block(printer, body);
        emit_pending_label(printer);
        printer->lines.indent -= printer->step;
    } else {
        emit_body(printer, body);
    }
    printer->is_pure = was_pure;
    printer->around = around->outer;
    printer->lines.out = out;
    return text;
}

void emit_loop(FortranPrinter *printer, const Stmt *stmt)
{
    const Loop *loop = &stmt->as.loop;
    const Settings *settings = &printer->details->scanned->settings;
    int scope = namer_open(printer->namer);
    bool is_concurrent =
        loop->mode == RUN_CONCURRENT && settings->has_block && !loop->reductions.count;
    bool has_ivdep = loop->mode == RUN_SIMD && printer->unit->simd_hint == SIMD_GCC &&
                     !stmt_has_private_memory(stmt);
    bool has_directive =
        (loop->mode == RUN_SIMD || loop->mode == RUN_THREADS) && !printer->is_pure && !has_ivdep;
    if (has_directive || has_ivdep || loop->unroll_hint || loop->stays_scalar)
        emit_pending_label(printer);
    if (loop->declares_counter && (!is_concurrent || loop->counter->is_generated))
        emit_declare(printer, loop->counter, false);
    else if (loop->declares_counter)
        g_hash_table_remove(printer->names, loop->counter);
    const Loop bounds = has_directive ? directed_loop(printer, *loop) : *loop;
    const char *label = printer->label,
               *control = loop_control(printer, &bounds, is_concurrent ? ":" : ", ");
    int introduced = printer->introduced.count;
    Around around = {printer->around, stmt, loop_name(printer, stmt), 0};
    printer->label = NULL;
    const GString *body = body_text(printer, &around, is_concurrent);
    printer->label = label;
    if (loop->stays_scalar)
        lines_directive(&printer->lines, "!GCC$", spell(printer, "novector"));
    if (has_ivdep)
        lines_directive(&printer->lines, "!GCC$", spell(printer, "ivdep"));
    if (has_directive)
        emit_openmp(printer, loop, introduced);
    else if (loop->unroll_hint && !is_concurrent)
        lines_directive(&printer->lines, "!GCC$", spell(printer, "unroll %d", loop->unroll_hint));
    emit_opening(printer, around.name,
                 is_concurrent ? spell(printer, "do concurrent (%s)", control)
                               : spell(printer, "do %s", control));
    lines_break(&printer->lines);
    g_string_append(printer->lines.out, body->str);
    emit_end(printer, around.name, "do");
    namer_close(printer->namer, scope);
}
