/* How each variable is used anywhere in the user's code. A use that is not known to be a plain read
 * or write counts as letting the address escape. */
#include "lang/c/clang/uses.h"

#include "lang/c/clang/complex.h"

#include <string.h>

typedef enum { USE_READ, USE_WRITE, USE_ESCAPE } Use;

typedef struct {
    const Clang *clang;
    bool is_cpp;
    int depth;
    /* Inside a lambda or a try block: the variables that it has declared. What it does with others
     * happens at another time, or is cut short, so they count as escaped. */
    GHashTable *own;
    GHashTable *callees;
    CursorList pending; /* instances of templates that have yet to be scanned */
    Uses uses;
} Scan;

static void scan(Scan *state, CXCursor cursor, Use use);

static void record(Scan *state, CXCursor declaration, Use use)
{
    if (declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_ParmDecl)
        return;
    void *identity = (void *)libclang_identity(state->clang, declaration);

    if (state->own && !g_hash_table_contains(state->own, identity))
        g_hash_table_add(state->uses.exposed, identity);
    if (use != USE_READ)
        g_hash_table_add(state->uses.written, identity);
    if (use == USE_ESCAPE)
        g_hash_table_add(state->uses.exposed, identity);
}

/* libclang reports a parameter that is written as an array with that type, not as a pointer. */
static bool is_array_object(const Clang *clang, CXCursor cursor)
{
    if (!libclang_is_array(libclang_canonical_type(clang, cursor)))
        return false;
    cursor = libclang_written(clang, cursor);
    return cursor.kind != CXCursor_DeclRefExpr ||
           clang->getCursorReferenced(cursor).kind != CXCursor_ParmDecl;
}

/* What an implicit conversion does with its operand. */
static Use converted(const Scan *state, CXCursor conversion, CXCursor operand)
{
    const Clang *clang = state->clang;
    CXType type = libclang_canonical_type(clang, conversion);
    bool binds = state->is_cpp && (clang->isConstQualifiedType(type) || type.kind == CXType_Record);
    bool is_implicit = !clang->equalCursors(libclang_written(clang, conversion), conversion);
    return binds || !is_implicit || is_array_object(clang, operand) ? USE_ESCAPE : USE_READ;
}

/* The base of a subscript or of a member: part of an object is used as the whole expression is. */
static void scan_base(Scan *state, CXCursor base, Use use)
{
    const Clang *clang = state->clang;
    CXCursor written = libclang_written(clang, base);
    bool is_object = is_array_object(clang, written) ||
                     libclang_canonical_type(clang, written).kind == CXType_Record;
    scan(state, written, is_object ? use : USE_READ);
}

static Use unary_use(const Scan *state, CXCursor cursor, Use use)
{
    enum CXUnaryOperatorKind op = state->clang->getCursorUnaryOperatorKind(cursor);
    if (op == CXUnaryOperator_AddrOf)
        return USE_ESCAPE;
    if (op >= CXUnaryOperator_PostInc && op <= CXUnaryOperator_PreDec)
        return state->is_cpp && op >= CXUnaryOperator_PreInc ? MAX(use, USE_WRITE) : USE_WRITE;
    return op >= CXUnaryOperator_Real ? use : USE_READ;
}

static Use binary_use(const Scan *state, CXCursor cursor, int index, Use use)
{
    enum CXBinaryOperatorKind op = state->clang->getCursorBinaryOperatorKind(cursor);
    if (op == CXBinaryOperator_Comma)
        return index == 1 ? use : USE_READ;
    if (op >= CXBinaryOperator_Assign && index == 0)
        return state->is_cpp ? MAX(use, USE_WRITE) : USE_WRITE;
    return op <= CXBinaryOperator_PtrMemI ? USE_ESCAPE : USE_READ;
}

static Use child_use(const Scan *state, CXCursor parent, CXCursor child, int index, Use use)
{
    const Clang *clang = state->clang;
    switch (parent.kind) {
    case CXCursor_ParenExpr:
    case CXCursor_ConditionalOperator:
    case CXCursor_GenericSelectionExpr:
        return use;
    case CXCursor_UnexposedExpr:
        return converted(state, parent, child);
    case CXCursor_UnaryOperator:
        return unary_use(state, parent, use);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return binary_use(state, parent, index, use);
    case CXCursor_UnaryExpr:
        return USE_READ;
    case CXCursor_CStyleCastExpr:
        return state->is_cpp && libclang_canonical_type(clang, parent).kind != CXType_Void
                   ? USE_ESCAPE
                   : USE_READ;
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl:
    case CXCursor_TypedefDecl: /* an extent, or an initializer */
        return libclang_canonical_type(clang, parent).kind == CXType_Pointer ||
                       libclang_is_array(libclang_canonical_type(clang, parent))
                   ? USE_READ
                   : USE_ESCAPE;
    case CXCursor_GCCAsmStmt:
    case CXCursor_ReturnStmt:
        return USE_ESCAPE;
    case CXCursor_CXXForRangeStmt:
        return index == 1 ? USE_ESCAPE : USE_READ;
    default:
        return clang->isStatement(parent.kind) ? USE_READ : USE_ESCAPE;
    }
}

static void note_declaration(Scan *state, CXCursor cursor)
{
    g_hash_table_add(state->uses.names, (void *)libclang_name(state->clang, cursor));
    if (state->own)
        g_hash_table_add(state->own, (void *)libclang_identity(state->clang, cursor));
}

static void note_callee(Scan *state, CXCursor callee)
{
    const Clang *clang = state->clang;
    if (!clang->isDeclaration(callee.kind) ||
        !g_hash_table_add(state->callees, (void *)libclang_identity(clang, callee)))
        return;
    if (callee.kind == CXCursor_CXXMethod)
        VECTOR_PUSH(clang->arena, &state->uses.methods, callee);
    CXCursor definition = clang->getCursorDefinition(callee);
    if (clang->Cursor_isNull(definition) || libclang_is_system(clang, definition) ||
        clang->Cursor_isNull(clang->getSpecializedCursorTemplate(definition)))
        return;
    VECTOR_PUSH(clang->arena, &state->pending, definition);
    int offset =
        libclang_expansion_offset(clang, libclang_begin(clang, libclang_body(clang, definition)));
    if (offset < 0)
        return;
    CursorList *instances = g_hash_table_lookup(state->uses.instances, GINT_TO_POINTER(offset));
    if (!instances) {
        instances = ARENA_NEW(clang->arena, CursorList);
        g_hash_table_insert(state->uses.instances, GINT_TO_POINTER(offset), instances);
    }
    VECTOR_PUSH(clang->arena, instances, definition);
}

/* std::min and std::max take references, but only read through them. */
static bool only_reads_arguments(const Scan *state, CXCursor call, Use use)
{
    const Clang *clang = state->clang;
    if (call.kind != CXCursor_CallExpr || use != USE_READ ||
        clang->Cursor_getNumArguments(call) != 2)
        return false;
    const char *name = libclang_name(clang, call);
    return (g_str_equal(name, "min") || g_str_equal(name, "max")) &&
           libclang_is_standard(clang, clang->getCursorReferenced(call));
}

/* Arithmetic on std::complex takes references too, and keeps none. */
static bool scan_complex(Scan *state, CXCursor cursor, Use use)
{
    const Clang *clang = state->clang;
    ComplexCall call = complex_call(clang, cursor);
    if (call.kind == COMPLEX_NONE)
        call = complex_call(clang, libclang_written(clang, cursor));
    for (int i = 0; i < call.operands.count && call.kind != COMPLEX_NONE; i++)
        scan(state, libclang_written(clang, call.operands.items[i]),
             i == 0 && call.kind == COMPLEX_ASSIGN ? MAX(use, USE_WRITE) : USE_READ);
    return call.kind != COMPLEX_NONE;
}

static void scan_children(Scan *state, CXCursor cursor, Use use)
{
    const Clang *clang = state->clang;
    if (state->is_cpp && scan_complex(state, cursor, use))
        return;
    bool selects = cursor.kind == CXCursor_ArraySubscriptExpr ||
                   (cursor.kind == CXCursor_MemberRefExpr &&
                    clang->getCursorReferenced(cursor).kind == CXCursor_FieldDecl);
    bool only_reads = only_reads_arguments(state, cursor, use);
    CursorList children = libclang_children(clang, cursor);
    for (int i = 0; i < children.count; i++) {
        if (selects)
            scan_base(state, children.items[i], use);
        else if (only_reads)
            scan(state, libclang_written(clang, children.items[i]), USE_READ);
        else
            scan(state, children.items[i], child_use(state, cursor, children.items[i], i, use));
    }
}

static bool is_cast(CXCursor cursor)
{
    return cursor.kind == CXCursor_CStyleCastExpr ||
           cursor.kind == CXCursor_CXXReinterpretCastExpr ||
           cursor.kind == CXCursor_CXXStaticCastExpr;
}

/* The type of the numbers behind a pointer or in an array; invalid for bytes and all else. */
static CXType numbers_behind(const Clang *clang, CXCursor cursor)
{
    CXType type = libclang_canonical_type(clang, cursor);
    const bool is_address = type.kind == CXType_Pointer || libclang_is_array(type);
    if (type.kind == CXType_Pointer)
        type = clang->getPointeeType(type);
    while (libclang_is_array(type))
        type = clang->getArrayElementType(type);
    if (!is_address || type.kind < CXType_Bool || type.kind > CXType_LongDouble ||
        clang->Type_getSizeOf(type) == 1)
        type.kind = CXType_Invalid;
    return type;
}

/* Whether a pointer to numbers is cast to one that strict aliasing would keep apart from it. */
static bool casts_across_types(const Clang *clang, CXCursor cast)
{
    const CXType to = numbers_behind(clang, cast);
    while (to.kind != CXType_Invalid) {
        const CursorList inner = libclang_operands(clang, cast);
        if (!inner.count)
            break;
        cast = libclang_written(clang, inner.items[inner.count - 1]);
        const CXType from = numbers_behind(clang, cast);
        if (from.kind != CXType_Invalid)
            return (from.kind >= CXType_Float) != (to.kind >= CXType_Float) ||
                   clang->Type_getSizeOf(from) != clang->Type_getSizeOf(to);
        if (!is_cast(cast) && cast.kind != CXCursor_ParenExpr)
            break;
    }
    return false;
}

/* may_alias makes it legal. Casts and pointers into unions are not, but old code relies on them. */
static bool mixes_types(const Clang *clang, CXCursor cursor, Use use)
{
    if (is_cast(cursor))
        return casts_across_types(clang, cursor);
    if (cursor.kind == CXCursor_MemberRefExpr && use == USE_ESCAPE) {
        const CXCursor field = clang->getCursorReferenced(cursor);
        return field.kind == CXCursor_FieldDecl &&
               clang->getCursorSemanticParent(field).kind == CXCursor_UnionDecl;
    }
    if (!clang->isAttribute(cursor.kind))
        return false;
    const CXSourceLocation begin = libclang_begin(clang, cursor);
    StringList words = libclang_words(clang, clang->getRange(begin, begin));
    if (words.count && strstr(words.items[0], "gnu"))
        words = libclang_words(clang, clang->getCursorExtent(cursor));
    for (int i = 0; i < words.count; i++)
        if (strstr(words.items[i], "may_alias"))
            return true;
    return false;
}

static void scan(Scan *state, CXCursor cursor, Use use)
{
    const Clang *clang = state->clang;
    if (state->uses.is_too_deep)
        return;
    if (state->depth == C_DEEPEST_NESTING) {
        state->uses.is_too_deep = true;
        state->uses.too_deep = cursor;
        return;
    }
    state->uses.mixes_types |= mixes_types(clang, cursor, use);
    if (cursor.kind == CXCursor_DeclRefExpr)
        record(state, clang->getCursorReferenced(cursor), use);
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl)
        note_declaration(state, cursor);
    GHashTable *own = state->own;
    if (cursor.kind == CXCursor_CallExpr && state->is_cpp)
        note_callee(state, clang->getCursorReferenced(cursor));
    if (cursor.kind == CXCursor_LambdaExpr || cursor.kind == CXCursor_CXXTryStmt)
        state->own = arena_pointer_table(clang->arena);
    state->depth++;
    scan_children(state, cursor, use);
    state->depth--;
    state->own = own;
}

Uses uses_scan(const Clang *clang, const CursorList *top, bool is_cpp)
{
    Scan state = {.clang = clang, .is_cpp = is_cpp};
    state.uses.written = arena_pointer_table(clang->arena);
    state.uses.exposed = arena_pointer_table(clang->arena);
    state.uses.names = arena_string_table(clang->arena);
    state.uses.instances = arena_pointer_table(clang->arena);
    state.callees = arena_pointer_table(clang->arena);
    for (int i = 0; i < top->count; i++)
        if (clang->isDeclaration(top->items[i].kind) && !libclang_is_system(clang, top->items[i]))
            scan(&state, top->items[i], USE_ESCAPE);
    for (int i = 0; i < state.pending.count; i++)
        scan(&state, state.pending.items[i], USE_ESCAPE);
    return state.uses;
}
