/* Which structs and classes are plain, and their fields. */
#include "lang/c/read/record/record.h"

#include "base/wordlist.h"

#include <string.h>

typedef struct {
    const Clang *clang;
    CursorList fields;
} Gathering;

static enum CXVisitorResult gather_field(CXCursor field, CXClientData context)
{
    Gathering *gathering = context;
    VECTOR_PUSH(gathering->clang->arena, &gathering->fields, field);
    return CXVisit_Continue;
}

static CursorList fields_of(const Clang *clang, CXType record)
{
    Gathering gathering = {.clang = clang};
    clang->Type_visitFields(clang->getCanonicalType(record), gather_field, &gathering);
    return gathering.fields;
}

static CXType type_of(const Reader *reader, const Record *record)
{
    return *(const CXType *)g_hash_table_lookup(reader->records, record);
}

/* Of the expressions in a field's declaration, only its value can end it. */
CXCursor read_field_default(const Reader *reader, const Record *record, int index)
{
    const Clang *clang = reader->clang;
    const CXCursor field = fields_of(clang, type_of(reader, record)).items[index];
    const CursorList parts = libclang_operands(clang, field);
    if (parts.count == 0)
        return clang->getNullCursor();
    const CXCursor last = parts.items[parts.count - 1];
    const bool ends_it = libclang_end(clang, last).int_data == libclang_end(clang, field).int_data;
    return ends_it ? last : clang->getNullCursor();
}

/* The text that defines a class: libclang shows no members of a template's instance. */
static CXCursor pattern_of(const Clang *clang, CXType record)
{
    CXCursor pattern =
        clang->getCursorDefinition(clang->getTypeDeclaration(clang->getCanonicalType(record)));
    for (;;) {
        const CursorList members = libclang_children(clang, pattern);
        const CXCursor source = clang->getSpecializedCursorTemplate(pattern);
        bool has_field = false;
        for (int i = 0; i < members.count; i++)
            has_field |= members.items[i].kind == CXCursor_FieldDecl;
        if (has_field || clang->Cursor_isNull(source))
            return pattern;
        pattern = clang->getCursorDefinition(source);
    }
}

static bool is_constructor(const Clang *clang, CXCursor member)
{
    return member.kind == CXCursor_Constructor ||
           (member.kind == CXCursor_FunctionTemplate &&
            clang->getTemplateCursorKind(member) == CXCursor_Constructor);
}

bool read_has_constructor(const Reader *reader, const Record *record, CXCursor *without_arguments)
{
    const Clang *clang = reader->clang;
    const CursorList members = libclang_children(clang, pattern_of(clang, type_of(reader, record)));
    bool has_one = false;
    *without_arguments = clang->getNullCursor();
    for (int i = 0; i < members.count; i++) {
        const CXCursor member = members.items[i];
        if (!is_constructor(clang, member) || clang->CXXMethod_isDefaulted(member))
            continue;
        has_one = true;
        if (member.kind != CXCursor_Constructor ||
            clang->CXXConstructor_isDefaultConstructor(member))
            *without_arguments = member;
    }
    return has_one;
}

static bool is_outsider(const Clang *clang, CXCursor cursor)
{
    const CXCursor named = clang->getCursorReferenced(cursor);
    return cursor.kind == CXCursor_CXXThrowExpr || cursor.kind == CXCursor_CXXNewExpr ||
           (cursor.kind == CXCursor_DeclRefExpr && named.kind == CXCursor_VarDecl &&
            clang->Cursor_hasVarDeclGlobalStorage(named) == 1 &&
            !clang->isConstQualifiedType(libclang_canonical_type(clang, named)));
}

static enum CXChildVisitResult find_any_outsider(CXCursor cursor, CXCursor parent,
                                                 CXClientData context)
{
    (void)parent;
    return cursor.kind == CXCursor_CallExpr || is_outsider(context, cursor) ? CXChildVisit_Break
                                                                            : CXChildVisit_Recurse;
}

static enum CXChildVisitResult find_outsider(CXCursor cursor, CXCursor parent, CXClientData context)
{
    (void)parent;
    const Clang *clang = context;
    const CXCursor named = clang->getCursorReferenced(cursor);
    bool is_outside = is_outsider(clang, cursor);
    if (cursor.kind == CXCursor_CallExpr && !clang->CXXMethod_isDefaulted(named))
        is_outside =
            named.kind != CXCursor_Constructor ||
            clang->Cursor_isNull(clang->getCursorDefinition(named)) ||
            clang->visitChildren(clang->getCursorDefinition(named), find_any_outsider, context);
    return is_outside ? CXChildVisit_Break : CXChildVisit_Recurse;
}

/* Whether code that a declaration runs can only set the new object. A declaration that is printed
 * from the tree runs it again. */
static bool keeps_to_itself(const Clang *clang, CXCursor code)
{
    return !clang->Cursor_isNull(code) && !clang->visitChildren(code, find_outsider, (void *)clang);
}

static GString *words_of(const Clang *clang, CXCursor cursor)
{
    const StringList words = libclang_words(clang, clang->getCursorExtent(cursor));
    GString *text = arena_string(clang->arena);
    for (int i = 0; i < words.count; i++)
        g_string_append_printf(text, "%s ", words.items[i]);
    g_string_replace(text, "this -> ", "", 0);
    return text;
}

/* Whether a copy constructor or assignment is spelled out, field by field. */
static bool copies_fields(const Clang *clang, CXCursor method, CXType record)
{
    const CXCursor definition = clang->getCursorDefinition(method);
    if (clang->Cursor_isNull(definition) || clang->Cursor_getNumArguments(definition) != 1)
        return false;
    const char *other = libclang_name(clang, clang->Cursor_getArgument(definition, 0));
    GString *text = words_of(clang, definition);
    const CursorList fields = fields_of(clang, record);
    for (int i = 0; i < fields.count; i++) {
        const char *name = libclang_name(clang, fields.items[i]);
        const char *source = arena_printf(clang->arena, "%s . %s", other, name);
        if (!g_string_replace(text, arena_printf(clang->arena, " %s = %s ;", name, source), "",
                              1) &&
            !g_string_replace(text, arena_printf(clang->arena, " %s ( %s )", name, source), "", 1))
            return false;
    }
    return g_regex_match_simple("^[^(]*\\([^()]*\\) (noexcept )?(: (, )*)?"
                                "\\{ (return \\* this ; )?\\} $",
                                text->str, G_REGEX_RAW, 0);
}

static bool is_plain_member(const Clang *clang, CXCursor member, CXType record)
{
    const char *name = libclang_name(clang, member);
    if (member.kind == CXCursor_CXXBaseSpecifier || clang->CXXMethod_isVirtual(member) ||
        (member.kind == CXCursor_FunctionTemplate && g_str_equal(name, "operator=")) ||
        (g_str_equal(name, "operator&") && clang->Cursor_getNumArguments(member) < 1))
        return false;
    if (member.kind == CXCursor_FieldDecl)
        return keeps_to_itself(clang, member);
    if (clang->CXXMethod_isDefaulted(member))
        return true;
    const CXCursor definition = clang->getCursorDefinition(member);
    if (member.kind == CXCursor_Destructor)
        return !clang->Cursor_isNull(definition) &&
               g_str_has_suffix(words_of(clang, definition)->str, ") { } ");
    if (clang->CXXConstructor_isCopyConstructor(member) ||
        clang->CXXConstructor_isMoveConstructor(member) ||
        clang->CXXMethod_isCopyAssignmentOperator(member) ||
        clang->CXXMethod_isMoveAssignmentOperator(member))
        return copies_fields(clang, member, record);
    return !is_constructor(clang, member) ||
           (member.kind == CXCursor_Constructor &&
            !clang->CXXConstructor_isDefaultConstructor(member)) ||
           keeps_to_itself(clang, definition);
}

/* Another build may give it other fields if an #if or a macro stands in its text. */
static bool has_fixed_text(const Reader *reader, CXCursor pattern)
{
    const Clang *clang = reader->clang;
    const StringList words = libclang_words(clang, clang->getCursorExtent(pattern));
    for (int i = 0; i < words.count; i++) {
        const Macro *macro = g_hash_table_lookup(reader->text->macros, words.items[i]);
        const bool is_whole_line = macro && i > 0 && i + 1 < words.count &&
                                   wordlist_has("{ ;", words.items[i - 1]) &&
                                   wordlist_has("} ;", words.items[i + 1]);
        if (g_str_equal(words.items[i], "#") || is_whole_line)
            return false;
    }
    return words.count > 0;
}

typedef struct {
    const Clang *clang;
    const void *pattern;
    int numbers; /* among the template's parameters */
    int due;     /* of those, after its name */
} Sizing;

/* The expressions that follow a template's name among a cursor's children are its arguments. */
static enum CXChildVisitResult find_named_size(CXCursor cursor, CXCursor parent,
                                               CXClientData context)
{
    (void)parent;
    Sizing *sizing = context;
    const Clang *clang = sizing->clang;
    if (libclang_is_system(clang, cursor))
        return CXChildVisit_Continue;
    const CXCursor named = clang->getCursorReferenced(cursor);
    if (cursor.kind == CXCursor_TemplateRef && libclang_identity(clang, named) == sizing->pattern)
        sizing->due = sizing->numbers;
    if (sizing->due == 0 || !clang->isExpression(cursor.kind))
        return CXChildVisit_Recurse;
    sizing->due--;
    unsigned written = 0, expanded = 0;
    clang->getSpellingLocation(libclang_begin(clang, cursor), NULL, NULL, NULL, &written);
    clang->getExpansionLocation(libclang_begin(clang, cursor), NULL, NULL, NULL, &expanded);
    return (cursor.kind == CXCursor_IntegerLiteral && written == expanded) ||
                   named.kind == CXCursor_NonTypeTemplateParameter
               ? CXChildVisit_Continue
               : CXChildVisit_Break;
}

/* Whether the program gives the template plain numbers only, which no other build changes. */
static bool has_fixed_sizes(const Clang *clang, CXCursor pattern)
{
    const CursorList members = libclang_children(clang, pattern);
    Sizing sizing = {.clang = clang, .pattern = libclang_identity(clang, pattern)};
    for (int i = 0; i < members.count; i++)
        sizing.numbers += members.items[i].kind == CXCursor_NonTypeTemplateParameter;
    return sizing.numbers == 0 ||
           (pattern.kind == CXCursor_ClassTemplate &&
            !clang->visitChildren(clang->getTranslationUnitCursor(clang->unit), find_named_size,
                                  &sizing));
}

/* Extents that are parameters of the template are plain numbers. */
static const Type *type_of_field(Reader *reader, CXCursor field)
{
    const Clang *clang = reader->clang;
    const CursorList parts = libclang_operands(clang, field);
    const Type *type = read_type(reader, clang->getCursorType(field));
    bool has_parameters = type->rank > 0 && parts.count >= type->rank;
    for (int i = 0; i < type->rank && has_parameters; i++) {
        const CXCursor extent = libclang_written(clang, parts.items[i]);
        const CXCursor named = clang->getCursorReferenced(extent);
        has_parameters =
            extent.kind == CXCursor_DeclRefExpr &&
            (!clang->isDeclaration(named.kind) || named.kind == CXCursor_NonTypeTemplateParameter);
    }
    return has_parameters ? type : read_declared_type(reader, field);
}

static bool add_field(Reader *reader, CXCursor cursor, Record *record)
{
    const Clang *clang = reader->clang;
    const Field field = {arena_strdup(reader->arena, libclang_name(clang, cursor)),
                         type_of_field(reader, cursor)};
    const Type *cell = field.type->kind == TYPE_ARRAY ? field.type->element : field.type;
    const enum CX_CXXAccessSpecifier access = clang->getCXXAccessSpecifier(cursor);
    bindings_intend(reader->details->bindings, clang, field.name, cursor);
    VECTOR_PUSH(reader->arena, &record->fields, field);
    return (g_ascii_isalpha(*field.name) || *field.name == '_') && !strchr(field.name, ' ') &&
           !g_hash_table_contains(reader->text->macros, field.name) && access != CX_CXXPrivate &&
           access != CX_CXXProtected && !clang->Cursor_isBitField(cursor) && !cell->is_const &&
           !cell->is_volatile && !libclang_is_reference(libclang_canonical_type(clang, cursor)) &&
           (type_is_scalar(cell) || (cell->record && cell->record->is_plain));
}

const Record *read_record(Reader *reader, CXType canonical)
{
    const Clang *clang = reader->clang;
    const CXCursor declaration = clang->getTypeDeclaration(canonical);
    if (reader->details->is_literal || libclang_is_system(clang, declaration) ||
        declaration.kind == CXCursor_UnionDecl || clang->Type_getSizeOf(canonical) <= 0)
        return NULL;
    void *identity = (void *)libclang_identity(clang, declaration);
    Record *record = g_hash_table_lookup(reader->records, identity);
    if (record)
        return record;
    record = ARENA_NEW(reader->arena, Record);
    g_hash_table_insert(reader->records, identity, record);
    g_hash_table_insert(reader->records, record,
                        arena_copy(clang->arena, &canonical, sizeof canonical));
    const CXCursor pattern = pattern_of(clang, canonical);
    const CursorList fields = fields_of(clang, canonical);
    const CursorList members = libclang_children(clang, pattern);
    bool is_plain =
        fields.count > 0 && has_fixed_text(reader, pattern) && has_fixed_sizes(clang, pattern);
    for (int i = 0; i < members.count && is_plain && reader->details->is_cpp; i++)
        is_plain = is_plain_member(clang, members.items[i], canonical);
    const Frame *frame = reader->frame;
    reader->frame = NULL;
    for (int i = 0; i < fields.count && is_plain; i++)
        is_plain = add_field(reader, fields.items[i], record);
    reader->frame = frame;
    record->is_plain = is_plain;
    return record;
}
