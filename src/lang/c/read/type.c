/* Clang's types as the IL's. */
#include "lang/c/read/reader.h"

#include "il/build.h"
#include "lang/c/read/record/record.h"

#include <string.h>

/* What a declaration shows of its type. */
typedef struct {
    CursorList extents;    /* innermost first; each array takes the last */
    const char *base_name; /* the macro that spells the innermost type, or NULL */
    bool trusts_names;     /* the typedefs that it uses are visible where its variable is */
} Shown;

static const Type *convert(Reader *reader, CXType type, Shown *shown);

/* C++ stores an enumeration as unsigned, yet computes with it as an int if its values fit. */
static bool promotes_to_int(const Clang *clang, CXType canonical)
{
    if (canonical.kind != CXType_Enum || clang->Type_getSizeOf(canonical) != type_int.size)
        return false;
    CXCursor enumeration = clang->getTypeDeclaration(canonical);
    CursorList members = libclang_children(clang, enumeration);
    for (int i = 0; i < members.count; i++)
        if (members.items[i].kind != CXCursor_EnumConstantDecl ||
            clang->getEnumConstantDeclValue(members.items[i]) < 0)
            return false;
    /* A colon before the first enumerator fixes the type. */
    CXSourceLocation end =
        members.count ? libclang_begin(clang, members.items[0]) : libclang_end(clang, enumeration);
    StringList words =
        libclang_words(clang, clang->getRange(libclang_begin(clang, enumeration), end));
    for (int i = 0; i < words.count; i++)
        if (g_str_equal(words.items[i], ":"))
            return false;
    return true;
}

static bool names_typedef(const Clang *clang, CXType type)
{
    return (type.kind == CXType_Elaborated ? clang->Type_getNamedType(type) : type).kind ==
           CXType_Typedef;
}

/* In C++ a typedef's name as it was written may mean nothing in another scope. */
static bool is_nameable(const Reader *reader, CXType type, const Shown *shown)
{
    const Clang *clang = reader->clang;
    return names_typedef(clang, type) &&
           (shown->trusts_names || !reader->details->is_cpp ||
            clang->getCursorSemanticParent(clang->getTypeDeclaration(type)).kind ==
                CXCursor_TranslationUnit);
}

/* Records are told apart by their spelling, so theirs is never a typedef's. */
static const char *spelling_of(Reader *reader, CXType type, TypeKind kind, const Shown *shown)
{
    const Clang *clang = reader->clang;
    type = clang->getUnqualifiedType(type);
    bool is_named = kind != TYPE_RECORD && is_nameable(reader, type, shown);
    if (kind == TYPE_POINTER && !is_named)
        return NULL;
    if (shown->base_name && kind >= TYPE_BOOLEAN && kind <= TYPE_COMPLEX)
        return shown->base_name;
    if (!is_named)
        type = clang->getUnqualifiedType(clang->getCanonicalType(type));
    const char *spelling =
        arena_strdup(reader->arena, libclang_string(clang, clang->getTypeSpelling(type)));
    if (!g_str_has_suffix(spelling, ">"))
        bindings_intend(reader->details->bindings, clang, spelling,
                        clang->getTypeDeclaration(type));
    return spelling;
}

static const Type *qualified(Reader *reader, const Type *type, bool is_const, bool is_volatile)
{
    if ((!is_const || type->is_const) && (!is_volatile || type->is_volatile))
        return type;
    Type *copy = arena_copy(reader->arena, type, sizeof *type);
    copy->is_const |= is_const;
    copy->is_volatile |= is_volatile;
    if (type->kind == TYPE_ARRAY)
        copy->element = qualified(reader, type->element, is_const, is_volatile);
    return copy;
}

/* Whether an extent has the value now that it had when the array was declared. */
static bool is_unchanged(Reader *reader, CXCursor cursor)
{
    const Clang *clang = reader->clang;
    cursor = libclang_written(clang, cursor);
    if (cursor.kind == CXCursor_DeclRefExpr) {
        CXCursor variable = clang->getCursorReferenced(cursor);
        const Symbol *symbol = read_symbol(reader, variable);
        return !symbol->type->is_volatile &&
               (symbol->kind == SYMBOL_CONSTANT || symbol->type->is_const ||
                (symbol->kind != SYMBOL_GLOBAL && !symbol->is_indirect &&
                 !read_is_written(reader, variable)));
    }
    bool is_plain = cursor.kind == CXCursor_IntegerLiteral || cursor.kind == CXCursor_ParenExpr ||
                    cursor.kind == CXCursor_BinaryOperator ||
                    cursor.kind == CXCursor_CStyleCastExpr;
    CursorList operands = libclang_operands(clang, cursor);
    for (int i = 0; i < operands.count && is_plain; i++)
        is_plain = is_unchanged(reader, operands.items[i]);
    return is_plain;
}

static bool find_variable(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_VARIABLE;
    return true;
}

static const Expr *written_extent(Reader *reader, CXCursor cursor, const Shown *shown)
{
    const Text *text = reader->text;
    Span span = text_extent(text, cursor);
    bool is_exact = span.source && text_token_is(text, text_token_at(text, span.begin) - 1, "[") &&
                    text_token_is(text, text_token_at(text, span.end), "]") &&
                    !strchr(text_between(text, span.begin, span.end), ',');
    bool was_unprintable = reader->is_unprintable, has_variable = false;
    reader->is_unprintable = false;
    const Expr *extent = read_in_place(reader, cursor, is_exact);
    expr_walk(extent, find_variable, &has_variable);
    if (reader->is_unprintable || (has_variable && reader->details->is_cpp && !shown->trusts_names))
        extent = NULL;
    reader->is_unprintable = was_unprintable;
    return extent;
}

static const Expr *extent_of(Reader *reader, CXType array, Shown *shown)
{
    const Expr *extent = NULL;
    if (array.kind != CXType_IncompleteArray && shown->extents.count) {
        CXCursor cursor = shown->extents.items[--shown->extents.count];
        if (array.kind == CXType_ConstantArray || is_unchanged(reader, cursor))
            extent = written_extent(reader, cursor, shown);
    }
    if (!extent && array.kind == CXType_ConstantArray)
        extent = build_integer(reader->arena, reader->clang->getArraySize(array));
    return extent;
}

static const Type *convert_array(Reader *reader, CXType array, Shown *shown)
{
    Arena *arena = reader->arena;
    VECTOR(Dimension) dimensions = {0};
    const Expr *extent = extent_of(reader, array, shown);
    VECTOR_PUSH(arena, &dimensions, (Dimension){build_integer(arena, 0), extent});
    const Type *element = convert(reader, reader->clang->getArrayElementType(array), shown);
    if (element->kind == TYPE_ARRAY) {
        for (int i = 0; i < element->rank; i++)
            VECTOR_PUSH(arena, &dimensions, element->dimensions[i]);
        element = element->element;
    }
    return type_array(arena, element, dimensions.items, dimensions.count);
}

/* The pointer or array type behind a typedef, typeof or auto. */
static const Type *convert_hidden(Reader *reader, CXType type)
{
    const Clang *clang = reader->clang;
    if (names_typedef(clang, type) && !reader->details->is_cpp)
        return read_declared_type(reader, clang->getTypeDeclaration(type));
    return read_type(reader, clang->getCanonicalType(type));
}

static Flavour flavour_of(CXType canonical)
{
    if (canonical.kind == CXType_LongLong || canonical.kind == CXType_ULongLong)
        return FLAVOUR_LONG_LONG;
    return canonical.kind == CXType_Enum ? FLAVOUR_ENUMERATION : FLAVOUR_PLAIN;
}

static const Type *convert_plain(Reader *reader, CXType type, CXType canonical, Shown *shown)
{
    const Clang *clang = reader->clang;
    Type *result = ARENA_NEW(reader->arena, Type);
    bool is_complex = libclang_is_complex(clang, canonical) && !reader->details->is_literal;
    result->kind = is_complex ? TYPE_COMPLEX : libclang_type_kind(canonical);
    if (result->kind != TYPE_UNKNOWN && result->kind != TYPE_VOID)
        result->size = (int)CLAMP(clang->Type_getSizeOf(canonical), 0, G_MAXINT);
    result->spelling = spelling_of(reader, type, result->kind, shown);
    result->is_unsigned = libclang_is_unsigned(clang, canonical) &&
                          !(reader->details->is_cpp && promotes_to_int(clang, canonical));
    if (result->kind == TYPE_INTEGER && !read_type_is_printable(result))
        result->spelling = NULL; /* an enumeration without a name */
    result->flavour = reader->details->is_cpp ? flavour_of(canonical) : FLAVOUR_PLAIN;
    result->is_restrict = clang->isRestrictQualifiedType(canonical);
    result->is_volatile = canonical.kind == CXType_Atomic;
    result->is_union = canonical.kind == CXType_Record &&
                       clang->getTypeDeclaration(canonical).kind == CXCursor_UnionDecl;
    if (result->kind == TYPE_RECORD)
        result->record = read_record(reader, canonical);
    if (type.kind == CXType_Pointer)
        result->element = convert(reader, clang->getPointeeType(type), shown);
    else if (result->kind == TYPE_POINTER)
        result->element = convert_hidden(reader, type)->element;
    return result;
}

static const Type *convert(Reader *reader, CXType type, Shown *shown)
{
    const Clang *clang = reader->clang;
    if (type.kind == CXType_Invalid)
        return &type_unknown;
    if (libclang_is_reference(clang->getCanonicalType(type)))
        type = clang->getNonReferenceType(type);
    CXType canonical = clang->getCanonicalType(type);
    const Type *result = libclang_is_array(type) ? convert_array(reader, type, shown)
                         : libclang_is_array(canonical)
                             ? convert_hidden(reader, type)
                             : convert_plain(reader, type, canonical, shown);
    return qualified(reader, result, clang->isConstQualifiedType(canonical),
                     clang->isVolatileQualifiedType(canonical));
}

const Type *read_type(Reader *reader, CXType type)
{
    return convert(reader, type, &(Shown){0});
}

static bool is_qualifier(const char *word)
{
    static const char *const words[] = {"const",    "volatile",  "static", "extern",
                                        "register", "constexpr", "inline", NULL};
    return g_strv_contains(words, word);
}

static bool is_type_keyword(const char *word)
{
    static const char *const words[] = {"char",     "short",   "int",    "long",
                                        "float",    "double",  "signed", "unsigned",
                                        "_Complex", "complex", NULL};
    return g_strv_contains(words, word);
}

/* The macro that spells a declaration's whole base type, such as REAL in `const REAL *x`. */
static const char *base_macro(Reader *reader, CXCursor declaration)
{
    const Clang *clang = reader->clang;
    const Text *text = reader->text;
    int begin = libclang_expansion_offset(clang, libclang_begin(clang, declaration));
    const char *word = NULL;
    for (int i = text_token_at(text, begin); begin >= 0 && i < text->tokens.count; i++) {
        const char *next = span_text(clang->arena, text->tokens.items[i]);
        if (is_qualifier(next))
            continue;
        if (is_type_keyword(next))
            return NULL;
        if (word)
            break;
        word = next;
    }
    const Macro *macro = word ? g_hash_table_lookup(text->macros, word) : NULL;
    if (!macro || macro->takes_arguments || macro->body.count == 0)
        return NULL;
    for (int i = 0; i < macro->body.count; i++)
        if (!is_type_keyword(macro->body.items[i]))
            return NULL;
    return arena_strdup(reader->arena, word);
}

static int count_extents(const Clang *clang, CXType type)
{
    if (libclang_is_array(type))
        return (type.kind != CXType_IncompleteArray) +
               count_extents(clang, clang->getArrayElementType(type));
    bool leads_on = type.kind == CXType_Pointer || libclang_is_reference(type);
    return leads_on ? count_extents(clang, clang->getPointeeType(type)) : 0;
}

const Type *read_decayed(Reader *reader, const Type *type)
{
    if (type->kind != TYPE_ARRAY)
        return type;
    Type *pointer = ARENA_NEW(reader->arena, Type);
    pointer->kind = TYPE_POINTER;
    pointer->size = sizeof(void *);
    pointer->element = type->rank == 1 ? type->element
                                       : type_array(reader->arena, type->element,
                                                    type->dimensions + 1, type->rank - 1);
    return pointer;
}

/* A[restrict n] shows its qualifier only in the type's spelling. */
static const Type *parameter_type(Reader *reader, CXType written, const Type *type)
{
    const Clang *clang = reader->clang;
    if (type->kind != TYPE_ARRAY)
        return type;
    Type *pointer = (Type *)read_decayed(reader, type);
    const char *bracket = strchr(libclang_string(clang, clang->getTypeSpelling(written)), '[');
    pointer->is_restrict =
        bracket && g_regex_match_simple("^\\[(const )?(__)?restrict\\b", bracket, 0, 0);
    return pointer;
}

const Type *read_declared_type(Reader *reader, CXCursor declaration)
{
    const Clang *clang = reader->clang;
    bool is_typedef = declaration.kind == CXCursor_TypedefDecl;
    CXType written = is_typedef ? clang->getTypedefDeclUnderlyingType(declaration)
                                : clang->getCursorType(declaration);
    Shown shown = {.base_name = base_macro(reader, declaration)};
    shown.trusts_names = declaration.kind == CXCursor_ParmDecl ||
                         (declaration.kind == CXCursor_VarDecl &&
                          clang->getCursorLinkage(declaration) == CXLinkage_NoLinkage);
    int extents = count_extents(clang, written);
    if (extents) {
        shown.extents = libclang_operands(clang, declaration);
        shown.extents.count -=
            !clang->Cursor_isNull(clang->Cursor_getVarDeclInitializer(declaration));
        if (shown.extents.count != extents)
            shown.extents.count = 0;
    }
    const Type *type = convert(reader, written, &shown);
    bool decays = declaration.kind == CXCursor_ParmDecl &&
                  !libclang_is_reference(clang->getCanonicalType(written));
    return decays ? parameter_type(reader, written, type) : type;
}

bool read_type_is_printable(const Type *type)
{
    if (type->spelling)
        return !strpbrk(type->spelling, "([") && !strstr(type->spelling, "type-parameter") &&
               !strstr(type->spelling, "__va_list");
    for (int i = 0; i < type->rank; i++)
        if (!type->dimensions[i].extent)
            return false;
    return type->element && read_type_is_printable(type->element);
}
