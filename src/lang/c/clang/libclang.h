/* libclang, loaded on demand because linking it would slow down every start, and small
 * conveniences over its interface. */
#ifndef WHET_LANG_C_CLANG_LIBCLANG_H
#define WHET_LANG_C_CLANG_LIBCLANG_H

#include "base/diag.h"
#include "il/type.h"

#include <clang-c/Index.h>

/* clang-format off */
#define LIBCLANG_FUNCTIONS(X)                                                                      \
    X(createIndex) X(disposeIndex) X(parseTranslationUnit2) X(disposeTranslationUnit)              \
    X(getTranslationUnitCursor) X(getCString) X(disposeString) X(visitChildren)                    \
    X(getNumDiagnostics) X(getDiagnostic) X(disposeDiagnostic) X(getDiagnosticSeverity)            \
    X(getDiagnosticLocation) X(getDiagnosticSpelling) X(getFile) X(getFileName) X(File_isEqual)    \
    X(getRange) X(getRangeStart) X(getRangeEnd) X(getLocationForOffset) X(getExpansionLocation)    \
    X(getSpellingLocation) X(getFileLocation) X(Location_isInSystemHeader) X(getSkippedRanges)     \
    X(disposeSourceRangeList) X(tokenize) X(disposeTokens) X(getTokenKind) X(getTokenExtent)       \
    X(getTokenSpelling) X(getTokenLocation) X(getCursorExtent) X(getCursorLocation)                \
    X(getCursorSpelling) X(getCursorReferenced) X(getCursorDefinition) X(getCanonicalCursor)       \
    X(getCursorSemanticParent) X(getCursorLinkage) X(getCursorTLSKind) X(isExpression)             \
    X(isStatement) X(isDeclaration) X(isAttribute) X(Cursor_isNull) X(getNullCursor)               \
    X(Cursor_isBitField) X(getFieldDeclBitWidth) X(Cursor_isAnonymousRecordDecl)                   \
    X(Cursor_isMacroFunctionLike) X(Cursor_getVarDeclInitializer)                                  \
    X(Cursor_hasVarDeclGlobalStorage) X(Cursor_getNumArguments) X(Cursor_getArgument)              \
    X(getCursorBinaryOperatorKind) X(getCursorUnaryOperatorKind) X(Cursor_Evaluate)                \
    X(EvalResult_getKind) X(EvalResult_getAsLongLong) X(EvalResult_dispose) X(getCursorType)       \
    X(getCursorResultType) X(getCanonicalType) X(getUnqualifiedType) X(getNonReferenceType)        \
    X(getTypeSpelling) X(getTypeDeclaration) X(getTypedefDeclUnderlyingType)                       \
    X(getEnumDeclIntegerType) X(getPointeeType) X(getArrayElementType) X(getArraySize)             \
    X(Type_getSizeOf) X(Type_getNamedType) X(isConstQualifiedType) X(isVolatileQualifiedType)      \
    X(isRestrictQualifiedType) X(equalCursors) X(Type_getTemplateArgumentAsType)                   \
    X(Type_getNumTemplateArguments) X(getSpecializedCursorTemplate) X(CXXMethod_isVirtual)         \
    X(CXXMethod_isStatic) X(getCXXAccessSpecifier) X(Cursor_isInlineNamespace)                     \
    X(getEnumConstantDeclValue) X(CXXMethod_isConst) X(Cursor_isVariadic)                          \
    X(Cursor_getNumTemplateArguments) X(Cursor_getTemplateArgumentKind)                            \
    X(Cursor_getTemplateArgumentType) X(Cursor_getTemplateArgumentValue) X(getFileContents)        \
    X(getAllSkippedRanges) X(isPODType) X(getDiagnosticOption)                                     \
    X(getTemplateCursorKind) X(getCursorUSR)                                                       \
    X(Type_visitFields) X(CXXMethod_isDefaulted) X(CXXConstructor_isDefaultConstructor)            \
    X(CXXConstructor_isCopyConstructor) X(CXXConstructor_isMoveConstructor)                        \
    X(CXXMethod_isCopyAssignmentOperator) X(CXXMethod_isMoveAssignmentOperator)                    \
    X(Cursor_getMangling) X(getUnaryOperatorKindSpelling) X(getBinaryOperatorKindSpelling)
/* clang-format on */

/* Each member is the function of that name with clang_ before it. */
typedef struct {
#define MEMBER(name) __typeof__(clang_##name) *(name);
    LIBCLANG_FUNCTIONS(MEMBER)
#undef MEMBER
    Arena *arena; /* holds the strings and lists that the functions below return */
    CXTranslationUnit unit;
    CXFile file; /* the one being read */
} Clang;

typedef VECTOR(CXCursor) CursorList;

/* Returns NULL after reporting why the library cannot be loaded. */
Clang *libclang_load(Arena *arena, Diag *diag);

/* Copies the string and disposes of it. */
const char *libclang_string(const Clang *clang, CXString string);

const char *libclang_name(const Clang *clang, CXCursor cursor);
CursorList libclang_children(const Clang *clang, CXCursor cursor);

/* The children that are expressions. */
CursorList libclang_operands(const Clang *clang, CXCursor cursor);

/* Those that a call or a construction spells out, without the default ones. */
CursorList libclang_arguments(const Clang *clang, CXCursor call);

/* The expression under the conversions and temporaries that the compiler adds. */
CXCursor libclang_written(const Clang *clang, CXCursor cursor);

/* The same for every declaration of one entity. */
const void *libclang_identity(const Clang *clang, CXCursor declaration);

CXSourceLocation libclang_begin(const Clang *clang, CXCursor cursor);
CXSourceLocation libclang_end(const Clang *clang, CXCursor cursor);

/* The offset in the file being read, or -1: of the outermost macro call that the place came from,
 * and of the place itself if its text stands there, in a macro's argument or outside any macro. */
int libclang_expansion_offset(const Clang *clang, CXSourceLocation location);
int libclang_written_offset(const Clang *clang, CXSourceLocation location);

/* The spellings of the tokens in a range, without comments. */
StringList libclang_words(const Clang *clang, CXSourceRange range);

/* Whether a regular expression matches in the file where the place is spelt. */
bool libclang_file_matches(const Clang *clang, CXSourceLocation location, const char *pattern);

/* The body of a function's definition, or a null cursor. */
CXCursor libclang_body(const Clang *clang, CXCursor definition);

/* Whether a declaration stands directly in namespace std. */
bool libclang_is_standard(const Clang *clang, CXCursor declaration);

TypeKind libclang_type_kind(CXType canonical); /* unknown for an array */
bool libclang_is_unsigned(const Clang *clang, CXType canonical);
CXType libclang_canonical_type(const Clang *clang, CXCursor cursor);
bool libclang_is_complex(const Clang *clang, CXType type); /* std::complex, or a reference to it */
bool libclang_is_function(CXCursor cursor);
bool libclang_is_array(CXType type);
bool libclang_is_reference(CXType type);
bool libclang_is_system(const Clang *clang, CXCursor cursor);

/* Whether the names that a cursor declares are the file's. Enums and extern "C" are no scopes. */
bool libclang_is_file_scope(const Clang *clang, CXCursor parent);
bool libclang_integer_value(const Clang *clang, CXCursor cursor, int64_t *value);

#endif
