/* The statements that operations on records come to, and where they can stand. */
#include "lang/c/read/record/record.h"

#include "il/build.h"

enum { MOST_STEPS = 400 };

void lowering_require(Reader *reader, bool holds)
{
    reader->lowering->has_failed |= !holds;
}

void lowering_add(Reader *reader, const Stmt *stmt)
{
    lowering_require(reader, ++reader->lowering->steps <= MOST_STEPS);
    VECTOR_PUSH(reader->arena, &reader->lowering->items, stmt);
}

const Expr *lowering_temporary(Reader *reader, const char *name, const Type *type)
{
    Arena *arena = reader->arena;
    const Symbol *symbol =
        symbol_fresh(arena, arena_strdup(arena, *name ? name : "value"), type_mutable(arena, type));
    lowering_require(reader, record_is_small(type) || (type_is_scalar(type) && !type->is_volatile &&
                                                       read_type_is_printable(type)));
    VECTOR_PUSH(arena, &reader->lowering->made, symbol);
    lowering_add(reader, build_declare(arena, symbol, NULL));
    return build_variable(arena, symbol);
}

const Stmt *lowering_since(const Reader *reader, int first)
{
    const StmtList *items = &reader->lowering->items;
    return build_scope(reader->arena, first < items->count ? items->items + first : NULL,
                       items->count - first);
}

const Stmt *lowering_take(Reader *reader, int first)
{
    const Stmt *scope = lowering_since(reader, first);
    reader->lowering->items.count = first;
    return scope;
}

/* The variable in whose own storage a place lies, or NULL. */
static const Symbol *holder_of(const Expr *place)
{
    place = expr_strip(place);
    const bool is_part = place->kind == EXPR_MEMBER || place->kind == EXPR_ELEMENT;
    return is_part && place->operands.items[0]->type->kind != TYPE_POINTER
               ? holder_of(place->operands.items[0])
               : expr_variable(place);
}

typedef struct {
    SymbolList own;
    bool writes_other;
} Confining;

static bool find_other_write(const Stmt *stmt, void *context)
{
    Confining *confining = context;
    confining->writes_other |= stmt->kind == STMT_ASSIGN &&
                               !symbol_list_has(&confining->own, holder_of(stmt->as.assign.target));
    return true;
}

void lowering_confine(Reader *reader, int first, int made)
{
    const SymbolList *all = &reader->lowering->made;
    Confining confining = {
        .own = {made < all->count ? all->items + made : NULL, all->count - made, 0}};
    stmt_walk(lowering_since(reader, first), find_other_write, &confining);
    lowering_require(reader, !confining.writes_other);
}

/* Parts of statements change places, which only pure ones may. */
static bool find_unfit(const Stmt *stmt, void *found)
{
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        *(bool *)found |= !invariant_is_pure(stmt_expr(stmt, i));
    if (stmt->kind == STMT_ASSIGN) {
        const Expr *target = expr_strip(stmt->as.assign.target);
        *(bool *)found |= target->kind == EXPR_INTEGER || target->kind == EXPR_CONVERT;
    }
    return true;
}

/* What the reader was doing before a lowering began. */
typedef struct {
    Lowering *lowering;
    int lowered, alias_uses;
    bool is_unprintable;
} Outer;

static Outer begin(Reader *reader, Lowering *lowering)
{
    const Outer outer = {reader->lowering, reader->lowered, reader->details->aliases.count,
                         reader->is_unprintable};
    reader->lowering = lowering;
    reader->is_unprintable = false;
    return outer;
}

/* The items of the lowering, simplified; NULL if it has failed. */
static const Stmt *end(Reader *reader, const Outer *outer, bool repeats)
{
    const Stmt *scope = lowering_since(reader, 0);
    bool has_failed = reader->lowering->has_failed || reader->is_unprintable;
    stmt_walk(scope, find_unfit, &has_failed);
    scope = has_failed ? NULL
                       : read_without_temporaries(reader, scope, &reader->lowering->made, repeats);
    reader->lowering = outer->lowering;
    reader->lowered = outer->lowered;
    reader->is_unprintable = outer->is_unprintable;
    if (!scope)
        reader->details->aliases.count = outer->alias_uses;
    return scope;
}

const Expr *read_record_value(Reader *reader, CXCursor cursor, bool is_exact)
{
    Arena *arena = reader->arena;
    const Type *type = read_type(reader, reader->clang->getCursorType(cursor));
    if (!type_is_arithmetic(type))
        return NULL;
    Lowering lowering = {0};
    const Outer outer = begin(reader, &lowering);
    Stmt *use = build_stmt(arena, STMT_EVALUATE);
    use->as.evaluate = read_record_operand(reader, cursor, is_exact);
    lowering_add(reader, use);
    const Stmt *scope = end(reader, &outer, true);
    if (!scope || scope->as.block.items.count != 1)
        return NULL;
    const Expr *value = scope->as.block.items.items[0]->as.evaluate;
    if (!read_is_small(value) || !is_exact)
        return read_is_small(value) ? value : NULL;
    /* The text of an operator does not bind as tightly as that of a call. */
    if (g_regex_match_simple("^operator(?![\\w(\\[])", libclang_name(reader->clang, cursor), 0,
                             0)) {
        reader->lowered++;
        return value;
    }
    const Span span = text_extent(reader->text, cursor);
    Expr *call = read_standing_for(reader, value);
    g_hash_table_insert(reader->details->inlined, GINT_TO_POINTER(span.end),
                        GINT_TO_POINTER(span.begin));
    call->span = span;
    call->is_verbatim = true;
    return call;
}

typedef struct {
    Reader *reader;
    bool is_found;
} Looking;

static enum CXChildVisitResult find_operation(CXCursor cursor, CXCursor parent,
                                              CXClientData context)
{
    (void)parent;
    Looking *looking = context;
    looking->is_found |= read_operates_on_records(looking->reader, cursor);
    return looking->is_found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool has_operation(Reader *reader, CXCursor cursor)
{
    Looking looking = {reader, read_operates_on_records(reader, cursor)};
    reader->clang->visitChildren(cursor, find_operation, &looking);
    return looking.is_found;
}

static bool find_whole_value(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_OPAQUE ||
                      (expr->kind == EXPR_CONDITIONAL && expr->type->kind == TYPE_RECORD);
    return true;
}

static bool is_understood(const Stmt *stmt)
{
    bool is_unfit = !stmt;
    if (stmt) {
        stmt_walk(stmt, find_unfit, &is_unfit);
        stmt_walk_exprs(stmt, find_whole_value, &is_unfit);
    }
    return !is_unfit;
}

/* A const record is set field by field, as a variable. */
static void declare(Reader *reader, CXCursor declaration, bool is_exact)
{
    Arena *arena = reader->arena;
    const Symbol *symbol = read_symbol(reader, declaration);
    if (symbol->type->kind != TYPE_RECORD) {
        lowering_add(reader,
                     build_declare(arena, symbol, read_initializer(reader, declaration, is_exact)));
        return;
    }
    ((Symbol *)symbol)->type = type_mutable(arena, symbol->type);
    lowering_require(reader, record_is_small(symbol->type));
    lowering_add(reader, build_declare(arena, symbol, NULL));
    if (!reader->lowering->has_failed)
        read_record_initializer(reader, build_variable(arena, symbol), declaration, is_exact);
}

/* A const reference to the result of an operator is a variable that holds it. */
static void own_result(Reader *reader, CXCursor declaration)
{
    const Clang *clang = reader->clang;
    Symbol *symbol =
        declaration.kind == CXCursor_VarDecl ? (Symbol *)read_symbol(reader, declaration) : NULL;
    if (!symbol || !symbol->is_indirect || !record_is_small(symbol->type))
        return;
    const CXCursor value =
        libclang_written(clang, clang->Cursor_getVarDeclInitializer(declaration));
    const CXCursor callee = clang->getCursorReferenced(value);
    symbol->is_indirect =
        value.kind != CXCursor_CallExpr || !libclang_is_function(callee) ||
        !type_equal(symbol->type, read_type(reader, clang->getCursorType(value))) ||
        libclang_is_reference(clang->getCanonicalType(clang->getCursorResultType(callee)));
}

static void read_declarations(Reader *reader, const Part *part)
{
    const CursorList declarations = libclang_children(reader->clang, part->cursor);
    for (int i = 0; i < declarations.count && !reader->lowering->has_failed; i++) {
        own_result(reader, declarations.items[i]);
        lowering_require(reader, read_is_plain_variable(reader, declarations.items[i]));
        if (!reader->lowering->has_failed)
            declare(reader, declarations.items[i],
                    part_is_exact(part) && read_stands_apart(reader, &declarations, i));
    }
}

static const Stmt *as_textless(Reader *reader, const Stmt *stmt, Span span)
{
    for (int i = 0; i < stmt_child_count(stmt); i++)
        stmt =
            stmt_with_child(reader->arena, stmt, i, as_textless(reader, stmt_child(stmt, i), span));
    Stmt *own = stmt_copy(reader->arena, stmt);
    own->is_directed = reader->pins_all;
    return read_mark_textless(reader, own, span);
}

/* Text that is kept declares no temporaries, so those get a scope that no other code can see. */
static Stmt *arrange(Reader *reader, const Stmt *scope, Span span)
{
    Arena *arena = reader->arena;
    const StmtList *items = &scope->as.block.items;
    bool has_temporary = false;
    for (int i = 0; i < items->count; i++)
        has_temporary |= items->items[i]->kind == STMT_DECLARE &&
                         items->items[i]->as.declare.symbol->is_generated;
    StmtList outer = {0}, inner = {0};
    for (int i = 0; i < items->count; i++) {
        const Stmt *item = items->items[i];
        const Symbol *symbol = item->kind == STMT_DECLARE ? item->as.declare.symbol : NULL;
        if (!has_temporary || !symbol || symbol->is_generated) {
            VECTOR_PUSH(arena, has_temporary ? &inner : &outer, item);
            continue;
        }
        ((Symbol *)symbol)->type = type_mutable(arena, symbol->type);
        VECTOR_PUSH(arena, &outer, build_declare(arena, symbol, NULL));
        if (item->as.declare.value)
            VECTOR_PUSH(arena, &inner,
                        build_assign(arena, build_variable(arena, symbol), item->as.declare.value));
    }
    if (has_temporary)
        VECTOR_PUSH(arena, &outer, build_scope(arena, inner.items, inner.count));
    for (int i = 0; i < outer.count; i++)
        outer.items[i] = as_textless(reader, outer.items[i], span);
    return build_sequence(arena, outer.items, outer.count);
}

Stmt *read_record_stmt(Reader *reader, const Part *part)
{
    const Text *text = reader->text;
    const bool declares = part->cursor.kind == CXCursor_DeclStmt;
    if (reader->details->is_literal ||
        (!declares && !reader->clang->isExpression(part->cursor.kind)) ||
        !has_operation(reader, part->cursor))
        return NULL;
    const bool is_fenced =
        part_is_exact(part) && text_token_is(text, text_token_at(text, part->span.end) - 1, ";");
    const bool was_unprintable = reader->is_unprintable;
    const Stmt *plain =
        declares ? read_declaration(reader, part)
                 : read_effect(reader, read_expr(reader, part->cursor, is_fenced), part->span);
    reader->is_unprintable = was_unprintable;
    if (is_understood(plain))
        return NULL;
    Lowering lowering = {0};
    const Outer outer = begin(reader, &lowering);
    if (declares)
        read_declarations(reader, part);
    else
        read_record_effect(reader, part->cursor, is_fenced);
    const Stmt *scope = end(reader, &outer, false);
    return scope ? arrange(reader, scope, part->span) : NULL;
}
