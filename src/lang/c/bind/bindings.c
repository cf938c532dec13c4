/* Finds the declaration behind each name in a file. */
#include "lang/c/bind/bindings.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

static bool is_record(CXCursor cursor)
{
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_UnionDecl;
}

static bool is_local(const Clang *clang, CXCursor declaration)
{
    if (declaration.kind == CXCursor_ParmDecl ||
        (declaration.kind >= CXCursor_TemplateTypeParameter &&
         declaration.kind <= CXCursor_TemplateTemplateParameter))
        return true;
    if (clang->getCursorLinkage(declaration) == CXLinkage_External)
        return false;
    CXCursor parent = clang->getCursorSemanticParent(declaration);
    return clang->isDeclaration(parent.kind) &&
           (libclang_is_function(parent) || is_local(clang, parent));
}

/* Clang names an unnamed type by its line, which a rewrite moves. */
static const char *without_places(Arena *arena, const char *name)
{
    GString *rest = arena_string(arena);
    for (const char *place = strstr(name, " at "); place; place = strstr(name, " at ")) {
        g_string_append_len(rest, name, place - name);
        name = place + strcspn(place, ")");
    }
    return g_string_append(rest, name)->str;
}

static const char *type_name(const Clang *clang, CXCursor cursor)
{
    CXString name = clang->getTypeSpelling(libclang_canonical_type(clang, cursor));
    return without_places(clang->arena, libclang_string(clang, name));
}

/* "::outer::inner::". Scopes that need no naming are left out, unless `is_exact`. */
static const char *scope_name(const Clang *clang, CXCursor scope, bool is_exact)
{
    if (!clang->isDeclaration(scope.kind))
        return "::";
    if (is_record(scope))
        return arena_printf(clang->arena, "::%s::", type_name(clang, scope));
    const char *outer = scope_name(clang, clang->getCursorSemanticParent(scope), is_exact);
    const char *name = without_places(clang->arena, libclang_name(clang, scope));
    const bool is_unnamed = !*name || strchr(name, '(');
    if (scope.kind == CXCursor_LinkageSpec ||
        (!is_exact && (is_unnamed || clang->Cursor_isInlineNamespace(scope))))
        return outer;
    return arena_printf(clang->arena, "%s%s::", outer, *name ? name : "(anonymous)");
}

static const char *spelling_of(Arena *arena, const Clang *clang, CXCursor declaration,
                               const char *name)
{
    const bool needs_object =
        declaration.kind == CXCursor_FieldDecl ||
        (declaration.kind == CXCursor_CXXMethod && !clang->CXXMethod_isStatic(declaration));
    const char *scope = scope_name(clang, clang->getCursorSemanticParent(declaration), false);
    if (needs_object || strchr(scope, '('))
        return NULL;
    return arena_printf(arena, "%s%s", scope + (g_str_has_prefix(scope, "::std::") ? 2 : 0), name);
}

static int offset_of(const Clang *clang, CXSourceLocation location)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang->getFileLocation(location, &file, NULL, NULL, &offset);
    return file && clang->File_isEqual(file, clang->file) ? (int)offset : -1;
}

/* The linker makes one thing of the functions and variables that several files declare. */
static void find_home(Arena *arena, const Clang *clang, CXCursor declaration, Entity *entity)
{
    const bool is_linked =
        (libclang_is_function(declaration) || declaration.kind == CXCursor_VarDecl) &&
        clang->getCursorLinkage(declaration) == CXLinkage_External;
    const CXCursor definition = clang->getCursorDefinition(declaration);
    CXFile file = NULL;
    clang->getExpansionLocation(
        clang->getCursorLocation(clang->Cursor_isNull(definition) ? declaration : definition),
        &file, NULL, NULL, NULL);
    if (is_linked || entity->is_system || !file)
        return;
    const char *path = libclang_string(clang, clang->getFileName(file));
    const char *real = path_real(arena, path);
    entity->home = real ? real : arena_strdup(arena, path);
    entity->is_in_file = clang->File_isEqual(file, clang->file);
}

/* The library's methods do the same for a const object as for another, so they go without type. */
const Entity *bindings_entity(Bindings *bindings, const Clang *clang, CXCursor declaration)
{
    Arena *arena = bindings->arena;
    void *identity = (void *)libclang_identity(clang, declaration);
    Entity *entity = g_hash_table_lookup(bindings->entities, identity);
    if (entity)
        return entity;
    entity = ARENA_NEW(arena, Entity);
    g_hash_table_insert(bindings->entities, identity, entity);
    entity->name = entity->key = without_places(arena, libclang_name(clang, declaration));
    entity->is_system = libclang_is_system(clang, declaration);
    entity->offset = -1;
    if (is_local(clang, declaration)) {
        entity->offset = offset_of(clang, clang->getCursorLocation(declaration));
        return entity;
    }
    const bool has_type = libclang_is_function(declaration) &&
                          !(entity->is_system && declaration.kind == CXCursor_CXXMethod);
    entity->key = arena_printf(
        arena, "%s%s%s%s", scope_name(clang, clang->getCursorSemanticParent(declaration), true),
        entity->name, has_type ? ", " : "", has_type ? type_name(clang, declaration) : "");
    entity->spelling = spelling_of(arena, clang, declaration, entity->name);
    find_home(arena, clang, declaration, entity);
    return entity;
}

void bindings_intend(Bindings *bindings, const Clang *clang, const void *key, CXCursor declaration)
{
    if (bindings && clang->isDeclaration(declaration.kind))
        g_hash_table_insert(bindings->intended, (void *)key,
                            (void *)bindings_entity(bindings, clang, declaration));
}

typedef struct {
    Bindings *bindings;
    const Clang *clang;
    const char *instance;
    TypedNodes *nodes;
} Scan;

static void note_name(const Scan *scan, CXCursor cursor)
{
    const Clang *clang = scan->clang;
    CXCursor declaration = clang->getCursorReferenced(cursor);
    const int offset = offset_of(clang, clang->getCursorLocation(cursor));
    if (offset < 0 || !clang->isDeclaration(declaration.kind) ||
        declaration.kind == CXCursor_ConversionFunction)
        return;
    const NameUse use = {offset, bindings_entity(scan->bindings, clang, declaration),
                         scan->instance};
    /* A range-for has an iterator of clang's own, which is named after its depth. */
    if (*use.entity->name && !g_str_has_prefix(use.entity->name, "__begin"))
        VECTOR_PUSH(scan->bindings->arena, &scan->bindings->names, use);
}

static void note_node(const Scan *scan, CXCursor cursor)
{
    const Clang *clang = scan->clang;
    TypedNode node = {cursor, .instance = scan->instance};
    if (clang->isDeclaration(cursor.kind)) {
        node.begin = node.end = offset_of(clang, clang->getCursorLocation(cursor));
    } else {
        node.begin = offset_of(clang, libclang_begin(clang, cursor));
        node.end = offset_of(clang, libclang_end(clang, cursor));
    }
    if (node.begin >= 0 && node.end >= node.begin)
        VECTOR_PUSH(scan->bindings->arena, scan->nodes, node);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData context)
{
    (void)parent;
    const Scan *scan = context;
    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr ||
        cursor.kind == CXCursor_TypeRef)
        note_name(scan, cursor);
    if (scan->nodes &&
        (scan->clang->isDeclaration(cursor.kind) ||
         (scan->clang->isExpression(cursor.kind) && cursor.kind != CXCursor_UnexposedExpr)))
        note_node(scan, cursor);
    return CXChildVisit_Recurse;
}

static void scan_instances(void *offset, void *list, void *context)
{
    (void)offset;
    const CursorList *instances = list;
    Scan scan = *(const Scan *)context;
    for (int i = 0; i < instances->count; i++) {
        CXString name = scan.clang->Cursor_getMangling(instances->items[i]);
        scan.instance = arena_strdup(scan.bindings->arena, libclang_string(scan.clang, name));
        scan.clang->visitChildren(instances->items[i], visit, &scan);
    }
}

static void scan_constants(Bindings *bindings, const Clang *clang, const CursorList *declarations)
{
    for (int i = 0; i < declarations->count; i++) {
        const CXCursor cursor = declarations->items[i];
        const bool is_scope =
            cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec;
        if ((!is_scope && cursor.kind != CXCursor_VarDecl) ||
            libclang_expansion_offset(clang, clang->getCursorLocation(cursor)) < 0)
            continue;
        const CursorList inside = is_scope ? libclang_children(clang, cursor) : (CursorList){0};
        scan_constants(bindings, clang, &inside);
        if (!is_scope)
            bindings_note_constant(bindings, clang, cursor);
    }
}

/* A macro comes before the names in its body. */
static int by_offset(const void *left, const void *right)
{
    const NameUse *a = left, *b = right;
    return a->offset != b->offset ? a->offset - b->offset
                                  : b->entity->is_macro - a->entity->is_macro;
}

Bindings *bindings_scan(Arena *arena, const Clang *clang, const CursorList *top,
                        GHashTable *instances, TypedNodes *nodes)
{
    Bindings *bindings = ARENA_NEW(arena, Bindings);
    *bindings =
        (Bindings){arena, .entities = arena_pointer_table(arena),
                   .intended = arena_pointer_table(arena), .imported = arena_pointer_table(arena)};
    Scan scan = {bindings, clang, .nodes = nodes};
    if (!nodes)
        scan_constants(bindings, clang, top);
    for (int i = 0; i < top->count; i++)
        if (clang->isDeclaration(top->items[i].kind) &&
            libclang_expansion_offset(clang, libclang_begin(clang, top->items[i])) >= 0)
            clang->visitChildren(top->items[i], visit, &scan);
    g_hash_table_foreach(instances, scan_instances, &scan);
    bindings_scan_macros(bindings, clang, top);
    if (bindings->names.count > 1)
        qsort(bindings->names.items, (size_t)bindings->names.count, sizeof(NameUse), by_offset);
    return bindings;
}

int bindings_name_at(const Bindings *bindings, int offset)
{
    int low = 0, high = bindings->names.count;
    while (low < high) {
        const int middle = low + ((high - low) / 2);
        if (bindings->names.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
