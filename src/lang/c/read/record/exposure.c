/* C++ passes numbers and records by reference wherever an operator is called. Once the tree shows
 * those operators in place, it also shows whether anything can still hold a variable's address. */
#include "lang/c/read/record/record.h"

typedef struct {
    Reader *reader;
    GHashTable *escaped;  /* the set of symbols */
    GHashTable *declared; /* the set of those that a DECLARE introduces */
} Escapes;

static bool note_all(const Expr *expr, void *escaped)
{
    if (expr->kind == EXPR_VARIABLE)
        g_hash_table_add(escaped, (void *)expr->as.symbol);
    return true;
}

/* Notes the variables in whose storage an expression may be a place. */
static void note_place(const Escapes *escapes, const Expr *place)
{
    place = expr_strip(place);
    if (place->kind == EXPR_VARIABLE)
        g_hash_table_add(escapes->escaped, (void *)place->as.symbol);
    const bool is_part = place->kind == EXPR_MEMBER || place->kind == EXPR_ELEMENT;
    const bool is_value = place->kind == EXPR_BINARY && place->as.op != OP_COMMA;
    for (int i = 0; i < place->operands.count && !is_value; i++)
        if (!is_part || (i == 0 && place->operands.items[0]->type->kind != TYPE_POINTER))
            note_place(escapes, place->operands.items[i]);
}

static bool find_in_expr(const Expr *expr, void *context)
{
    const Escapes *escapes = context;
    const Expr *const *operands = expr->operands.items;
    if (expr->kind == EXPR_OPAQUE)
        expr_walk(expr, note_all, escapes->escaped);
    if (expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS)
        note_place(escapes, operands[0]);
    /* std::min returns one of its references. */
    for (int i = 1; expr->kind == EXPR_CALL && i < expr->operands.count; i++)
        if (!invariant_is_pure(expr) || expr->operands.count > 2)
            note_place(escapes, operands[i]);
    const bool is_wrapper = expr->kind == EXPR_PAREN || expr->kind == EXPR_MACRO;
    for (int i = expr->kind == EXPR_ELEMENT; i < expr->operands.count && !is_wrapper; i++)
        if (operands[i]->type->kind == TYPE_ARRAY)
            note_place(escapes, operands[i]);
    return true;
}

static bool find_in_stmt(const Stmt *stmt, void *context)
{
    const Escapes *escapes = context;
    if (stmt->kind == STMT_DECLARE)
        g_hash_table_add(escapes->declared, (void *)stmt->as.declare.symbol);
    for (int i = 0; i < stmt_expr_count(stmt); i++) {
        const Expr *expr = stmt_expr(stmt, i);
        if (stmt->kind == STMT_OPAQUE)
            expr_walk(expr, note_all, escapes->escaped);
        else if (expr->type->kind == TYPE_ARRAY)
            note_place(escapes, expr);
        expr_walk(expr, find_in_expr, context);
    }
    return true;
}

static enum CXChildVisitResult settle(CXCursor cursor, CXCursor parent, CXClientData context)
{
    const Escapes *escapes = context;
    const Reader *reader = escapes->reader;
    if (cursor.kind != CXCursor_VarDecl && cursor.kind != CXCursor_ParmDecl)
        return CXChildVisit_Recurse;
    Symbol *symbol = g_hash_table_lookup(reader->symbols, libclang_identity(reader->clang, cursor));
    /* A constructor's initializers are no part of its body. */
    const bool is_own_parameter = cursor.kind == CXCursor_ParmDecl &&
                                  parent.kind != CXCursor_Constructor &&
                                  reader->clang->equalCursors(parent, reader->current.cursor);
    if (symbol && symbol->is_exposed && !symbol->is_indirect &&
        (g_hash_table_contains(escapes->declared, symbol) || is_own_parameter) &&
        (type_is_scalar(symbol->type) ||
         (record_is_small(symbol->type) && cursor.kind == CXCursor_VarDecl)) &&
        !g_hash_table_contains(escapes->escaped, symbol))
        symbol->is_exposed = read_is_always_exposed(reader, cursor);
    return CXChildVisit_Recurse;
}

void read_settle_exposure(Reader *reader, CXCursor function, const Stmt *body)
{
    const Clang *clang = reader->clang;
    if (!reader->details->is_cpp || reader->details->is_literal)
        return;
    Escapes escapes = {reader, arena_pointer_table(clang->arena),
                       arena_pointer_table(clang->arena)};
    stmt_walk(body, find_in_stmt, &escapes);
    clang->visitChildren(function, settle, &escapes);
}
