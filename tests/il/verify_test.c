/* The verifier names each kind of fault, and accepts what is sound. */
#include "il/build.h"
#include "il/verify.h"
#include "support/unit_support.h"

#define SCOPE(arena, ...)                                                                          \
    build_scope((arena), (const Stmt *[]){__VA_ARGS__},                                            \
                sizeof((const Stmt *[]){__VA_ARGS__}) / sizeof(const Stmt *))

/* The fault, or "sound". */
static const char *verdict(Arena *arena, const Stmt *body)
{
    const char *fault = verify_routine(&(Unit){.arena = arena}, &(Routine){.body = body});
    return fault ? fault : "sound";
}

static const Stmt *clear(Arena *arena, const Symbol *symbol)
{
    return build_assign(arena, build_variable(arena, symbol), build_integer(arena, 0));
}

static void checks_scopes(void **state)
{
    Arena *arena = *state;
    const Symbol *t = symbol_fresh(arena, "t", &type_int);
    const Stmt *declare = build_declare(arena, t, NULL), *use = clear(arena, t);
    const Stmt *both = SCOPE(arena, declare, use);
    assert_string_equal(verdict(arena, SCOPE(arena, both, both)), "sound");
    assert_contains(verdict(arena, SCOPE(arena, use, declare)), "'t' is used outside its scope");
    assert_contains(verdict(arena, SCOPE(arena, both, use)), "'t' is used outside its scope");
    assert_contains(verdict(arena, SCOPE(arena, declare, both)), "'t' is declared twice");
}

static void checks_jumps(void **state)
{
    Arena *arena = *state;
    Stmt *label = build_stmt(arena, STMT_LABEL), *jump = build_stmt(arena, STMT_JUMP);
    label->as.label.name = "done";
    jump->as.jump.kind = JUMP_GOTO;
    VECTOR_PUSH(arena, &jump->as.jump.labels, "done");
    assert_string_equal(verdict(arena, SCOPE(arena, jump, label)), "sound");
    assert_contains(verdict(arena, SCOPE(arena, jump)), "the label 'done' is missing");
    assert_contains(verdict(arena, SCOPE(arena, label, label)),
                    "the label 'done' is defined twice");

    Stmt *leave = build_stmt(arena, STMT_JUMP), *loop = build_stmt(arena, STMT_WHILE);
    leave->as.jump.kind = JUMP_BREAK;
    loop->as.repeat.body = leave;
    assert_string_equal(verdict(arena, SCOPE(arena, loop)), "sound");
    assert_contains(verdict(arena, SCOPE(arena, leave)), "a jump has no loop to leave");
}

static void checks_nodes(void **state)
{
    Arena *arena = *state;
    const Expr *one = build_integer(arena, 1);
    assert_contains(verdict(arena, SCOPE(arena, build_assign(arena, one, one))),
                    "a value is assigned to");
    assert_contains(verdict(arena, SCOPE(arena, build_if(arena, one, NULL, NULL))),
                    "a statement lacks a part");
    const Expr *lame = build_expr(arena, EXPR_CONDITIONAL, &type_int, &one, 1);
    assert_contains(verdict(arena, build_if(arena, lame, build_scope(arena, NULL, 0), NULL)),
                    "an expression has the wrong operands");
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(checks_scopes), ARENA_TEST(checks_jumps),
                                       ARENA_TEST(checks_nodes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
