/* A template is read as each instance that the program uses, where types are known and
 * accessors can be looked through. A rewrite then holds for that instance only, so it is printed
 * behind a compile-time test. */
#include "lang/c/read/reader.h"

typedef struct {
    Reader *reader;
    const CursorList *parameters;
    int used;
    GString *test, *arguments;
} Matching;

static bool add_argument(Matching *matching, CXCursor owner, unsigned index)
{
    const Clang *clang = matching->reader->clang;
    if (matching->used == matching->parameters->count)
        return false;
    CXCursor parameter = matching->parameters->items[matching->used++];
    const char *name = libclang_name(clang, parameter);
    enum CXTemplateArgumentKind kind = clang->Cursor_getTemplateArgumentKind(owner, index);
    g_string_append(matching->test, matching->test->len ? " && " : "");
    g_string_append(matching->arguments, matching->arguments->len ? ", " : "");
    if (kind == CXTemplateArgumentKind_Integral &&
        parameter.kind == CXCursor_NonTypeTemplateParameter) {
        long long value = clang->Cursor_getTemplateArgumentValue(owner, index);
        g_string_append_printf(matching->test, "%s == %lld", name, value);
        g_string_append_printf(matching->arguments, "%lld", value);
        return *name &&
               type_is_arithmetic(read_type(matching->reader, clang->getCursorType(parameter))) &&
               libclang_canonical_type(clang, parameter).kind != CXType_Enum;
    }
    if (kind != CXTemplateArgumentKind_Type || parameter.kind != CXCursor_TemplateTypeParameter)
        return false;
    CXType type = clang->getCanonicalType(clang->Cursor_getTemplateArgumentType(owner, index));
    const char *spelling = libclang_string(clang, clang->getTypeSpelling(type));
    g_string_append_printf(matching->test, "__is_same(%s, %s)", name, spelling);
    g_string_append(matching->arguments, spelling);
    /* A class may be declared below the template, where the test could not name it. */
    const Type *argument = read_type(matching->reader, type);
    while (argument->kind == TYPE_POINTER)
        argument = argument->element;
    CXCursor record = clang->getTypeDeclaration(clang->getNonReferenceType(type));
    int place = libclang_expansion_offset(clang, clang->getCursorLocation(record));
    return *name && read_type_is_printable(argument) &&
           place < libclang_expansion_offset(clang, clang->getCursorLocation(parameter));
}

static bool add_arguments(Matching *matching, CXCursor owner)
{
    int count = matching->reader->clang->Cursor_getNumTemplateArguments(owner);
    for (int i = 0; i < count; i++)
        if (!add_argument(matching, owner, (unsigned)i))
            return false;
    return true;
}

Instance read_instance(Reader *reader, const CursorList *parameters, CXCursor instance)
{
    const Clang *clang = reader->clang;
    Matching matching = {reader, parameters, 0, arena_string(reader->arena),
                         arena_string(reader->arena)};
    CXCursor record = clang->getCursorSemanticParent(instance);
    bool is_whole = clang->getSpecializedCursorTemplate(record).kind !=
                        CXCursor_ClassTemplatePartialSpecialization &&
                    add_arguments(&matching, record) && add_arguments(&matching, instance) &&
                    matching.used == parameters->count;
    return (Instance){instance, is_whole && matching.used ? matching.test->str : NULL,
                      matching.arguments->str};
}
