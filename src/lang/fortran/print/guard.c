/* Guards. With everything that one may have, it comes out as
 *
 *     ok = CONDITIONS THAT CANNOT FAIL
 *     if (ok) ok = THE NEXT CONDITION
 *     if (ok) then; PROBE; end if
 *     status = 1
 *     if (ok) allocate(pack(...), stat=status)
 *     if (status == 0) then; FAST; else; FALLBACK; end if
 *     if (allocated(pack)) deallocate(pack)
 */
#include "lang/fortran/print/printer.h"

#include "effects/speculation.h"
#include "lang/guards.h"

/* Joins a condition to the last test, or makes it the next if it needs those before it to hold:
 * Fortran may evaluate both sides of .AND. */
static void add_test(const FortranPrinter *printer, ExprList *tests, const Expr *condition)
{
    Arena *arena = printer->arena;
    if (condition->kind == EXPR_BINARY && condition->as.op == OP_AND) {
        add_test(printer, tests, condition->operands.items[0]);
        add_test(printer, tests, condition->operands.items[1]);
    } else if (tests->count && can_speculate(printer->unit, condition)) {
        tests->items[tests->count - 1] =
            build_and(arena, tests->items[tests->count - 1], condition);
    } else {
        VECTOR_PUSH(arena, tests, condition);
    }
}

static ExprList tests_of(const FortranPrinter *printer, const Guard *guard)
{
    ExprList tests = {0};
    for (int i = 0; i < guard->conditions.count; i++)
        add_test(printer, &tests, guard->conditions.items[i]);
    return tests;
}

static const Expr *emit_flag(FortranPrinter *printer, const Symbol *symbol, const ExprList *tests)
{
    Arena *arena = printer->arena;
    const Expr *flag = build_variable(arena, symbol);
    emit_stmt(printer, build_declare(arena, symbol,
                                     tests->count ? tests->items[0] : build_boolean(arena, true)));
    for (int i = 1; i < tests->count; i++)
        emit_stmt(printer, build_if(arena, flag, build_assign(arena, flag, tests->items[i]), NULL));
    return flag;
}

/* Returns the guard that is left. */
static Guard emit_long_tests(FortranPrinter *printer, const Guard *guard)
{
    if (!emit_allows_volatile(printer) || !guard_is_long(guard))
        return *guard;
    const Symbol *flag = guard_new_flag(printer->arena);
    const ExprList tests = tests_of(printer, guard);
    emit_flag(printer, flag, &tests);
    return guard_behind_flag(printer->arena, guard, flag);
}

/* Returns the one condition that is left to test, or NULL. */
static const Expr *emit_tests(FortranPrinter *printer, const Guard *guard)
{
    Arena *arena = printer->arena;
    const Guard rest = emit_long_tests(printer, guard);
    const ExprList tests = tests_of(printer, &rest);
    if (!guard->flag && tests.count <= 1)
        return tests.count ? tests.items[0] : NULL;
    const Expr *flag = emit_flag(
        printer, guard->flag ? guard->flag : symbol_fresh(arena, "ok", &type_boolean), &tests);
    if (guard->probe)
        emit_stmt(printer, build_if(arena, flag, guard->probe, NULL));
    return flag;
}

static const Expr *emit_allocation(FortranPrinter *printer, const SymbolList *buffers,
                                   const Expr *condition)
{
    Arena *arena = printer->arena;
    const Symbol *status = symbol_fresh(arena, "status", &type_int);
    GString *shapes = arena_string(arena);
    emit_stmt(printer, build_declare(arena, status, condition ? build_integer(arena, 1) : NULL));
    for (int i = 0; i < buffers->count; i++) {
        emit_declare(printer, buffers->items[i], true);
        g_string_append_printf(shapes, "%s, ", emit_shape(printer, buffers->items[i]));
    }
    const char *test =
        condition ? spell(printer, "if (%s) ", spell_expr(printer, condition, TIGHT_ANY)) : "";
    emit_line(printer, spell(printer, "%sallocate(%sstat=%s)", test, shapes->str,
                             spell_symbol(printer, status)));
    return build_binary(arena, OP_EQUAL, build_variable(arena, status), build_integer(arena, 0));
}

static void emit_choice(FortranPrinter *printer, const Guard *guard, const Expr *condition)
{
    if (guard->buffers.count)
        condition = emit_allocation(printer, &guard->buffers, condition);
    emit_line(printer,
              spell(printer, "if (%s) then",
                    spell_expr(printer, condition ? condition : build_boolean(printer->arena, true),
                               TIGHT_ANY)));
    emit_body(printer, guard->fast);
    emit_line(printer, spell(printer, "else"));
    emit_body(printer, guard->fallback);
    emit_end(printer, NULL, "if");
}

/* The guard ends a function of whet's, and its fallback is a return. */
static void emit_returning(FortranPrinter *printer, const Guard *guard, const Expr *condition)
{
    Arena *arena = printer->arena;
    if (condition)
        emit_stmt(printer,
                  build_if(arena, build_unary(arena, OP_NOT, condition), guard->fallback, NULL));
    if (guard->buffers.count) {
        const Expr *const *sides = emit_allocation(printer, &guard->buffers, NULL)->operands.items;
        emit_stmt(printer, build_if(arena, build_binary(arena, OP_NOT_EQUAL, sides[0], sides[1]),
                                    guard->fallback, NULL));
    }
    emit_stmt(printer, guard->fast);
}

void emit_guard(FortranPrinter *printer, const Stmt *stmt)
{
    const Guard *guard = &stmt->as.guard;
    int scope = namer_open(printer->namer);
    const Expr *condition = emit_tests(printer, guard);
    if (guard->fallback->kind == STMT_JUMP && !guard->fallback->span.source)
        emit_returning(printer, guard, condition);
    else
        emit_choice(printer, guard, condition);
    for (int i = 0; i < guard->buffers.count; i++) {
        const char *name = spell_symbol(printer, guard->buffers.items[i]);
        emit_line(printer, spell(printer, "if (allocated(%s)) deallocate(%s)", name, name));
    }
    namer_close(printer->namer, scope);
}
