/* An assertion in a loop is code that reads its condition, as it is in a build that drops it. It
 * stays in its iteration, under the same tests, so a run that fails one still fails. */
#include "lang/c/read/reader.h"

#include "il/assertion.h"
#include "il/build.h"

typedef struct {
    const Clang *clang;
    CXCursor condition;
} Finding;

/* The C libraries write `if (c) ; else __assert_fail(...)` or `c ? (void)0 : __assert_fail(...)`.
 */
static enum CXChildVisitResult find_condition(CXCursor cursor, CXCursor parent,
                                              CXClientData context)
{
    Finding *finding = context;
    const Clang *clang = finding->clang;
    if (cursor.kind != CXCursor_CallExpr ||
        !g_str_has_prefix(libclang_name(clang, cursor), "__assert") ||
        !libclang_is_system(clang, clang->getCursorReferenced(cursor)) ||
        (parent.kind != CXCursor_IfStmt && parent.kind != CXCursor_ConditionalOperator))
        return CXChildVisit_Recurse;
    finding->condition = libclang_written(clang, libclang_children(clang, parent).items[0]);
    if (finding->condition.kind == CXCursor_CXXStaticCastExpr)
        finding->condition = libclang_operands(clang, finding->condition).items[0];
    return CXChildVisit_Break;
}

Stmt *read_assertion(Reader *reader, const Part *part)
{
    const Clang *clang = reader->clang;
    const Text *text = reader->text;
    const int first = text_token_at(text, part->span.begin),
              last = text_token_at(text, part->span.end) - 1;
    const int call = text_call_at(text, part->span.begin);
    if (reader->loops == 0 || reader->details->is_literal || call == text->calls.count ||
        !text_token_is(text, last, ";") || last <= first ||
        !g_str_equal(span_text(clang->arena, text->tokens.items[first]), "assert") ||
        text->calls.items[call].begin != part->span.begin ||
        text->calls.items[call].end != text->tokens.items[last - 1].end)
        return NULL;
    Finding finding = {clang, clang->getNullCursor()};
    if (!clang->visitChildren(part->cursor, find_condition, &finding))
        return NULL;
    const bool was_unprintable = reader->is_unprintable;
    const Expr *condition = read_in_place(reader, finding.condition, false);
    if (reader->is_unprintable || !invariant_is_pure(condition)) {
        reader->is_unprintable = was_unprintable;
        return NULL;
    }
    Expr *test = build_expr(reader->arena, EXPR_OPAQUE, &type_void, &condition, 1);
    test->span = text->calls.items[call];
    test->is_verbatim = true;
    test->as.opaque.form = FORM_ASSERTION;
    test->as.opaque.is_pure = true;
    return read_effect(reader, test, part->span);
}
