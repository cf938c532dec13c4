/* Notes what the printer means by the names that it prints. */
#include "lang/fortran/print/printer.h"

void trace_open(FortranPrinter *printer, const Stmt *stmt)
{
    Trace *trace = printer->trace;
    if (!trace)
        return;
    printer->mark = trace->meanings.count;
    VECTOR_PUSH(trace->arena, &trace->meanings, (Meaning){printer->routine, stmt, {0}});
    lines_note(&printer->lines, arena_printf(printer->arena, TRACE_MARK "%d", printer->mark));
}

static void add_use(const FortranPrinter *printer, NameUse use, const char *name, gssize length)
{
    Trace *trace = printer->trace;
    use.key = arena_defer(trace->arena, g_ascii_strdown(name, length), g_free);
    VECTOR_PUSH(trace->arena, &trace->meanings.items[printer->mark].names, use);
}

static bool is_index_of(const Stmt *loop, const Symbol *symbol)
{
    return loop->kind == STMT_LOOP && loop->as.loop.mode == RUN_CONCURRENT &&
           loop->as.loop.counter == symbol;
}

/* The index of a DO CONCURRENT is that construct's own, whatever it was in the tree. */
void trace_symbol(const FortranPrinter *printer, const Symbol *symbol, const char *name)
{
    if (!printer->trace || is_index_of(printer->trace->meanings.items[printer->mark].stmt, symbol))
        return;
    for (const Around *around = printer->around; around; around = around->outer)
        if (is_index_of(around->loop, symbol))
            return;
    const SymbolList *repairs =
        &((const RoutineDetails *)printer->routine->details)->repairs->symbols;
    const bool is_declared =
        g_hash_table_contains(printer->names, symbol) && !symbol_list_has(repairs, symbol);
    add_use(printer, (NameUse){.symbol = symbol, .is_declared = is_declared}, name, -1);
}

void trace_intrinsic(const FortranPrinter *printer, const char *name, size_t length)
{
    if (printer->trace && printer->trace->meanings.count && length)
        add_use(printer, (NameUse){0}, name, (gssize)length);
}

static bool trace_variable(const Expr *expr, void *printer)
{
    /* The text of a defined operator does not name its routine. */
    if (expr->kind == EXPR_VARIABLE &&
        (expr->span.source || expr->as.symbol->kind != SYMBOL_ROUTINE))
        trace_symbol(printer, expr->as.symbol, expr->as.symbol->name);
    return true;
}

void trace_copied(const FortranPrinter *printer, const Expr *expr)
{
    if (printer->trace)
        expr_walk(expr, trace_variable, (void *)printer);
}
