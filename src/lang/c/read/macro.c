/* Which text stands for which expression where macros are involved, and opaque expressions. */
#include "lang/c/read/reader.h"

#include "base/wordlist.h"
#include "il/build.h"

#include <string.h>

static const char *operator_of(const Clang *clang, CXCursor cursor)
{
    return libclang_string(
        clang,
        cursor.kind == CXCursor_UnaryOperator
            ? clang->getUnaryOperatorKindSpelling(clang->getCursorUnaryOperatorKind(cursor))
            : clang->getBinaryOperatorKindSpelling(clang->getCursorBinaryOperatorKind(cursor)));
}

static bool matches_unary(const Clang *clang, CXCursor cursor, const char *gap, int index)
{
    bool is_postfix = clang->getCursorUnaryOperatorKind(cursor) <= CXUnaryOperator_PostDec;
    return g_str_equal(gap, index == is_postfix ? operator_of(clang, cursor) : "");
}

static bool matches_call(const char *gap, int index, int count)
{
    if (index == 0)
        return !*gap;
    return g_str_equal(gap, count == 1 ? "()" : index == 1 ? "(" : index == count ? ")" : ",");
}

static bool matches_complex(const ComplexCall *call, const char *gap, int index, int count)
{
    if (index != count - 1)
        return !*gap;
    const char *text = call->op == OP_NONE ? "" : operator_text(call->op);
    return g_str_has_prefix(gap, text) &&
           g_str_equal(gap + strlen(text), call->kind == COMPLEX_ASSIGN ? "=" : "");
}

static bool matches_any_call(const Clang *clang, CXCursor cursor, const char *gap, int index,
                             int count)
{
    ComplexCall complex = complex_call(clang, cursor);
    if (complex.kind == COMPLEX_OPERATOR || complex.kind == COMPLEX_ASSIGN)
        return matches_complex(&complex, gap, index, count);
    if (clang->getCursorReferenced(cursor).kind != CXCursor_CXXMethod)
        return matches_call(gap, index, count);
    return index == 0 ||
           (index < count ? *gap != 0 : g_str_has_suffix(gap, ")") || g_str_has_suffix(gap, "]"));
}

/* Whether `gap` is what stands before the child with this index, or after the last of them. */
static bool matches_gap(const Clang *clang, CXCursor cursor, const char *gap, int index, int count)
{
    switch (cursor.kind) {
    case CXCursor_ParenExpr:
        return g_str_equal(gap, index ? ")" : "(");
    case CXCursor_ArraySubscriptExpr:
        return strcmp(gap, ((const char *[]){"", "[", "]"}[index])) == 0;
    case CXCursor_ConditionalOperator:
        return strcmp(gap, ((const char *[]){"", "?", ":", ""}[index])) == 0;
    case CXCursor_UnaryOperator:
        return matches_unary(clang, cursor, gap, index);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return g_str_equal(gap, index == 1 ? operator_of(clang, cursor) : "");
    case CXCursor_MemberRefExpr:
        return index == 0 ? !*gap : *gap == '.' || g_str_has_prefix(gap, "->");
    case CXCursor_CallExpr:
        return matches_any_call(clang, cursor, gap, index, count);
    case CXCursor_InitListExpr:
        return wordlist_has(index == 0 ? "{" : index == count ? "} ,}" : ",", gap);
    case CXCursor_CStyleCastExpr:
        return index ? !*gap : *gap == '(' && g_str_has_suffix(gap, ")");
    default:
        return index ? g_str_equal(gap, ")") : g_str_has_suffix(gap, "(");
    }
}

bool read_tokens_match(Reader *reader, CXCursor cursor, Span span, const SpanList *children)
{
    int from = span.begin;
    for (int i = 0; i <= children->count && children->count; i++) {
        Span child =
            i < children->count ? children->items[i] : (Span){span.source, span.end, span.end};
        if (!span_contains(span, child) || child.begin < from ||
            (cursor.kind == CXCursor_CallExpr && reader->details->is_cpp && !reader->is_in_macro &&
             text_has_call(reader->text, from, child.begin)) ||
            !matches_gap(reader->clang, cursor, text_between(reader->text, from, child.begin), i,
                         children->count))
            return false;
        from = child.end;
    }
    /* A construction's text may hold a variable's name, or lack the type's. */
    return span.source && complex_call(reader->clang, cursor).kind != COMPLEX_CONSTRUCT;
}

Span read_written_span(const Reader *reader, CXCursor cursor)
{
    const Clang *clang = reader->clang;
    int begin = libclang_written_offset(clang, libclang_begin(clang, cursor));
    int end = libclang_written_offset(clang, libclang_end(clang, cursor));
    bool is_written = !reader->hides_tokens && !reader->frame && begin >= 0 && end > begin;
    /* Adjacent strings may come from different places. */
    if (cursor.kind == CXCursor_StringLiteral)
        is_written &= text_token_at(reader->text, begin) + 1 == text_token_at(reader->text, end);
    return is_written ? (Span){reader->unit->source, begin, end} : NOWHERE;
}

static Expr *macro_over(Reader *reader, const Expr *expansion, Span span)
{
    Expr *macro = build_expr(reader->arena, EXPR_MACRO, expansion->type, &expansion, 1);
    macro->as.macro.as_read = expansion;
    macro->span = span;
    macro->is_verbatim = true;
    return macro;
}

const Expr *read_name_for(Reader *reader, const char *name, const Expr *constant)
{
    const Source *text =
        source_new(reader->arena, reader->unit->source->path, name, (int)strlen(name));
    return macro_over(reader, constant, (Span){text, 0, text->size});
}

const Expr *read_named_constant(Reader *reader, CXCursor cursor, const Expr *expr)
{
    const Clang *clang = reader->clang;
    bool is_one_piece = expr->kind == EXPR_PAREN || expr->kind == EXPR_INTEGER ||
                        (expr->kind == EXPR_LITERAL && cursor.kind != CXCursor_StringLiteral);
    const Macro *macro =
        is_one_piece ? text_constant_at(reader->text, libclang_begin(clang, cursor)) : NULL;
    if (!macro || (expr->kind == EXPR_PAREN && read_mentions(reader, cursor).count))
        return expr;
    const Expr *named = read_name_for(reader, macro->name, expr);
    bindings_intend_macro(reader->details->bindings, named->span.source, macro->name, &macro->body);
    return named;
}

typedef struct {
    Reader *reader;
    bool has_other_use; /* of an argument, than as an expression */
    bool has_jump;
    GHashTable *declared;
    ExprList mentions;
} Survey;

static bool is_pasted(const Clang *clang, CXSourceLocation location)
{
    CXFile file = NULL;
    clang->getSpellingLocation(location, &file, NULL, NULL, NULL);
    return !file;
}

static enum CXChildVisitResult find_other_uses(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Survey *survey = data;
    const Clang *clang = survey->reader->clang;
    CXSourceLocation location = clang->getCursorLocation(cursor);
    bool is_name = cursor.kind == CXCursor_VarDecl || (cursor.kind == CXCursor_MemberRefExpr &&
                                                       libclang_operands(clang, cursor).count);
    if (is_name || cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_DeclRefExpr)
        survey->has_other_use |= is_pasted(clang, location);
    /* s.x with x an argument is harmless unless the argument is nothing but that name. */
    int offset = is_name ? libclang_written_offset(clang, location) : -1;
    if (offset >= 0) {
        const Text *text = survey->reader->text;
        Span before = text->tokens.items[MAX(text_token_at(text, offset) - 1, 0)];
        survey->has_other_use |= !wordlist_has(". ->", span_text(clang->arena, before));
    }
    return CXChildVisit_Recurse;
}

static void mention(Survey *survey, CXCursor reference)
{
    Reader *reader = survey->reader;
    const Clang *clang = reader->clang;
    CXCursor variable = clang->getCursorReferenced(reference);
    if ((variable.kind != CXCursor_VarDecl && variable.kind != CXCursor_ParmDecl) ||
        g_hash_table_contains(survey->declared, libclang_identity(clang, variable)))
        return;
    Expr *use = build_variable(reader->arena, read_symbol(reader, variable));
    use->span = read_written_span(reader, reference);
    use->is_verbatim = use->span.source != NULL;
    if (!use->is_verbatim)
        use->span = text_extent(reader->text, reference);
    VECTOR_PUSH(reader->arena, &survey->mentions, use);
}

static enum CXChildVisitResult find_mentions(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Survey *survey = data;
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl)
        g_hash_table_add(survey->declared,
                         (void *)libclang_identity(survey->reader->clang, cursor));
    if (cursor.kind == CXCursor_DeclRefExpr)
        mention(survey, cursor);
    survey->has_jump |= (cursor.kind >= CXCursor_GotoStmt && cursor.kind <= CXCursor_ReturnStmt) ||
                        cursor.kind == CXCursor_LabelStmt || cursor.kind == CXCursor_LambdaExpr;
    return CXChildVisit_Recurse;
}

static Survey survey_of(Reader *reader, CXCursor cursor, CXCursorVisitor visit)
{
    Survey survey = {.reader = reader, .declared = g_hash_table_new(NULL, NULL)};
    visit(cursor, cursor, &survey);
    reader->clang->visitChildren(cursor, visit, &survey);
    g_hash_table_unref(survey.declared);
    return survey;
}

static bool has_other_uses(Reader *reader, CXCursor cursor, Span span)
{
    return text_stringifies(reader->text, span) ||
           survey_of(reader, cursor, find_other_uses).has_other_use;
}

ExprList read_mentions(Reader *reader, CXCursor cursor)
{
    return survey_of(reader, cursor, find_mentions).mentions;
}

const Expr *read_opaque_expr(Reader *reader, CXCursor cursor, bool is_exact, const char *form)
{
    Survey survey = survey_of(reader, cursor, find_mentions);
    const Type *type = read_type(reader, reader->clang->getCursorType(cursor));
    Expr *opaque =
        build_expr(reader->arena, EXPR_OPAQUE, type, survey.mentions.items, survey.mentions.count);
    opaque->as.opaque.form = form;
    read_note_hidden(reader, cursor);
    opaque->span = text_extent(reader->text, cursor);
    opaque->is_verbatim = is_exact;
    reader->is_unprintable |= !is_exact || survey.has_jump;
    for (int i = 0; i < survey.mentions.count; i++)
        reader->is_unprintable |= !survey.mentions.items[i]->is_verbatim &&
                                  survey.mentions.items[i]->as.symbol->kind != SYMBOL_GLOBAL;
    if (is_exact && survey.mentions.count &&
        text_has_call(reader->text, opaque->span.begin, opaque->span.end))
        reader->is_unprintable |= has_other_uses(reader, cursor, opaque->span);
    return opaque;
}

const Expr *read_macro_call(Reader *reader, CXCursor cursor, Span span)
{
    bool was_unprintable = reader->is_unprintable, hid_tokens = reader->hides_tokens;
    reader->is_unprintable = false;
    reader->hides_tokens = has_other_uses(reader, cursor, span);
    reader->is_in_macro = true;
    const Expr *expansion = read_in_place(reader, cursor, false);
    reader->is_in_macro = false;
    bool is_printable = !reader->is_unprintable;
    reader->is_unprintable = was_unprintable;
    reader->hides_tokens = hid_tokens;
    if (!is_printable)
        return read_opaque_expr(reader, cursor, true, "a macro that whet cannot analyse");
    if (expansion->kind == EXPR_MACRO && expansion->span.source &&
        g_str_equal(expansion->span.source->text, span_text(reader->clang->arena, span)))
        expansion = expansion->operands.items[0];
    return macro_over(reader, expansion, span);
}
