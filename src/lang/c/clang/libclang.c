/* libclang, loaded on demand. */
#include "lang/c/clang/libclang.h"

#include "libclang_path.h"

#include <dlfcn.h>
#include <string.h>

Clang *libclang_load(Arena *arena, Diag *diag)
{
#define ENTRY(name) {"clang_" #name, offsetof(Clang, name)},
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {LIBCLANG_FUNCTIONS(ENTRY)};
#undef ENTRY
    Clang *clang = ARENA_NEW(arena, Clang);
    clang->arena = arena;
    void *library = dlopen(LIBCLANG_PATH, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        void *function = library ? dlsym(library, entries[i].name) : NULL;
        if (!function) {
            diag_error(diag, NOWHERE, "cannot load libclang, which reads C and C++: %s", dlerror());
            return NULL;
        }
        memcpy((char *)clang + entries[i].offset, (const void *)&function, sizeof function);
    }
    return clang;
}

const char *libclang_string(const Clang *clang, CXString string)
{
    const char *text = clang->getCString(string);
    text = arena_strdup(clang->arena, text ? text : "");
    clang->disposeString(string);
    return text;
}

const char *libclang_name(const Clang *clang, CXCursor cursor)
{
    return libclang_string(clang, clang->getCursorSpelling(cursor));
}

typedef struct {
    const Clang *clang;
    bool wants_expressions;
    CursorList found;
} Gathering;

static enum CXChildVisitResult gather(CXCursor cursor, CXCursor parent, CXClientData context)
{
    (void)parent;
    Gathering *gathering = context;
    if (!gathering->wants_expressions || gathering->clang->isExpression(cursor.kind))
        VECTOR_PUSH(gathering->clang->arena, &gathering->found, cursor);
    return CXChildVisit_Continue;
}

CursorList libclang_children(const Clang *clang, CXCursor cursor)
{
    Gathering gathering = {.clang = clang};
    clang->visitChildren(cursor, gather, &gathering);
    return gathering.found;
}

CursorList libclang_operands(const Clang *clang, CXCursor cursor)
{
    Gathering gathering = {.clang = clang, .wants_expressions = true};
    clang->visitChildren(cursor, gather, &gathering);
    return gathering.found;
}

CursorList libclang_arguments(const Clang *clang, CXCursor call)
{
    CursorList arguments = {0};
    for (int i = 0; i < clang->Cursor_getNumArguments(call); i++) {
        CXCursor argument = clang->Cursor_getArgument(call, (unsigned)i);
        if (libclang_begin(clang, argument).int_data)
            VECTOR_PUSH(clang->arena, &arguments, argument);
    }
    return arguments;
}

static bool makes_complex(const Clang *clang, CXCursor cursor)
{
    return cursor.kind == CXCursor_CallExpr &&
           clang->getCursorReferenced(cursor).kind == CXCursor_Constructor &&
           libclang_is_complex(clang, clang->getCursorType(cursor));
}

/* Implicit nodes are not exposed, but neither are some written ones, such as va_arg; only the
 * former start at the very token at which their operand does. */
CXCursor libclang_written(const Clang *clang, CXCursor cursor)
{
    while (cursor.kind == CXCursor_UnexposedExpr || makes_complex(clang, cursor)) {
        CursorList children = cursor.kind == CXCursor_CallExpr ? libclang_arguments(clang, cursor)
                                                               : libclang_children(clang, cursor);
        if (children.count != 1 || !clang->isExpression(children.items[0].kind) ||
            libclang_begin(clang, cursor).int_data !=
                libclang_begin(clang, children.items[0]).int_data ||
            libclang_end(clang, cursor).int_data != libclang_end(clang, children.items[0]).int_data)
            break;
        cursor = children.items[0];
    }
    return cursor;
}

const void *libclang_identity(const Clang *clang, CXCursor declaration)
{
    return clang->getCanonicalCursor(declaration).data[0];
}

CXSourceLocation libclang_begin(const Clang *clang, CXCursor cursor)
{
    return clang->getRangeStart(clang->getCursorExtent(cursor));
}

CXSourceLocation libclang_end(const Clang *clang, CXCursor cursor)
{
    return clang->getRangeEnd(clang->getCursorExtent(cursor));
}

static int offset_by(const Clang *clang, __typeof__(clang_getFileLocation) *resolve,
                     CXSourceLocation location)
{
    CXFile file = NULL;
    unsigned offset = 0;
    resolve(location, &file, NULL, NULL, &offset);
    return file && clang->File_isEqual(file, clang->file) ? (int)offset : -1;
}

int libclang_expansion_offset(const Clang *clang, CXSourceLocation location)
{
    return offset_by(clang, clang->getExpansionLocation, location);
}

int libclang_written_offset(const Clang *clang, CXSourceLocation location)
{
    int offset = offset_by(clang, clang->getSpellingLocation, location);
    return offset == offset_by(clang, clang->getFileLocation, location) ? offset : -1;
}

StringList libclang_words(const Clang *clang, CXSourceRange range)
{
    StringList words = {0};
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang->tokenize(clang->unit, range, &tokens, &count);
    for (unsigned i = 0; i < count; i++)
        if (clang->getTokenKind(tokens[i]) != CXToken_Comment)
            VECTOR_PUSH(clang->arena, &words,
                        libclang_string(clang, clang->getTokenSpelling(clang->unit, tokens[i])));
    clang->disposeTokens(clang->unit, tokens, count);
    return words;
}

TypeKind libclang_type_kind(CXType canonical)
{
    if (canonical.kind >= CXType_Char_U && canonical.kind < CXType_Int128 &&
        canonical.kind != CXType_UInt128)
        return TYPE_INTEGER;
    switch (canonical.kind) {
    case CXType_Void:
        return TYPE_VOID;
    case CXType_Bool:
        return TYPE_BOOLEAN;
    case CXType_Enum:
        return TYPE_INTEGER;
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
        return TYPE_REAL;
    case CXType_Complex:
        return TYPE_COMPLEX;
    case CXType_Pointer:
        return TYPE_POINTER;
    case CXType_Record:
        return TYPE_RECORD;
    default:
        return TYPE_UNKNOWN;
    }
}

bool libclang_is_unsigned(const Clang *clang, CXType canonical)
{
    if (canonical.kind == CXType_Enum)
        canonical = clang->getCanonicalType(
            clang->getEnumDeclIntegerType(clang->getTypeDeclaration(canonical)));
    return canonical.kind >= CXType_Char_U && canonical.kind <= CXType_UInt128;
}

bool libclang_is_function(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
           cursor.kind == CXCursor_FunctionTemplate ||
           (cursor.kind >= CXCursor_Constructor && cursor.kind <= CXCursor_ConversionFunction);
}

CXType libclang_canonical_type(const Clang *clang, CXCursor cursor)
{
    return clang->getCanonicalType(clang->getCursorType(cursor));
}

bool libclang_is_complex(const Clang *clang, CXType type)
{
    type = clang->getCanonicalType(type);
    if (libclang_is_reference(type))
        type = clang->getNonReferenceType(type);
    if (type.kind != CXType_Record || clang->Type_getNumTemplateArguments(type) != 1)
        return false;
    enum CXTypeKind part =
        clang->getCanonicalType(clang->Type_getTemplateArgumentAsType(type, 0)).kind;
    CXCursor record = clang->getTypeDeclaration(type);
    return part >= CXType_Float && part <= CXType_LongDouble &&
           g_str_equal(libclang_name(clang, record), "complex") &&
           libclang_is_standard(clang, record);
}

bool libclang_is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_VariableArray ||
           type.kind == CXType_IncompleteArray || type.kind == CXType_DependentSizedArray;
}

bool libclang_is_reference(CXType type)
{
    return type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
}

bool libclang_is_system(const Clang *clang, CXCursor cursor)
{
    return clang->Location_isInSystemHeader(clang->getCursorLocation(cursor));
}

bool libclang_is_file_scope(const Clang *clang, CXCursor parent)
{
    while (parent.kind == CXCursor_EnumDecl || parent.kind == CXCursor_LinkageSpec)
        parent = clang->getCursorSemanticParent(parent);
    return parent.kind == CXCursor_TranslationUnit;
}

bool libclang_integer_value(const Clang *clang, CXCursor cursor, int64_t *value)
{
    CXEvalResult result = clang->Cursor_Evaluate(cursor);
    if (!result)
        return false;
    bool is_integer = clang->EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang->EvalResult_getAsLongLong(result);
    clang->EvalResult_dispose(result);
    return is_integer;
}

bool libclang_file_matches(const Clang *clang, CXSourceLocation location, const char *pattern)
{
    CXFile file = NULL;
    size_t size = 0;
    clang->getSpellingLocation(location, &file, NULL, NULL, NULL);
    const char *bytes = file ? clang->getFileContents(clang->unit, file, &size) : NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return bytes && regex && g_regex_match_full(regex, bytes, (gssize)size, 0, 0, NULL, NULL);
}

CXCursor libclang_body(const Clang *clang, CXCursor definition)
{
    CursorList children = libclang_children(clang, definition);
    bool has_body =
        children.count && children.items[children.count - 1].kind == CXCursor_CompoundStmt;
    return has_body ? children.items[children.count - 1] : clang->getNullCursor();
}

bool libclang_is_standard(const Clang *clang, CXCursor declaration)
{
    CXCursor space = clang->getCursorSemanticParent(declaration);
    while (space.kind == CXCursor_LinkageSpec || clang->Cursor_isInlineNamespace(space))
        space = clang->getCursorSemanticParent(space);
    return space.kind == CXCursor_Namespace && g_str_equal(libclang_name(clang, space), "std") &&
           libclang_is_system(clang, declaration);
}
