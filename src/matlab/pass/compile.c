/* Runs a loop as compiled C, with the functions that it calls.
 *
 * The MEX function computes each value by the engine's operations in the engine's order, on copies.
 * It assigns to the workspace only after the last iteration, so wherever it meets something that it
 * cannot do as the engine would, the plain loop can still run from the start. That also runs where
 * the function has not been built. compile/compile.h says how the C is made. */
#include "matlab/compile/compile.h"
#include "matlab/rewrite/names.h"

enum { SPECULATE };

/* What `exist` says of a MEX file. */
enum { EXISTS_AS_MEX = 3 };

static const char *describe_loop(const Stmt *loop)
{
    if (loop->kind == STMT_LOOP)
        return loop->as.loop.counter->name;
    return loop->kind == STMT_ASSIGN ? "the call" : "the loop";
}

/* A variable of the routine hides no function from the compiled code. */
static const Refusal *check_names(Checks *checks, const Compiled *compiled)
{
    Arena *arena = checks->arena;
    const Workspace *workspace = checks->site->routine->details;
    ExprList calls = {0};
    VECTOR_PUSH(arena, &calls, code_call(arena, "exist", (ExprList){0}));
    for (int i = 0; i < compiled->builtins.count; i++)
        if (!g_hash_table_contains(workspace->variables, compiled->builtins.items[i]))
            VECTOR_PUSH(arena, &calls,
                        code_call(arena, compiled->builtins.items[i], (ExprList){0}));
    for (int i = 0; checks->known.is_open && i < compiled->functions.count; i++)
        checks_add(
            checks,
            build_unary(arena, OP_NOT,
                        checks_exists(checks, &(Symbol){.name = compiled->functions.items[i]})));
    checks_settle(checks);
    Stmt *relied_on = build_stmt(arena, STMT_EVALUATE);
    relied_on->as.evaluate = code_row(arena, FORM_CELL, calls);
    return names_check(checks, relied_on);
}

static const Stmt *after_run(Arena *arena, const Compiled *compiled)
{
    Stmt *leave = build_stmt(arena, STMT_JUMP);
    leave->as.jump.kind = JUMP_RETURN;
    Stmt *rest =
        compiled->may_return
            ? build_if(arena,
                       code_call(arena, compiled->name, EXPRS(code_quote(arena, "returned"))),
                       leave, NULL)
            : build_sequence(arena, NULL, 0);
    rest->note = "It has assigned the variables. After editing the code below, remove this test.";
    return rest;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Arena *arena = site->unit->arena;
    if (context->keeps_language)
        return pass_refuse(site, site->stmt->span, "no-compile",
                           "--no-compile is given, or the engine is MATLAB");
    const Compiled compiled = compile_site(site, args->values[SPECULATE].integers[0]);
    /* The plain loop raises every error but one in printing. */
    const Refusal *refusal = compiled.prints ? checks_catcher(site) : compiled.refusal;
    if (refusal)
        return (Verdict){.refusal = refusal};
    Checks checks = checks_new(site);
    refusal = check_names(&checks, &compiled);
    if (refusal)
        return (Verdict){.refusal = refusal};
    const Expr *found = code_call(
        arena, "exist", EXPRS(code_quote(arena, compiled.name), code_quote(arena, "file")));
    checks_add(&checks, build_binary(arena, OP_EQUAL, found, build_integer(arena, EXISTS_AS_MEX)));
    checks_add(&checks, code_call(arena, compiled.name, (ExprList){0}));
    checks_settle(&checks);
    return pass_accept(site, checks_guarded(&checks, after_run(arena, &compiled)),
                       "compiled %s into %s.c", describe_loop(site->stmt), compiled.name);
}

const Pass pass_compile = {
    .name = "compile",
    .summary = "run a loop of MATLAB as a C MEX function, with the functions that it calls",
    .reach = REACH_OUTERMOST,
    .parameters =
        {
            [SPECULATE] = {"speculate", ARGUMENT_SWITCH, "true",
                           .help = "compile what looks like a real scalar as one; if it is not, "
                                   "the plain loop runs"},
        },
    .before = "for k = 2:n\n    y(k) = a * y(k - 1) + x(k);\nend",
    .after = "if exist('whet_f_7', 'file') == 3 && whet_f_7()\nelse\n    for k = 2:n\n    ...",
    .takes_arrays_that_grow = true,
    .takes_any_loop = true,
    .propose = propose,
};
