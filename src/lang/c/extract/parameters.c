/* Decides how the new function gets each variable. It is declared in the user's own words, which
 * hold in every build. */
#include "effects/effects.h"
#include "effects/liveness.h"
#include "lang/c/extract/moved.h"

#include <string.h>

enum { LARGEST_COPY = 256 }; /* bytes */

/* A variable's declaration, without its value. */
typedef struct {
    Tokens tokens;
    TokenRange type, shape;
    int name;
} Declaration;

static Tokens tokens_of_file(Arena *arena, const Parse *parse, CXFile file)
{
    const Clang *clang = parse->clang;
    size_t size = 0;
    if (clang->File_isEqual(file, clang->file))
        return parse->tokens;
    const char *text = clang->getFileContents(clang->unit, file, &size);
    return tokens_scan(arena, source_new(arena, "header.h", text ? text : "", (int)size));
}

/* A parameter's name may be an argument of a macro, which is then all of its declaration. */
static bool find_declaration(Arena *arena, const Parse *parse, const Outer *outer,
                             Declaration *found)
{
    const Clang *clang = parse->clang;
    CXFile file = NULL;
    unsigned begin = 0, name = 0;
    clang->getExpansionLocation(libclang_begin(clang, outer->cursor), &file, NULL, NULL, &begin);
    clang->getFileLocation(clang->getCursorLocation(outer->cursor), NULL, NULL, NULL, &name);
    found->tokens = tokens_of_file(arena, parse, file);
    const Tokens *tokens = &found->tokens;
    const int first = tokens_at(tokens, outer->statement < 0 ? (int)begin : outer->statement);
    found->name = tokens_at(tokens, (int)name);
    if (!tokens_is(tokens, found->name, outer->name))
        return false;
    int last = first;
    while (last <= found->name)
        last = tokens_skip(tokens, last);
    const int end =
        tokens_find_outside(tokens, (TokenRange){last, tokens->list.count}, ", ; ) = :");
    if (outer->cursor.kind == CXCursor_ParmDecl && !tokens_is(tokens, end, ";") &&
        !tokens_is(tokens, first - 1, ") ;")) {
        found->type = (TokenRange){first, first};
        found->shape = (TokenRange){first, end};
        return true;
    }
    const Declarators all = tokens_declarators(arena, tokens, (TokenRange){first, end});
    for (int i = 0; i < all.count; i++)
        if (all.items[i].name == found->name) {
            found->type = all.items[i].type;
            found->shape = all.items[i].shape;
            return true;
        }
    return false;
}

/* A second promise of no aliasing could be false where the function's own is true. */
static void append_words(const Declaration *declaration, TokenRange range, const char *name,
                         GString *out)
{
    const Tokens *tokens = &declaration->tokens;
    for (int i = range.first; i < range.end; i++) {
        const Token *token = &tokens->list.items[i];
        if (out->len && (i == range.first || token[-1].end < token->begin) &&
            !strchr(" [(*&", out->str[out->len - 1]))
            g_string_append_c(out, ' ');
        if (tokens_is(tokens, i, "__attribute__ alignas _Alignas"))
            i = tokens_skip(tokens, i + 1) - 1;
        else if (tokens_is(tokens, i, "constexpr"))
            g_string_append(out, "const");
        else if (!tokens_is(tokens, i,
                            "static register extern mutable thread_local _Thread_local __thread "
                            "restrict __restrict __restrict__"))
            g_string_append(out, i == declaration->name ? name : token->text);
    }
}

/* `name` takes the place of the variable's own. */
static const char *declare(Moved *moved, const Parse *parse, const Outer *outer,
                           const Declaration *declaration, const char *name)
{
    const Clang *clang = parse->clang;
    const Tokens *tokens = &declaration->tokens;
    GString *text = arena_string(moved->arena);
    if (tokens_find(tokens, declaration->type, "auto __auto_type") >= 0) {
        const char *type =
            libclang_string(clang, clang->getTypeSpelling(clang->getCursorType(outer->cursor)));
        return arena_printf(moved->arena, "%s%s%s", type,
                            strchr("*&", type[strlen(type) - 1]) ? "" : " ", name);
    }
    if (!g_ascii_isalpha(*name) && *name != '_' && tokens_is(tokens, declaration->name + 1, "["))
        name = arena_printf(moved->arena, "(%s)", name);
    append_words(declaration, declaration->type, name, text);
    append_words(declaration, declaration->shape, name, text);
    const bool is_constant_object = outer->cursor.kind == CXCursor_FieldDecl &&
                                    clang->CXXMethod_isConst(moved->function) &&
                                    tokens_find(tokens, declaration->type, "const mutable") < 0;
    const CXType type = clang->getCursorType(outer->cursor);
    if (is_constant_object && !libclang_is_reference(type) &&
        libclang_canonical_type(clang, outer->cursor).kind != CXType_Pointer)
        g_string_prepend(text, "const ");
    return g_strchomp(text->str);
}

/* The innermost variable of that name among the first `count`. */
static Outer *outer_named(const Moved *moved, const char *name, int count)
{
    for (int i = count - 1; i >= 0; i--)
        if (g_str_equal(moved->outers.items[i].name, name) &&
            moved->outers.items[i].cursor.kind != CXCursor_FieldDecl)
            return &moved->outers.items[i];
    return NULL;
}

static void use_names(Moved *moved, const Tokens *tokens, TokenRange range, int count,
                      GHashTable *except)
{
    for (int i = range.first; i < range.end; i++) {
        const char *name = tokens_text(tokens, i);
        Outer *outer = tokens_is(tokens, i - 1, ". -> ::") ? NULL : outer_named(moved, name, count);
        if (outer && !(except && g_hash_table_contains(except, name)))
            outer->is_used = true;
    }
}

/* A clause such as private(a) means the array itself, where a parameter is only a pointer. */
static void note_clauses(Moved *moved, const Tokens *tokens, TokenRange range)
{
    bool is_shared = false;
    for (int i = range.first; i < range.end; i++) {
        if (!tokens->list.items[i].is_directive)
            continue;
        if (tokens_is(tokens, i, "("))
            is_shared = tokens_is(tokens, i - 1, "shared");
        Outer *outer = outer_named(moved, tokens_text(tokens, i), moved->outers.count);
        if (outer && !is_shared)
            outer->needs_size = true;
    }
}

/* Whether the rows of an array, or of one that is pointed at, have a size that only the running
 * program knows, and that the tree does not give. */
static bool has_unknown_rows(const Clang *clang, const Outer *outer, const Symbol *symbol)
{
    const CXType whole = libclang_canonical_type(clang, outer->cursor);
    CXType type = whole.kind == CXType_Pointer ? clang->getPointeeType(whole)
                                               : clang->getArrayElementType(whole);
    while (type.kind == CXType_ConstantArray || type.kind == CXType_Pointer)
        type = type.kind == CXType_Pointer ? clang->getPointeeType(type)
                                           : clang->getArrayElementType(type);
    if (type.kind != CXType_VariableArray)
        return false;
    for (const Type *own = symbol ? symbol->type : NULL; own; own = own->element)
        for (int i = own == symbol->type; own->kind == TYPE_ARRAY && i < own->rank; i++)
            if (!own->dimensions || !own->dimensions[i].extent)
                return true;
    return !symbol;
}

static const Symbol *symbol_named(const SymbolList *symbols, const char *name)
{
    for (int i = 0; i < symbols->count; i++)
        if (g_str_equal(symbols->items[i]->name, name) && !symbols->items[i]->is_generated)
            return symbols->items[i];
    return NULL;
}

typedef enum { BY_VALUE, BY_REFERENCE, AS_SCRATCH, COPIED_BACK, NOT_AT_ALL } Passing;

static bool find_address(const Expr *expr, void *context)
{
    const Symbol **symbol = context;
    if (expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS &&
        expr_variable(expr->operands.items[0]) == *symbol)
        *symbol = NULL;
    return true;
}

/* `symbol` is NULL if the tree does not use the variable, though the text does. */
static Passing choose(const Moved *moved, const Parse *parse, const Outer *outer,
                      const Symbol *symbol)
{
    const Clang *clang = parse->clang;
    const Site *site = &moved->extraction->site;
    const CXType type = libclang_canonical_type(clang, outer->cursor);
    const Passing shared = parse->is_cpp ? BY_REFERENCE : NOT_AT_ALL;
    if (libclang_is_reference(type))
        return BY_VALUE;
    if (libclang_is_array(type) && outer->cursor.kind != CXCursor_ParmDecl)
        return outer->needs_size ? shared : BY_VALUE;
    if (outer->cursor.kind == CXCursor_FieldDecl)
        return type.kind == CXType_Pointer && clang->CXXMethod_isConst(moved->function) ? BY_VALUE
                                                                                        : shared;
    const bool is_record = type.kind == CXType_Record || type.kind == CXType_Unexposed;
    if (clang->isVolatileQualifiedType(type) ||
        (is_record && (parse->is_cpp || clang->Type_getSizeOf(type) > LARGEST_COPY)))
        return shared;
    const Effects effects = effects_of_stmt(site->unit, moved->body);
    if (!symbol)
        return clang->isConstQualifiedType(type) || !(effects.opaque || effects.unknown_call)
                   ? BY_VALUE
                   : shared;
    const Symbol *unless_taken = symbol;
    stmt_walk_exprs(moved->body, find_address, (void *)&unless_taken);
    if (unless_taken &&
        (symbol->type->is_const || !effects_may_write(site->unit, &effects, symbol)))
        return BY_VALUE;
    if (is_record || effects_escapes(symbol))
        return shared;
    if (!liveness_after(site, symbol))
        return outer->cursor.kind != CXCursor_ParmDecl &&
                       extraction_is_scratch(site, moved->body, symbol)
                   ? AS_SCRATCH
                   : BY_VALUE;
    return COPIED_BACK;
}

static void add_parameter(Moved *moved, const char *parameter, const char *argument)
{
    VECTOR_PUSH(moved->arena, &moved->parameters, parameter);
    VECTOR_PUSH(moved->arena, &moved->arguments, argument);
}

static void copy_back(Moved *moved, const Parse *parse, const Outer *outer,
                      const Declaration *declaration)
{
    Arena *arena = moved->arena;
    const char *name = outer->name, *place = arena_printf(arena, "%s_at", name);
    while (g_hash_table_contains(moved->extraction->site.unit->names, place) ||
           g_hash_table_contains(moved->own, place))
        place = arena_printf(arena, "%s_", place);
    add_parameter(moved,
                  declare(moved, parse, outer, declaration, arena_printf(arena, "*%s", place)),
                  arena_printf(arena, "&%s", name));
    VECTOR_PUSH(
        arena, &moved->before,
        arena_printf(arena, "%s = *%s;", declare(moved, parse, outer, declaration, name), place));
    VECTOR_PUSH(arena, &moved->after, arena_printf(arena, "*%s = %s;", place, name));
}

/* Variables of one plain type share a declaration. */
static void add_scratch(Moved *moved, const char *declaration, const char *name)
{
    Arena *arena = moved->arena;
    const size_t type = strlen(declaration) - strlen(name);
    const char **last = moved->before.count ? &moved->before.items[moved->before.count - 1] : NULL;
    if (last && g_str_has_suffix(declaration, name) && !strpbrk(declaration, "*([") &&
        !strpbrk(*last, "*([=") && strncmp(*last, declaration, type) == 0 &&
        strchr(",;", (*last)[type + strcspn(*last + type, " ,;")]))
        *last = arena_printf(arena, "%.*s, %s;", (int)strlen(*last) - 1, *last, name);
    else
        VECTOR_PUSH(arena, &moved->before, arena_printf(arena, "%s;", declaration));
}

static void pass(Moved *moved, const Parse *parse, const Outer *outer,
                 const Declaration *declaration, const Symbol *symbol)
{
    const Passing passing = choose(moved, parse, outer, symbol);
    const char *name = outer->name;
    if (has_unknown_rows(parse->clang, outer, symbol) ||
        (symbol && !extraction_keeps_bounds(&moved->extraction->site, symbol)))
        moved_fail(moved, "the size of '%s' may have changed since it was declared", name);
    g_hash_table_insert(moved->types, (void *)name, (void *)moved_type(parse, outer->cursor));
    moved->must_inline |=
        passing != AS_SCRATCH && (passing != BY_VALUE || outer->cursor.kind != CXCursor_ParmDecl ||
                                  tokens_find(&declaration->tokens, declaration->shape,
                                              "restrict __restrict __restrict__") >= 0);
    switch (passing) {
    case BY_VALUE:
        add_parameter(moved, declare(moved, parse, outer, declaration, name), name);
        break;
    case BY_REFERENCE:
        add_parameter(
            moved,
            declare(moved, parse, outer, declaration, arena_printf(moved->arena, "&%s", name)),
            name);
        break;
    case AS_SCRATCH:
        add_scratch(moved, declare(moved, parse, outer, declaration, name), name);
        break;
    case COPIED_BACK:
        copy_back(moved, parse, outer, declaration);
        break;
    case NOT_AT_ALL:
        moved_fail(moved, "a copy of '%s' would not do", name);
        break;
    }
}

/* Such a promise, from a macro or a typedef, stays true if no pointer can have been made from it.
 */
static void check_restrict(Moved *moved, const Parse *parse, const Declaration *declarations,
                           const SymbolList *symbols)
{
    const char *promised = NULL;
    bool may_be_derived = false;
    for (int i = 0; i < moved->outers.count; i++) {
        const Outer *outer = &moved->outers.items[i];
        const CXType type = libclang_canonical_type(parse->clang, outer->cursor);
        const Symbol *symbol = symbol_named(symbols, outer->name);
        if (!outer->is_used)
            continue;
        if ((parse->clang->isRestrictQualifiedType(type) ||
             (symbol && symbol->type->is_restrict)) &&
            tokens_find(&declarations[i].tokens, declarations[i].shape,
                        "restrict __restrict __restrict__") < 0)
            promised = outer->name;
        may_be_derived |= outer->cursor.kind != CXCursor_ParmDecl && !libclang_is_array(type) &&
                          !(symbol && type_is_arithmetic(symbol->type));
    }
    for (int i = 0; i < symbols->count; i++)
        may_be_derived |= symbols->items[i]->kind == SYMBOL_GLOBAL &&
                          (symbols->items[i]->type->kind == TYPE_POINTER ||
                           symbols->items[i]->type->kind == TYPE_RECORD);
    if (promised && may_be_derived)
        moved_fail(moved, "another pointer in it may come from the restrict pointer '%s'",
                   promised);
}

void moved_pass_variables(Moved *moved, const Parse *parse)
{
    Arena *arena = moved->arena;
    const Outers *outers = &moved->outers;
    /* Directives, and text that another build compiles, name variables too. */
    use_names(moved, &parse->tokens, tokens_in(&parse->tokens, moved->range), outers->count,
              moved->own);
    note_clauses(moved, &parse->tokens, tokens_in(&parse->tokens, moved->range));
    Declaration *declarations = ARENA_ARRAY(arena, Declaration, outers->count);
    for (int i = outers->count - 1; i >= 0; i--) {
        const Outer *outer = &outers->items[i];
        Declaration *own = &declarations[i];
        if (!outer->is_used)
            continue;
        if (outer->cursor.kind != CXCursor_FieldDecl &&
            outer_named(moved, outer->name, outers->count) != outer)
            moved_fail(moved, "two variables are called '%s'", outer->name);
        else if (!find_declaration(arena, parse, outer, own))
            moved_fail(moved, "a macro declares '%s'", outer->name);
        else if (outer->cursor.kind != CXCursor_FieldDecl)
            use_names(moved, &own->tokens, own->shape, i, NULL);
    }
    const SymbolList symbols = extraction_variables(arena, moved->body);
    moved->types = arena_string_table(arena);
    for (int i = 0; i < outers->count && !moved->extraction->why_not; i++)
        if (outers->items[i].is_used)
            pass(moved, parse, &outers->items[i], &declarations[i],
                 symbol_named(&symbols, outers->items[i].name));
    if (!moved->extraction->why_not)
        check_restrict(moved, parse, declarations, &symbols);
}
