/* Clang's declarations as the IL's symbols. */
#include "lang/c/read/reader.h"

#include "effects/library.h"
#include "il/build.h"
#include "lang/linker.h"

#include <string.h>

/* A function that the user only declares may be their own, whatever its name. */
static bool is_from_library(const Clang *clang, CXCursor function, const char *name)
{
    CXCursor definition = clang->getCursorDefinition(function);
    if (!clang->Cursor_isNull(definition))
        return libclang_is_system(clang, definition);
    return libclang_is_system(clang, function) || g_str_has_prefix(name, "__builtin_") ||
           libclang_is_system(clang, clang->getCanonicalCursor(function));
}

static bool takes_only_numbers(Reader *reader, CXCursor function)
{
    const Clang *clang = reader->clang;
    for (int i = 0; i < clang->Cursor_getNumArguments(function); i++) {
        CXType type =
            libclang_canonical_type(clang, clang->Cursor_getArgument(function, (unsigned)i));
        if (libclang_is_reference(type) || !type_is_arithmetic(read_type(reader, type)))
            return false;
    }
    return true;
}

static Purity purity_of(Reader *reader, CXCursor function, const char *name)
{
    const Clang *clang = reader->clang;
    if (function.kind != CXCursor_FunctionDecl)
        return PURITY_UNKNOWN;
    if (complex_is_function(clang, function))
        return PURITY_PURE;
    bool takes_numbers = takes_only_numbers(reader, function);
    if (takes_numbers && library_is_numeric(name) && is_from_library(clang, function, name))
        return PURITY_PURE;
    if ((g_str_equal(name, "min") || g_str_equal(name, "max")) &&
        libclang_is_standard(clang, function) && clang->Cursor_getNumArguments(function) == 2 &&
        type_is_arithmetic(read_type(reader, clang->getCursorResultType(function))))
        return PURITY_PURE;
    /* These are declared const, yet give each thread its own answer. */
    if (g_str_has_suffix(name, "_location") || g_str_has_suffix(name, "_loc") ||
        g_str_equal(name, "pthread_self"))
        return PURITY_UNKNOWN;
    Purity purity = PURITY_UNKNOWN;
    CursorList children = libclang_children(clang, function);
    for (int i = 0; i < children.count; i++) {
        if (children.items[i].kind == CXCursor_ConstAttr)
            return takes_numbers ? PURITY_PURE : PURITY_READS;
        if (children.items[i].kind == CXCursor_PureAttr)
            purity = PURITY_READS;
    }
    return purity;
}

/* Whether text that an #if skips gives the name another body. */
static bool has_other_body(const Reader *reader, const char *name)
{
    const SpanList *skipped = &reader->text->skipped;
    for (int i = 0; i < skipped->count; i++) {
        const Span span = skipped->items[i];
        g_autofree char *text =
            g_strndup(span.source->text + span.begin, (gsize)(span.end - span.begin));
        if (linker_text_defines(text, name))
            return true;
    }
    return false;
}

/* One of the user's that has a name, an object and one body. */
static bool is_plain_method(const Clang *clang, CXCursor method)
{
    const CXCursor owner = clang->getCursorSemanticParent(method);
    return (owner.kind == CXCursor_StructDecl || owner.kind == CXCursor_ClassDecl) &&
           !clang->CXXMethod_isVirtual(method) && !clang->CXXMethod_isStatic(method) &&
           !libclang_is_system(clang, method) && !clang->Cursor_isVariadic(method) &&
           clang->Cursor_isNull(clang->getSpecializedCursorTemplate(method)) &&
           !g_regex_match_simple("^operator\\b", libclang_name(clang, method), 0, 0);
}

/* A weak function gets no name, since the linker may choose a body that whet has not seen. */
static void find_linkage(Reader *reader, CXCursor function, Symbol *symbol)
{
    const Clang *clang = reader->clang;
    CXCursor definition = clang->getCursorDefinition(function);
    const bool has_body = !clang->Cursor_isNull(definition);
    const bool is_method = function.kind == CXCursor_CXXMethod && is_plain_method(clang, function);
    if (function.kind != CXCursor_FunctionDecl && !is_method)
        return;
    symbol->is_library = is_from_library(clang, function, symbol->name);
    const bool is_weak = read_has_attribute(clang, has_body ? definition : function, "weak");
    symbol->is_replaceable =
        !symbol->is_library && (is_weak || has_other_body(reader, libclang_name(clang, function)));
    if (symbol->is_library || is_weak)
        return;
    const char *mangled = libclang_string(clang, clang->Cursor_getMangling(function));
    const bool is_external = clang->getCursorLinkage(function) == CXLinkage_External;
    if (*mangled)
        symbol->link_name = arena_printf(reader->arena, "%s%s%s", is_method ? METHOD_PREFIX : "",
                                         is_external ? "" : "static ", mangled);
    CXFile file = NULL;
    clang->getExpansionLocation(clang->getCursorLocation(definition), &file, NULL, NULL, NULL);
    if (file && !clang->File_isEqual(file, clang->file))
        symbol->defined_in =
            arena_strdup(reader->arena, libclang_string(clang, clang->getFileName(file)));
}

static bool is_thread_local(const Reader *reader, CXCursor variable, const char *name)
{
    if (reader->clang->getCursorTLSKind(variable) != CXTLS_None)
        return true;
    for (int i = 0; i < reader->text->directives.count; i++) {
        const Directive *directive = &reader->text->directives.items[i];
        if (directive_has(directive, "threadprivate") && directive_has(directive, name))
            return true;
    }
    CXCursor first = reader->clang->getCanonicalCursor(variable);
    CXSourceLocation place = reader->clang->getCursorLocation(first);
    return libclang_expansion_offset(reader->clang, place) < 0 &&
           !libclang_is_system(reader->clang, first) &&
           libclang_file_matches(reader->clang, place,
                                 arena_printf(reader->clang->arena, "threadprivate[^)]*\\b%s\\b",
                                              libclang_name(reader->clang, first)));
}

/* Each thread has its own copy, so no access may move to another thread: as good as volatile. */
static const Type *pinned_type(Arena *arena, const Type *type)
{
    Type *copy = arena_copy(arena, type, sizeof *type);
    copy->is_volatile = true;
    if (type->kind == TYPE_ARRAY)
        copy->element = pinned_type(arena, type->element);
    return copy;
}

static void find_value(Reader *reader, CXCursor declaration, Symbol *symbol)
{
    int64_t value = 0;
    if (symbol->type->kind != TYPE_INTEGER || symbol->type->is_volatile ||
        !libclang_integer_value(reader->clang, declaration, &value))
        return;
    Expr *literal = build_integer(reader->arena, value);
    literal->type = type_mutable(reader->arena, symbol->type);
    symbol->value = literal;
}

/* A constructor is given the object's address, and may keep it. */
static bool is_constructed(const Reader *reader, CXCursor variable, const Type *own)
{
    const Clang *clang = reader->clang;
    if (!reader->details->is_cpp ||
        (own->kind == TYPE_ARRAY ? own->element : own)->kind != TYPE_RECORD)
        return false;
    CXType type = libclang_canonical_type(clang, variable);
    while (libclang_is_array(type))
        type = clang->getArrayElementType(type);
    const CursorList members = libclang_children(clang, clang->getTypeDeclaration(type));
    bool is_plain = clang->isPODType(type) && members.count > 0; /* an instance shows none */
    for (int i = 0; i < members.count; i++)
        is_plain &= members.items[i].kind != CXCursor_Constructor &&
                    members.items[i].kind != CXCursor_FunctionTemplate;
    return !is_plain;
}

bool read_is_always_exposed(const Reader *reader, CXCursor variable)
{
    return read_has_attribute(reader->clang, variable, "cleanup") ||
           read_is_exposed_unseen(reader, variable);
}

static void describe_variable(Reader *reader, CXCursor declaration, Symbol *symbol)
{
    const Clang *clang = reader->clang;
    symbol->type = read_declared_type(reader, declaration);
    symbol->is_indirect = libclang_is_reference(libclang_canonical_type(clang, declaration));
    symbol->is_exposed =
        symbol->is_indirect || read_is_always_exposed(reader, declaration) ||
        is_constructed(reader, declaration, symbol->type) ||
        g_hash_table_contains(reader->uses.exposed, libclang_identity(clang, declaration));
    if (declaration.kind == CXCursor_ParmDecl) {
        symbol->kind = SYMBOL_PARAMETER;
        return;
    }
    if (clang->Cursor_hasVarDeclGlobalStorage(declaration) == 1) {
        enum CXLinkageKind linkage = clang->getCursorLinkage(declaration);
        symbol->kind = SYMBOL_GLOBAL;
        /* Variables that share this name are taken to be one, which is the safe side. */
        symbol->link_name = arena_strdup(reader->arena, libclang_name(clang, declaration));
        symbol->is_exposed |=
            linkage == CXLinkage_External || (reader->is_header && linkage != CXLinkage_NoLinkage);
        if (is_thread_local(reader, declaration, symbol->name))
            symbol->type = pinned_type(reader->arena, symbol->type);
    }
    if (symbol->type->is_const && !symbol->is_indirect)
        find_value(reader, declaration, symbol);
}

static void describe_enumerator(Reader *reader, CXCursor declaration, Symbol *symbol)
{
    const Clang *clang = reader->clang;
    symbol->kind = SYMBOL_CONSTANT;
    symbol->type = read_type(reader, clang->getCursorType(declaration));
    symbol->value = build_integer(reader->arena, clang->getEnumConstantDeclValue(declaration));
}

const char *read_qualified_name(const Clang *clang, CXCursor declaration)
{
    CXCursor parent = clang->getCursorSemanticParent(declaration);
    while (parent.kind == CXCursor_LinkageSpec || clang->Cursor_isInlineNamespace(parent))
        parent = clang->getCursorSemanticParent(parent);
    const char *name = libclang_name(clang, declaration);
    bool is_record = parent.kind == CXCursor_StructDecl || parent.kind == CXCursor_ClassDecl;
    if (parent.kind != CXCursor_Namespace && parent.kind != CXCursor_EnumDecl && !is_record)
        return name;
    const char *scope =
        is_record ? libclang_string(clang, clang->getTypeSpelling(clang->getCursorType(parent)))
                  : read_qualified_name(clang, parent);
    bool is_unnamed = !*scope || g_str_has_suffix(scope, "::") || strchr(scope, '(');
    return is_unnamed ? name : arena_printf(clang->arena, "%s::%s", scope, name);
}

/* The file's own routines go by their plain names; all else by one that holds in any scope. */
static const char *name_of(const Reader *reader, CXCursor declaration)
{
    const Clang *clang = reader->clang;
    bool is_data =
        declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_EnumConstantDecl;
    bool is_own =
        !is_data && libclang_expansion_offset(clang, clang->getCursorLocation(declaration)) >= 0;
    if (!reader->details->is_cpp || is_own)
        return libclang_name(clang, declaration);
    const char *name = read_qualified_name(clang, declaration);
    CXCursor parent = clang->getCursorSemanticParent(declaration);
    const bool may_be_hidden = is_data && libclang_is_file_scope(clang, parent) &&
                               g_hash_table_contains(reader->inner_names, name);
    return may_be_hidden ? arena_printf(clang->arena, "::%s", name) : name;
}

const Symbol *read_symbol(Reader *reader, CXCursor declaration)
{
    const Clang *clang = reader->clang;
    void *identity = (void *)libclang_identity(clang, declaration);
    Symbol *symbol = g_hash_table_lookup(reader->symbols, identity);
    if (symbol)
        return symbol;
    declaration = clang->getCursorReferenced(declaration);
    symbol = ARENA_NEW(reader->arena, Symbol);
    g_hash_table_insert(reader->symbols, identity, symbol);
    symbol->name = arena_strdup(reader->arena, name_of(reader, declaration));
    g_hash_table_add(reader->unit->names, (void *)symbol->name);
    bindings_intend(reader->details->bindings, clang, symbol, declaration);
    symbol->span = text_extent(reader->text, declaration);
    symbol->type = &type_unknown;
    if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl) {
        describe_variable(reader, declaration, symbol);
    } else if (declaration.kind == CXCursor_EnumConstantDecl) {
        describe_enumerator(reader, declaration, symbol);
    } else if (declaration.kind == CXCursor_NonTypeTemplateParameter) {
        symbol->kind = SYMBOL_CONSTANT;
        symbol->type = read_type(reader, clang->getCursorType(declaration));
    } else {
        symbol->kind = SYMBOL_ROUTINE;
        symbol->type = read_type(reader, clang->getCursorResultType(declaration));
        symbol->purity = purity_of(reader, declaration, libclang_name(clang, declaration));
        find_linkage(reader, declaration, symbol);
    }
    return symbol;
}
