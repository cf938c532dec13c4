/* What MATLAB allows in the body of a parfor. It classifies each variable by all its uses there: a
 * sliced one must always have the same subscripts, and a reduction may not be read. Nothing may
 * reach the workspace by name, as `clear` and `exist(name, 'var')` do. So new code there may
 * mention no variable at all. Octave has no such rules. */
#include "lang/matlab/parfor.h"

#include "lang/matlab/forms.h"

static bool find_variable(const Expr *expr, void *is_found)
{
    *(bool *)is_found |= (expr->kind == EXPR_VARIABLE && expr->as.symbol->kind != SYMBOL_ROUTINE) ||
                         (expr->kind == EXPR_LITERAL && g_str_equal(expr->as.text, "'var'"));
    return true;
}

static bool adds_variable(const Stmt *replacement)
{
    if (replacement->kind != STMT_GUARD || replacement->as.guard.probe ||
        replacement->as.guard.buffers.count > 0)
        return true;
    const Guard *guard = &replacement->as.guard;
    bool is_found = false;
    for (int i = 0; i < guard->conditions.count; i++)
        expr_walk(guard->conditions.items[i], find_variable, &is_found);
    stmt_walk_exprs(guard->fast, find_variable, &is_found);
    return is_found;
}

const Refusal *matlab_check_parfor(const Site *site, const Stmt *replacement, const Guard *needs)
{
    (void)needs;
    if (((const MatlabFile *)site->unit->details)->is_octave)
        return NULL;
    for (int i = 0; i < site->path.count - 1; i++) {
        const Stmt *around = site->path.items[i];
        if (around->kind == STMT_LOOP && around->as.loop.mode == RUN_CONCURRENT &&
            adds_variable(replacement))
            return refusal_new(
                site->unit->arena, site->stmt->span, "parfor",
                "MATLAB might not accept the new code in the parfor on line %d; move "
                "its body into a function",
                span_line(around->span));
    }
    return NULL;
}
