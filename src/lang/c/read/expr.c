/* Clang's expressions as the IL's. */
#include "lang/c/read/reader.h"

#include "il/build.h"
#include "lang/c/read/record/record.h"

#include <string.h>

/* A node whose operands have been read. */
typedef struct {
    CXCursor cursor;
    ExprList operands;
    const Type *type;
} Node;

static Expr *make(Reader *reader, const Node *node, ExprKind kind)
{
    return build_expr(reader->arena, kind, node->type, node->operands.items, node->operands.count);
}

/* An operand's type if it is the same, since that one knows the user's spelling. */
static const Type *inherited_type(Reader *reader, const Node *node, int from)
{
    const Type *type = read_decayed(reader, node->type);
    for (int i = from; i < node->operands.count; i++) {
        const Expr *operand = node->operands.items[i];
        const Type *own = read_decayed(reader, operand->type);
        bool is_literal = operand->kind == EXPR_LITERAL || operand->kind == EXPR_INTEGER;
        if (type_equal(own, type) && !own->is_volatile && !own->is_restrict && !is_literal)
            return type_mutable(reader->arena, own);
    }
    return type;
}

static const char *first_token(Reader *reader, CXCursor cursor)
{
    const Clang *clang = reader->clang;
    CXSourceLocation begin = libclang_begin(clang, cursor);
    StringList words = libclang_words(clang, clang->getRange(begin, begin));
    return words.count ? words.items[0] : NULL;
}

static Expr *read_literal(Reader *reader, const Node *node)
{
    const Clang *clang = reader->clang;
    int64_t value = 0;
    if ((node->type->kind == TYPE_INTEGER || node->type->kind == TYPE_BOOLEAN) &&
        libclang_integer_value(clang, node->cursor, &value) &&
        (value >= 0 || !node->type->is_unsigned)) {
        Expr *integer = build_integer(reader->arena, value);
        integer->type = node->type;
        return integer;
    }
    const char *text = node->cursor.kind == CXCursor_StringLiteral
                           ? libclang_name(clang, node->cursor)
                           : first_token(reader, node->cursor);
    if (!text)
        return NULL;
    Expr *literal = build_expr(reader->arena, EXPR_LITERAL, node->type, NULL, 0);
    literal->as.text = arena_strdup(reader->arena, text);
    return literal;
}

static Expr *read_name(Reader *reader, const Node *node)
{
    CXCursor declaration = reader->clang->getCursorReferenced(node->cursor);
    switch (declaration.kind) {
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl:
    case CXCursor_EnumConstantDecl:
    case CXCursor_FunctionDecl:
    case CXCursor_NonTypeTemplateParameter:
        break;
    default:
        return NULL;
    }
    const Symbol *symbol = read_symbol(reader, declaration);
    /* The routine must be able to name what an inlined body does. */
    enum CX_CXXAccessSpecifier access = reader->clang->getCXXAccessSpecifier(declaration);
    if (reader->frame &&
        (g_hash_table_contains(reader->current.locals, symbol->name) || access == CX_CXXPrivate ||
         access == CX_CXXProtected || declaration.kind == CXCursor_NonTypeTemplateParameter))
        return NULL;
    return build_variable(reader->arena, symbol);
}

static bool is_address(const Type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
}

static const Type *pointee(Reader *reader, const Type *type)
{
    return read_decayed(reader, type)->element;
}

Expr *read_element_of(Reader *reader, const Expr *base, const Expr *subscript)
{
    const Expr *row = expr_strip(base);
    if (!is_address(base->type))
        return NULL;
    Node element = {.type = pointee(reader, base->type)};
    if (row->kind == EXPR_ELEMENT && row->type->kind == TYPE_ARRAY)
        element.operands = (ExprList){row->operands.items, row->operands.count, 0};
    else
        VECTOR_PUSH(reader->arena, &element.operands, base);
    VECTOR_PUSH(reader->arena, &element.operands, subscript);
    return make(reader, &element, EXPR_ELEMENT);
}

static Expr *read_element(Reader *reader, const Node *node)
{
    bool is_swapped = !is_address(node->operands.items[0]->type);
    return read_element_of(reader, node->operands.items[is_swapped],
                           node->operands.items[!is_swapped]);
}

Expr *read_member_of(Reader *reader, const Expr *object, const char *name, const Type *type)
{
    if (object->kind == EXPR_UNARY && object->as.op == OP_ADDRESS && !object->is_verbatim)
        object = object->operands.items[0];
    Expr *member = build_expr(reader->arena, EXPR_MEMBER, type, &object, 1);
    member->as.member.name = arena_strdup(reader->arena, name);
    member->as.member.through_pointer = is_address(object->type);
    return member;
}

static const Expr *self_of(const Reader *reader)
{
    return reader->frame ? reader->frame->self : reader->current.self;
}

/* Whether an inlined body names a member that the routine itself may not. */
static bool is_hidden(const Reader *reader, CXCursor field)
{
    const Clang *clang = reader->clang;
    return reader->frame && reader->details->is_cpp &&
           clang->getCXXAccessSpecifier(field) != CX_CXXPublic &&
           libclang_identity(clang, clang->getCursorSemanticParent(field)) !=
               libclang_identity(clang, clang->getCursorSemanticParent(reader->current.cursor));
}

/* The members of an unnamed union look like their neighbours, yet overlap. */
static bool is_in_unnamed_union(const Clang *clang, CXCursor field)
{
    CXCursor record = clang->getCursorSemanticParent(field);
    return clang->Cursor_isAnonymousRecordDecl(record) &&
           (record.kind == CXCursor_UnionDecl || is_in_unnamed_union(clang, record));
}

static Expr *read_member(Reader *reader, const Node *node)
{
    const Clang *clang = reader->clang;
    CXCursor field = clang->getCursorReferenced(node->cursor);
    const Expr *object = node->operands.count ? node->operands.items[0] : self_of(reader);
    /* Base::x may be another member than x. */
    bool is_qualified = libclang_children(clang, node->cursor).count > node->operands.count;
    if (field.kind != CXCursor_FieldDecl || !object || is_qualified ||
        is_in_unnamed_union(clang, field))
        return NULL;
    const Type *declared = read_declared_type(reader, field);
    bool is_same =
        type_equal(declared, node->type) && declared->is_volatile == node->type->is_volatile;
    Expr *member = read_member_of(reader, object, libclang_name(clang, field),
                                  is_same ? declared : node->type);
    bindings_intend(reader->details->bindings, clang, member->as.member.name, field);
    member->as.member.is_bit_field = clang->Cursor_isBitField(field);
    /* Arithmetic promotes a narrow bit-field to int, even an unsigned one. */
    if (member->as.member.is_bit_field && member->type->kind == TYPE_INTEGER &&
        !member->type->is_volatile && clang->getFieldDeclBitWidth(field) < type_int.size * CHAR_BIT)
        member->type = &type_int;
    member->as.member.is_indirect = libclang_is_reference(libclang_canonical_type(clang, field));
    if (is_hidden(reader, field))
        g_hash_table_add(reader->hidden, (void *)member->as.member.name);
    return member;
}

static Expr *read_unary(Reader *reader, const Node *node)
{
    static const Operator operators[CXUnaryOperator_Coawait + 1] = {
        [CXUnaryOperator_PostInc] = OP_POST_INCREMENT,
        [CXUnaryOperator_PostDec] = OP_POST_DECREMENT,
        [CXUnaryOperator_PreInc] = OP_PRE_INCREMENT,
        [CXUnaryOperator_PreDec] = OP_PRE_DECREMENT,
        [CXUnaryOperator_AddrOf] = OP_ADDRESS,
        [CXUnaryOperator_Deref] = OP_DEREFERENCE,
        [CXUnaryOperator_Plus] = OP_PLUS,
        [CXUnaryOperator_Minus] = OP_NEGATE,
        [CXUnaryOperator_Not] = OP_BIT_NOT,
        [CXUnaryOperator_LNot] = OP_NOT};
    Operator op = operators[reader->clang->getCursorUnaryOperatorKind(node->cursor)];
    const Expr *operand = node->operands.items[0];
    if (op == OP_NONE || (op == OP_DEREFERENCE && !is_address(operand->type)))
        return NULL;
    /* *this in a method that is read in place. */
    if (op == OP_DEREFERENCE && reader->frame && operand == reader->frame->self &&
        operand->kind == EXPR_UNARY && operand->as.op == OP_ADDRESS)
        return read_standing_for(reader, operand->operands.items[0]);
    Expr *unary = build_unary(reader->arena, op, operand);
    if (op == OP_DEREFERENCE)
        unary->type = pointee(reader, operand->type);
    else if (op != OP_NOT && op != OP_ADDRESS)
        unary->type = inherited_type(reader, node, 0);
    return unary;
}

static Operator binary_operator(enum CXBinaryOperatorKind kind)
{
    static const Operator operators[CXBinaryOperator_Comma + 1] = {
        [CXBinaryOperator_Mul] = OP_MULTIPLY,    [CXBinaryOperator_MulAssign] = OP_MULTIPLY,
        [CXBinaryOperator_Div] = OP_DIVIDE,      [CXBinaryOperator_DivAssign] = OP_DIVIDE,
        [CXBinaryOperator_Rem] = OP_REMAINDER,   [CXBinaryOperator_RemAssign] = OP_REMAINDER,
        [CXBinaryOperator_Add] = OP_ADD,         [CXBinaryOperator_AddAssign] = OP_ADD,
        [CXBinaryOperator_Sub] = OP_SUBTRACT,    [CXBinaryOperator_SubAssign] = OP_SUBTRACT,
        [CXBinaryOperator_Shl] = OP_SHIFT_LEFT,  [CXBinaryOperator_ShlAssign] = OP_SHIFT_LEFT,
        [CXBinaryOperator_Shr] = OP_SHIFT_RIGHT, [CXBinaryOperator_ShrAssign] = OP_SHIFT_RIGHT,
        [CXBinaryOperator_And] = OP_BIT_AND,     [CXBinaryOperator_AndAssign] = OP_BIT_AND,
        [CXBinaryOperator_Xor] = OP_BIT_XOR,     [CXBinaryOperator_XorAssign] = OP_BIT_XOR,
        [CXBinaryOperator_Or] = OP_BIT_OR,       [CXBinaryOperator_OrAssign] = OP_BIT_OR,
        [CXBinaryOperator_LT] = OP_LESS,         [CXBinaryOperator_LE] = OP_LESS_EQUAL,
        [CXBinaryOperator_GT] = OP_GREATER,      [CXBinaryOperator_GE] = OP_GREATER_EQUAL,
        [CXBinaryOperator_EQ] = OP_EQUAL,        [CXBinaryOperator_NE] = OP_NOT_EQUAL,
        [CXBinaryOperator_LAnd] = OP_AND,        [CXBinaryOperator_LOr] = OP_OR,
        [CXBinaryOperator_Comma] = OP_COMMA};
    return operators[kind];
}

static Expr *read_binary(Reader *reader, const Node *node)
{
    enum CXBinaryOperatorKind kind = reader->clang->getCursorBinaryOperatorKind(node->cursor);
    bool assigns = kind >= CXBinaryOperator_Assign && kind <= CXBinaryOperator_OrAssign;
    Operator op = binary_operator(kind);
    if (op == OP_NONE && !assigns)
        return NULL;
    Expr *binary = make(reader, node, assigns ? EXPR_ASSIGN : EXPR_BINARY);
    binary->as.op = op;
    bool is_test = operator_compares(op) || op == OP_AND || op == OP_OR;
    binary->type = is_test && node->type->kind != TYPE_UNKNOWN ? &type_boolean
                                                               : inherited_type(reader, node, 0);
    return binary;
}

/* Keeps the macro in a cast such as (REAL)n. */
static const Type *cast_type(Reader *reader, const Node *node)
{
    const Text *text = reader->text;
    Span span = text_extent(text, node->cursor);
    int first = text_token_at(text, span.begin);
    if (reader->frame || !span.source || !type_is_arithmetic(node->type) ||
        !text_token_is(text, first, "(") || !text_token_is(text, first + 2, ")"))
        return node->type;
    Type *type = arena_copy(reader->arena, node->type, sizeof(Type));
    type->spelling = span_text(reader->arena, text->tokens.items[first + 1]);
    if (!g_hash_table_contains(text->macros, type->spelling))
        bindings_intend(
            reader->details->bindings, reader->clang, type->spelling,
            reader->clang->getTypeDeclaration(reader->clang->getCursorType(node->cursor)));
    return type;
}

static Expr *read_cast(Reader *reader, const Node *node)
{
    const Type *from = node->operands.items[0]->type;
    bool converts_value = type_is_scalar(node->type) && (type_is_scalar(from) || is_address(from));
    if (!read_type_is_printable(node->type) || (!converts_value && node->type->kind != TYPE_VOID))
        return NULL;
    Expr *cast = make(reader, node, EXPR_CONVERT);
    cast->type = cast_type(reader, node);
    return cast;
}

static Expr *read_typed(Reader *reader, const Node *node, ExprKind kind, const Type *type)
{
    Expr *expr = make(reader, node, kind);
    expr->type = type;
    return expr;
}

/* In a template, an operator on a dependent type may be any function. */
static bool is_dependent(const Reader *reader, const Node *node)
{
    for (int i = 0; i < node->operands.count; i++)
        if (reader->details->is_cpp && node->operands.items[i]->type->kind == TYPE_UNKNOWN)
            return node->cursor.kind != CXCursor_CallExpr;
    return false;
}

/* NULL if the node has to stay opaque. */
static Expr *read_node(Reader *reader, const Node *node)
{
    if (is_dependent(reader, node))
        return NULL;
    if (node->operands.count == 0 && node->cursor.kind != CXCursor_MemberRefExpr &&
        node->cursor.kind != CXCursor_CallExpr)
        return node->cursor.kind == CXCursor_DeclRefExpr ? read_name(reader, node)
                                                         : read_literal(reader, node);
    switch (node->cursor.kind) {
    case CXCursor_ParenExpr:
        return read_typed(reader, node, EXPR_PAREN, node->operands.items[0]->type);
    case CXCursor_ArraySubscriptExpr:
        return read_element(reader, node);
    case CXCursor_MemberRefExpr:
        return read_member(reader, node);
    case CXCursor_UnaryOperator:
        return read_unary(reader, node);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return read_binary(reader, node);
    case CXCursor_ConditionalOperator:
        return read_typed(reader, node, EXPR_CONDITIONAL, inherited_type(reader, node, 1));
    case CXCursor_CallExpr:
        return read_call(reader, node->cursor, &node->operands, read_decayed(reader, node->type));
    default:
        return read_cast(reader, node);
    }
}

/* The operands of a kind of node that the IL has. False for any other kind. */
static bool find_operands(const Reader *reader, CXCursor cursor, CursorList *operands)
{
    const Clang *clang = reader->clang;
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_StringLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_CXXThisExpr:
    case CXCursor_DeclRefExpr:
        return true;
    case CXCursor_ParenExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
    case CXCursor_ConditionalOperator:
        *operands = libclang_operands(clang, cursor);
        return true;
    case CXCursor_CallExpr:
        return read_call_operands(reader, cursor, operands);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
        *operands = libclang_operands(clang, cursor);
        return operands->count == 1;
    default:
        return false;
    }
}

/* sizeof is a name for a number, as a macro is: its value holds for this build only. Where its text
 * names the routine's variables it is opaque, so that it is not moved from them. Nothing takes the
 * place of an array, whose size may therefore still bound a loop. */
static const Expr *read_size(Reader *reader, CXCursor cursor, bool is_exact)
{
    const Clang *clang = reader->clang;
    int64_t value = 0;
    if (!libclang_integer_value(clang, cursor, &value))
        return read_opaque_expr(reader, cursor, is_exact, "sizeof");
    const ExprList mentions = reader->frame ? (ExprList){0} : read_mentions(reader, cursor);
    bool names_own = false, names_only_arrays = true;
    for (int i = 0; i < mentions.count; i++) {
        const Symbol *symbol = mentions.items[i]->as.symbol;
        names_own |= symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER;
        names_only_arrays &= symbol->kind == SYMBOL_LOCAL && symbol->type->kind == TYPE_ARRAY;
    }
    if (names_own && (is_exact || reader->is_in_macro)) {
        Expr *opaque = (Expr *)read_opaque_expr(reader, cursor, is_exact, "a sizeof");
        opaque->as.opaque.is_pure = names_only_arrays;
        return opaque;
    }
    Expr *size = build_integer(reader->arena, value);
    size->type = read_type(reader, clang->getCursorType(cursor));
    size->span = text_extent(reader->text, cursor);
    if (!is_exact)
        return size;
    Expr *name = build_expr(reader->arena, EXPR_MACRO, size->type, (const Expr *[]){size}, 1);
    name->as.macro.as_read = size;
    name->span = size->span;
    name->is_verbatim = true;
    return name;
}

/* { a, b }: pure, if each item is an expression with its own text. */
static const Expr *read_list(Reader *reader, CXCursor cursor, bool is_exact)
{
    const Clang *clang = reader->clang;
    Span span = text_extent(reader->text, cursor);
    CursorList items = libclang_operands(clang, cursor);
    SpanList spans = {0};
    for (int i = 0; i < items.count; i++)
        VECTOR_PUSH(clang->arena, &spans, text_extent(reader->text, items.items[i]));
    if (!is_exact || reader->details->is_cpp || !read_tokens_match(reader, cursor, span, &spans))
        return read_opaque_expr(reader, cursor, is_exact, "an initializer list");
    Node node = {.type = read_type(reader, clang->getCursorType(cursor))};
    for (int i = 0; i < items.count; i++) {
        const Expr *item = read_expr(reader, items.items[i], true);
        VECTOR_PUSH(clang->arena, &node.operands, item);
    }
    Expr *list = make(reader, &node, EXPR_OPAQUE);
    list->as.opaque.form = "an initializer list";
    list->as.opaque.is_pure = true;
    list->span = span;
    list->is_verbatim = true;
    return list;
}

static const char *form_of(const Reader *reader, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_StmtExpr:
        return "a statement expression";
    case CXCursor_CompoundLiteralExpr:
        return "a compound literal";
    case CXCursor_MemberRefExpr:
        return "a member of an unnamed union, of a named base class or of a template parameter";
    case CXCursor_CXXThrowExpr:
        return "a throw, which leaves the loop at once";
    case CXCursor_CXXNewExpr:
    case CXCursor_CXXDeleteExpr:
        return "new or delete";
    case CXCursor_LambdaExpr:
        return "a lambda";
    case CXCursor_CallExpr:
        return read_call_form(reader, cursor);
    default:
        return "an expression that whet does not analyse";
    }
}

/* A loose node has text of its own if that lies whole in one of the macro's arguments. */
static void find_written_text(Reader *reader, const Node *node, Expr *expr)
{
    Span span = read_written_span(reader, node->cursor);
    SpanList spans = {0};
    for (int i = 0; i < node->operands.count && span.source; i++) {
        if (!node->operands.items[i]->is_verbatim)
            return;
        VECTOR_PUSH(reader->clang->arena, &spans, node->operands.items[i]->span);
    }
    if (span.source && read_tokens_match(reader, node->cursor, span, &spans)) {
        expr->span = span;
        expr->is_verbatim = true;
    }
}

/* A macro may use its own name, which would be expanded again if it were printed. */
static bool would_expand(const Reader *reader, const Expr *expr)
{
    const char *name = expr->kind == EXPR_VARIABLE ? expr->as.symbol->name
                       : expr->kind == EXPR_MEMBER ? expr->as.member.name
                                                   : "";
    const Macro *macro = g_hash_table_lookup(reader->text->macros, name);
    return macro && (macro->takes_arguments || macro->body.count != 1 ||
                     !g_str_equal(macro->body.items[0], name));
}

/* Its name alone would leave out the template's arguments. */
static bool names_instance(const Clang *clang, CXCursor cursor)
{
    CXCursor function = clang->getCursorReferenced(cursor);
    return cursor.kind == CXCursor_DeclRefExpr &&
           !clang->Cursor_isNull(clang->getSpecializedCursorTemplate(function)) &&
           !libclang_is_standard(clang, function);
}

static bool stands_as_written(Reader *reader, CXCursor cursor, Span span,
                              const CursorList *operands)
{
    SpanList spans = {0};
    for (int i = 0; i < operands->count; i++)
        VECTOR_PUSH(reader->clang->arena, &spans, text_extent(reader->text, operands->items[i]));
    bool ends_in_name = operands->count == 0 || cursor.kind == CXCursor_MemberRefExpr;
    int name_from = spans.count ? spans.items[0].end : span.begin;
    return read_tokens_match(reader, cursor, span, &spans) &&
           !(ends_in_name && text_has_call(reader->text, name_from, span.end));
}

/* A name that stands for an expression: `this`, an inlined parameter, a reference. Else NULL. */
static const Expr *read_stand_in(Reader *reader, CXCursor cursor, bool is_exact)
{
    const Clang *clang = reader->clang;
    if (cursor.kind == CXCursor_CXXThisExpr)
        return self_of(reader);
    if (cursor.kind != CXCursor_DeclRefExpr)
        return NULL;
    CXCursor declaration = clang->getCursorReferenced(cursor);
    if (!clang->isDeclaration(declaration.kind) ||
        declaration.kind == CXCursor_NonTypeTemplateParameter) {
        int64_t value = 0; /* in an instance, a template's parameter is a named number */
        return libclang_integer_value(clang, cursor, &value) ? read_size(reader, cursor, is_exact)
                                                             : NULL;
    }
    const void *identity = libclang_identity(clang, declaration);
    if (reader->frame)
        return g_hash_table_lookup(reader->frame->arguments, identity);
    const Symbol *symbol = g_hash_table_lookup(reader->symbols, identity);
    if (symbol && g_hash_table_contains(reader->iterators, symbol))
        g_hash_table_add(reader->varying, (void *)symbol);
    if (!symbol || !g_hash_table_contains(reader->aliases, symbol))
        return NULL;
    return read_alias_use(reader, symbol, text_extent(reader->text, cursor), is_exact);
}

/* Whether the operand is evaluated only after another, or not at all. */
static bool is_sequenced(const Clang *clang, CXCursor parent, int index)
{
    const enum CXBinaryOperatorKind op = clang->getCursorBinaryOperatorKind(parent);
    return index > 0 &&
           (parent.kind == CXCursor_ConditionalOperator || op == CXBinaryOperator_LAnd ||
            op == CXBinaryOperator_LOr || op == CXBinaryOperator_Comma);
}

static const Expr *read_written(Reader *reader, CXCursor cursor, bool is_exact)
{
    const Clang *clang = reader->clang;
    if (cursor.kind == CXCursor_UnaryExpr)
        return read_size(reader, cursor, is_exact);
    if (cursor.kind == CXCursor_InitListExpr)
        return read_list(reader, cursor, is_exact);
    const Expr *pointee = read_iterator_use(reader, cursor, is_exact);
    if (pointee)
        return pointee;
    CursorList operands = {0};
    if (!find_operands(reader, cursor, &operands))
        return read_opaque_expr(reader, cursor, is_exact, form_of(reader, cursor));
    Span span = text_extent(reader->text, cursor);
    /* The text {re, im} means a complex number only where it stands. */
    is_exact &= !text_token_is(reader->text, text_token_at(reader->text, span.begin), "{");
    if (is_exact && !stands_as_written(reader, cursor, span, &operands))
        return read_macro_call(reader, cursor, span);

    const Expr *stand_in = read_stand_in(reader, cursor, is_exact);
    if (stand_in)
        return stand_in;
    Node node = {.cursor = cursor, .type = read_type(reader, clang->getCursorType(cursor))};
    const int lowered = reader->lowered;
    for (int i = 0; i < operands.count; i++) {
        const Expr *operand = is_sequenced(clang, cursor, i)
                                  ? read_in_place(reader, operands.items[i], is_exact)
                                  : read_expr(reader, operands.items[i], is_exact);
        VECTOR_PUSH(clang->arena, &node.operands, operand);
    }
    is_exact &= lowered == reader->lowered;
    Expr *expr = read_node(reader, &node);
    if (!expr)
        return read_opaque_expr(reader, cursor, is_exact, form_of(reader, cursor));
    expr->span = span;
    expr->is_verbatim = is_exact;
    if (is_exact && expr->kind == EXPR_MACRO)
        g_hash_table_insert(reader->details->inlined, GINT_TO_POINTER(span.end),
                            GINT_TO_POINTER(span.begin));
    if (is_exact)
        return expr;
    if (lowered == reader->lowered)
        find_written_text(reader, &node, expr);
    if (expr->is_verbatim)
        return expr;
    reader->is_unprintable |= would_expand(reader, expr) || names_instance(clang, cursor);
    return expr->kind == EXPR_MACRO ? expr->operands.items[0]
                                    : read_named_constant(reader, cursor, expr);
}

const Expr *read_expr(Reader *reader, CXCursor cursor, bool is_exact)
{
    cursor = read_under_copies(reader, cursor);
    if (!read_operates_on_records(reader, cursor))
        return read_written(reader, cursor, is_exact);
    if (reader->lowering)
        return read_record_operand(reader, cursor, is_exact);
    const bool was_unprintable = reader->is_unprintable;
    const Expr *expr = read_written(reader, cursor, is_exact);
    const Expr *value = invariant_is_pure(expr) && expr_strip(expr)->kind != EXPR_CALL
                            ? NULL
                            : read_record_value(reader, cursor, is_exact);
    if (value)
        reader->is_unprintable = was_unprintable;
    return value ? value : expr;
}

const Expr *read_in_place(Reader *reader, CXCursor cursor, bool is_exact)
{
    Lowering *lowering = reader->lowering;
    reader->lowering = NULL;
    const Expr *expr = read_expr(reader, cursor, is_exact);
    reader->lowering = lowering;
    return expr;
}
