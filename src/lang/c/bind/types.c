/* Checks that each new expression and variable in the output has the type that the tree gives it.
 */
#include "lang/c/bind/checker.h"

#include <stdlib.h>

/* The tree does not tell apart the types that arithmetic promotes to int. */
static bool integers_agree(const Clang *clang, const Type *wanted, CXType found, bool is_exact)
{
    const int size = (int)clang->Type_getSizeOf(found);
    if (!is_exact && wanted->size <= type_int.size && size <= type_int.size &&
        (wanted->size < type_int.size || size < type_int.size || wanted->kind == TYPE_BOOLEAN))
        return true;
    return (wanted->size == size || wanted->kind == TYPE_BOOLEAN) &&
           (found.kind == CXType_Enum || wanted->kind == TYPE_BOOLEAN ||
            wanted->is_unsigned == libclang_is_unsigned(clang, found));
}

static bool is_integral(TypeKind kind)
{
    return kind == TYPE_BOOLEAN || kind == TYPE_INTEGER;
}

static bool agree(const Clang *clang, const Type *wanted, CXType found, bool is_exact)
{
    found = clang->getCanonicalType(found);
    if (libclang_is_reference(found))
        found = clang->getNonReferenceType(found);
    if (wanted->kind == TYPE_POINTER || wanted->kind == TYPE_ARRAY) {
        if (found.kind != CXType_Pointer && !libclang_is_array(found))
            return true; /* a container or an iterator, which the tree presents as these */
        found = found.kind == CXType_Pointer ? clang->getPointeeType(found)
                                             : clang->getArrayElementType(found);
        while (libclang_is_array(found))
            found = clang->getArrayElementType(found);
        const Type *element = wanted->element;
        while (element && element->kind == TYPE_ARRAY)
            element = element->element;
        /* A container's address stands for that of what is in it. */
        return !element || (found.kind == CXType_Record && !libclang_is_complex(clang, found)) ||
               agree(clang, element, found, true);
    }
    const TypeKind kind =
        libclang_is_complex(clang, found) ? TYPE_COMPLEX : libclang_type_kind(found);
    if (kind == TYPE_UNKNOWN || !wanted->size || !type_is_arithmetic(wanted))
        return true;
    if (is_integral(wanted->kind))
        return is_integral(kind) && integers_agree(clang, wanted, found, is_exact);
    return kind == wanted->kind && clang->Type_getSizeOf(found) == wanted->size;
}

static int by_begin(const void *a, const void *b)
{
    return ((const TypedNode *)a)->begin - ((const TypedNode *)b)->begin;
}

static bool is_true(const Checker *checker, const TypedNode *node)
{
    int64_t value = 0;
    return libclang_integer_value(checker->clang, node->cursor, &value) && value;
}

static bool fits(const Checker *checker, const Mark *mark, const TypedNode *node)
{
    const Clang *clang = checker->clang;
    if (mark->kind == MARK_INSTANCE_TEST)
        return is_true(checker, node);
    const bool is_bit_field = node->cursor.kind == CXCursor_MemberRefExpr &&
                              clang->Cursor_isBitField(clang->getCursorReferenced(node->cursor));
    return is_bit_field || agree(clang, mark->type, clang->getCursorType(node->cursor),
                                 mark->kind == MARK_DECLARATION);
}

static const char *describe(const Checker *checker, const Type *type)
{
    if (type->element)
        return arena_printf(checker->arena, "the address of %s", describe(checker, type->element));
    const char *kind = type->kind == TYPE_REAL      ? "real"
                       : type->kind == TYPE_COMPLEX ? "complex number"
                       : type->is_unsigned          ? "unsigned integer"
                                                    : "integer";
    return arena_printf(checker->arena, "a%s %d-byte %s", type->size == sizeof(double) ? "n" : "",
                        type->size, kind);
}

/* Where the type is named: a declaration's is the last marked text before its name. */
static int type_name_of(const Checker *checker, const Mark *mark)
{
    if (mark->kind != MARK_DECLARATION)
        return mark->begin;
    int ink = mark->begin - 1;
    while (ink > 0 && !checker->mark_at[ink])
        ink--;
    return ink;
}

/* Macros and implicit calls give several nodes one text, and one of them must fit. `first` is the
 * first node that begins where the mark does. */
static void check_mark(Checker *checker, const Mark *mark, int first)
{
    const Clang *clang = checker->clang;
    const int end = mark->kind == MARK_DECLARATION ? mark->begin : mark->end;
    const TypedNode *misfit = NULL;
    for (int i = first; i < checker->nodes.count; i++) {
        const TypedNode *node = &checker->nodes.items[i];
        if (checker->ink_at[node->begin] != mark->begin)
            break;
        if (checker->ink_at[node->end] != end || !checker_is_for(mark, node->instance))
            continue;
        if (fits(checker, mark, node))
            return;
        misfit = node;
    }
    if (misfit && mark->kind == MARK_INSTANCE_TEST)
        checker_fail(checker, mark->begin, MISMATCH_NAME,
                     "in the template, '%s' would not pick the instance that was rewritten",
                     checker_text(checker, mark));
    else if (misfit && !check_repair_name(checker, type_name_of(checker, mark)))
        checker_fail(checker, mark->begin, MISMATCH_TYPE,
                     "in the new code '%s' would have the type '%s', and not be %s",
                     checker_text(checker, mark),
                     libclang_string(clang, clang->getTypeSpelling(
                                                libclang_canonical_type(clang, misfit->cursor))),
                     describe(checker, mark->type));
}

void check_types(Checker *checker)
{
    TypedNodes *nodes = &checker->nodes;
    if (nodes->count > 1)
        qsort(nodes->items, (size_t)nodes->count, sizeof(TypedNode), by_begin);
    int *after_first = ARENA_ARRAY(checker->arena, int, checker->output->size + 1); /* by ink */
    for (int i = nodes->count; i > 0; i--)
        after_first[checker->ink_at[nodes->items[i - 1].begin]] = i;
    for (int i = 0; i < checker->marks.count; i++) {
        const Mark *mark = &checker->marks.items[i];
        if ((mark->type || mark->kind == MARK_INSTANCE_TEST) && after_first[mark->begin])
            check_mark(checker, mark, after_first[mark->begin] - 1);
    }
}
