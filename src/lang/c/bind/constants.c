/* Finds the constant numbers and tables that a file defines, and tells the definitions that hold in
 * every build from those under an #if. */
#include "lang/c/bind/bindings.h"

#include <string.h>

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* #ifndef NAME, then #define NAME, as a header starts. */
static bool is_include_guard(const char *directive)
{
    return g_regex_match_simple("^ifndef\\s+(\\w+)\\s*#\\s*define\\s+\\1[ \\t]*[\\r\\n]|"
                                "^ifndef\\s+(\\w+_H\\w*)\\s*#\\s*define\\s+\\2\\b",
                                directive, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
}

bool bindings_may_vary(const Clang *clang, CXCursor definition)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang->getFileLocation(clang->getCursorLocation(definition), &file, NULL, NULL, &offset);
    const char *text = file ? clang->getFileContents(clang->unit, file, NULL) : NULL;
    if (!text || libclang_is_system(clang, definition))
        return !text;
    int depth = 0;
    bool is_first = true;
    for (const char *line = text; line && line < text + offset; line = strchr(line, '\n')) {
        line += strspn(line, " \t\r\n\xef\xbb\xbf");
        if (*line != '#' || line >= text + offset)
            continue;
        const char *word = skip_blanks(line + 1);
        depth += g_str_has_prefix(word, "if") && !(is_first && is_include_guard(word));
        depth -= g_str_has_prefix(word, "endif");
        is_first = false;
    }
    return depth != 0;
}

/* A number's initializer may end in a macro, whose place clang gives as its start. */
static int initializer_end(const Clang *clang, CXCursor value, int begin)
{
    const char *text = clang->getFileContents(clang->unit, clang->file, NULL);
    if (text[begin] != '{') {
        const int end = begin + (int)strcspn(text + begin, ",;'\"\n");
        const char *own = arena_strndup(clang->arena, text + begin, (size_t)(end - begin));
        return strchr(",;", text[end]) && !strstr(own, "/*") && !strstr(own, "//") ? end : -1;
    }
    const int end = libclang_expansion_offset(clang, libclang_end(clang, value));
    return end > begin && text[end - 1] == '}' ? end : -1;
}

void bindings_note_constant(Bindings *bindings, const Clang *clang, CXCursor variable)
{
    const CXCursor value = clang->Cursor_getVarDeclInitializer(variable);
    CXType type = libclang_canonical_type(clang, variable);
    if (clang->Cursor_isNull(value) || !clang->isConstQualifiedType(type))
        return;
    const CursorList children = libclang_children(clang, variable);
    for (int i = 0; i < children.count; i++)
        if (clang->isAttribute(children.items[i].kind))
            return;
    Constant constant = {.entity = bindings_entity(bindings, clang, variable),
                         .name = libclang_written_offset(clang, clang->getCursorLocation(variable)),
                         .begin = libclang_expansion_offset(clang, libclang_begin(clang, value))};
    if (constant.name < 0 || constant.begin <= constant.name)
        return;
    constant.end = initializer_end(clang, value, constant.begin);
    for (; type.kind == CXType_ConstantArray; type = clang->getArrayElementType(type))
        VECTOR_PUSH(bindings->arena, &constant.extents, clang->getArraySize(type));
    if (constant.end > constant.begin && !bindings_may_vary(clang, variable))
        VECTOR_PUSH(bindings->arena, &bindings->constants, constant);
}
