/* Finds what the names in a piece of a function mean. */
#include "lang/c/extract/moved.h"

#include <string.h>

typedef struct {
    Moved *moved;
    const Parse *parse;
    int statement;
    bool is_outside_class;
} Scan;

Span moved_extent(const Parse *parse, CXCursor cursor)
{
    const Clang *clang = parse->clang;
    return (Span){parse->tokens.source,
                  libclang_expansion_offset(clang, libclang_begin(clang, cursor)),
                  libclang_expansion_offset(clang, libclang_end(clang, cursor))};
}

static bool is_class(CXCursor cursor)
{
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_ClassTemplate ||
           cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

bool moved_is_method(const Moved *moved, const Parse *parse)
{
    return is_class(parse->clang->getCursorSemanticParent(moved->function)) &&
           !parse->clang->CXXMethod_isStatic(moved->function);
}

const char *moved_type(const Parse *parse, CXCursor variable)
{
    const Clang *clang = parse->clang;
    CXType type =
        clang->getCanonicalType(clang->getNonReferenceType(clang->getCursorType(variable)));
    const bool points = libclang_is_array(type) || type.kind == CXType_Pointer;
    if (points)
        type = libclang_is_array(type) ? clang->getArrayElementType(type)
                                       : clang->getPointeeType(type);
    GString *text = g_string_append(arena_string(clang->arena), points ? "*" : "");
    g_string_append(text, libclang_string(clang, clang->getTypeSpelling(type)));
    g_string_replace(text, "const ", "", 0);
    return text->str;
}

static bool holds(Span outer, Span inner)
{
    return outer.begin >= 0 && span_contains(outer, inner);
}

static bool find_function(Moved *moved, const Parse *parse, CXCursor scope)
{
    const CursorList children = libclang_children(parse->clang, scope);
    for (int i = 0; i < children.count; i++) {
        const CXCursor child = children.items[i];
        if (!parse->clang->isDeclaration(child.kind) ||
            !holds(moved_extent(parse, child), moved->range))
            continue;
        if (libclang_is_function(child) || child.kind == CXCursor_FunctionTemplate) {
            moved->function = child;
            moved->is_in_class = is_class(scope);
            return true;
        }
        if (child.kind != CXCursor_VarDecl && child.kind != CXCursor_FriendDecl &&
            find_function(moved, parse, child))
            return true;
    }
    return false;
}

static Outer *outer_of(const Scan *scan, CXCursor declaration)
{
    Outers *outers = &scan->moved->outers;
    for (int i = 0; i < outers->count; i++)
        if (scan->parse->clang->equalCursors(outers->items[i].cursor, declaration))
            return &outers->items[i];
    return NULL;
}

static void add_outer(const Scan *scan, CXCursor declaration, int statement)
{
    VECTOR_PUSH(
        scan->moved->arena, &scan->moved->outers,
        (Outer){declaration, statement, .name = libclang_name(scan->parse->clang, declaration)});
}

/* Replaces the text from `cursor`'s start up to its name. */
static void reach_by(const Scan *scan, CXCursor cursor, bool is_this, const char *text)
{
    const Clang *clang = scan->parse->clang;
    const Tokens *tokens = &scan->parse->tokens;
    const int begin = libclang_written_offset(clang, libclang_begin(clang, cursor));
    const int end = is_this ? begin + (int)strlen("this")
                            : libclang_written_offset(clang, clang->getCursorLocation(cursor));
    LineSplices *edits = &scan->moved->edits;
    for (int i = 0; i < edits->count; i++)
        if (edits->items[i].begin == begin)
            return;
    if (holds(scan->moved->range, (Span){tokens->source, begin, end}) && begin <= end)
        VECTOR_PUSH(scan->moved->arena, edits, (LineSplice){begin, end, .text = text});
    else
        moved_fail(scan->moved, "a macro in it uses the object");
}

/* Returns whether the cursor is a member of the function's own object. */
static bool take_member(const Scan *scan, CXCursor cursor, CXCursor member)
{
    const Clang *clang = scan->parse->clang;
    const CursorList operands = libclang_operands(clang, cursor);
    if (cursor.kind != CXCursor_MemberRefExpr ||
        (operands.count && libclang_written(clang, operands.items[0]).kind != CXCursor_CXXThisExpr))
        return false;
    if (member.kind == CXCursor_FieldDecl && !outer_of(scan, member))
        add_outer(scan, member, -1);
    reach_by(scan, cursor, false, member.kind == CXCursor_FieldDecl ? "" : "self.");
    return true;
}

static bool decays(const Clang *clang, CXCursor user)
{
    return user.kind == CXCursor_ArraySubscriptExpr ||
           (user.kind == CXCursor_UnexposedExpr &&
            libclang_canonical_type(clang, user).kind == CXType_Pointer);
}

/* Returns whether to look at the cursor's children. */
static bool take_name(const Scan *scan, CXCursor cursor, CXCursor user)
{
    const Clang *clang = scan->parse->clang;
    Moved *moved = scan->moved;
    if (cursor.kind == CXCursor_VarDecl)
        g_hash_table_add(moved->own, (void *)libclang_name(clang, cursor));
    if (cursor.kind == CXCursor_CXXThisExpr && scan->is_outside_class)
        reach_by(scan, cursor, true, "(&self)");
    const CXCursor meant = clang->getCursorReferenced(cursor);
    if (clang->isDeclaration(cursor.kind) || !clang->isDeclaration(meant.kind) ||
        cursor.kind == CXCursor_UnexposedExpr)
        return true;
    /* The compiler declares its own functions wherever they are first used. */
    if (g_str_has_prefix(libclang_name(clang, meant), "__builtin_"))
        return true;
    const bool is_member = scan->is_outside_class && take_member(scan, cursor, meant);
    Outer *outer = outer_of(scan, meant);
    const Span home = moved_extent(scan->parse, meant);
    if (outer && (is_member || meant.kind != CXCursor_FieldDecl)) {
        outer->is_used = true;
        outer->needs_size |= meant.kind != CXCursor_ParmDecl &&
                             libclang_is_array(libclang_canonical_type(clang, meant)) &&
                             !decays(clang, user);
    } else if (holds(moved_extent(scan->parse, libclang_body(clang, moved->function)), home)) {
        if (!holds(moved->range, home))
            moved_fail(moved, "it uses '%s', which the function defines",
                       libclang_name(clang, meant));
    } else if (!holds(moved_extent(scan->parse, moved->function), home) &&
               meant.kind != CXCursor_FieldDecl) {
        g_hash_table_add(moved->globals,
                         (void *)libclang_string(clang, clang->getCursorUSR(meant)));
    }
    return !is_member;
}

static void visit(Scan scan, CXCursor cursor, CXCursor user)
{
    const Span own = moved_extent(scan.parse, cursor), range = scan.moved->range;
    const bool is_inside = holds(range, own), is_around = !is_inside && holds(own, range);
    if (is_inside && !take_name(&scan, cursor, user))
        return;
    if (is_around && (cursor.kind == CXCursor_LambdaExpr || is_class(cursor)))
        moved_fail(scan.moved, "it stands in a lambda or a local class");
    if (!is_inside && own.begin < range.begin &&
        (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl))
        add_outer(&scan, cursor, user.kind == CXCursor_DeclStmt ? scan.statement : -1);
    if (!is_inside && !is_around && cursor.kind != CXCursor_DeclStmt &&
        (own.end <= range.begin || own.begin >= range.end))
        return;
    scan.statement = own.begin;
    const CursorList children = libclang_children(scan.parse->clang, cursor);
    for (int i = 0; i < children.count; i++)
        visit(scan, children.items[i], cursor.kind == CXCursor_ParenExpr ? user : cursor);
}

void moved_scan(Moved *moved, const Parse *parse)
{
    const Clang *clang = parse->clang;
    moved->globals = arena_string_table(moved->arena);
    moved->own = arena_string_table(moved->arena);
    if (!find_function(moved, parse, clang->getTranslationUnitCursor(clang->unit))) {
        moved_fail(moved, "it stands in no function that another could stand beside");
        return;
    }
    const Scan scan = {moved, parse,
                       .is_outside_class = moved_is_method(moved, parse) && !moved->is_in_class};
    visit(scan, moved->function, clang->getNullCursor());
}
