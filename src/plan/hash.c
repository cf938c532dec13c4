/* Hashing the tree. */
#include "plan/hash.h"

typedef struct {
    uint64_t value;
    GHashTable *numbers; /* of the generated symbols, in the order in which they appear */
} Hash;

static void mix(Hash *hash, int64_t word)
{
    hash->value = (hash->value ^ (uint64_t)word) * UINT64_C(0x9e3779b97f4a7c15);
    hash->value ^= hash->value >> 29;
}

static void mix_text(Hash *hash, const char *text)
{
    for (; text && *text; text++)
        mix(hash, *text);
    mix(hash, 0);
}

static void mix_symbol(Hash *hash, const Symbol *symbol)
{
    if (!symbol->is_generated || symbol->kind == SYMBOL_ROUTINE) {
        mix_text(hash, symbol->name);
        return;
    }
    if (!g_hash_table_contains(hash->numbers, symbol))
        g_hash_table_insert(hash->numbers, (void *)symbol,
                            GUINT_TO_POINTER(g_hash_table_size(hash->numbers)));
    mix(hash, GPOINTER_TO_UINT(g_hash_table_lookup(hash->numbers, symbol)));
}

static bool mix_expr(const Expr *expr, void *context)
{
    Hash *hash = context;
    if (expr->kind == EXPR_PAREN)
        return true;
    mix(hash, expr->kind);
    mix(hash, expr->operands.count);
    if (expr->kind == EXPR_INTEGER)
        mix(hash, expr->as.integer);
    else if (expr->kind == EXPR_LITERAL)
        mix_text(hash, expr->as.text);
    else if (expr->kind == EXPR_VARIABLE)
        mix_symbol(hash, expr->as.symbol);
    else if (expr->kind == EXPR_MEMBER)
        mix_text(hash, expr->as.member.name);
    else if (expr->kind == EXPR_INTRINSIC)
        mix(hash, expr->as.intrinsic);
    else if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN)
        mix(hash, expr->as.op);
    return true;
}

static void mix_loop(Hash *hash, const Loop *loop)
{
    mix_symbol(hash, loop->counter);
    const int fields[] = {(int)loop->compare, (int)loop->mode, loop->lanes,
                          loop->unroll_hint,  loop->ordered,   loop->stays_scalar};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        mix(hash, fields[i]);
}

static void mix_stmt(Hash *hash, const Stmt *stmt)
{
    const bool is_block = stmt->kind == STMT_BLOCK;
    if (!is_block)
        mix(hash, stmt->kind);
    if (stmt->kind == STMT_ASSIGN)
        mix(hash, stmt->as.assign.op);
    else if (stmt->kind == STMT_DECLARE)
        mix_symbol(hash, stmt->as.declare.symbol);
    else if (stmt->kind == STMT_LOOP)
        mix_loop(hash, &stmt->as.loop);
    else if (stmt->kind == STMT_JUMP)
        mix(hash, stmt->as.jump.kind);
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        expr_walk(stmt_expr(stmt, i), mix_expr, hash);
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        mix_stmt(hash, stmt_child(stmt, i));
        if (!is_block)
            mix(hash, -1);
    }
}

uint64_t hash_of_changes(const Unit *unit)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    Hash hash = {1, numbers};
    for (int i = 0; i < unit->routines.count; i++)
        if (unit->routines.items[i].body->text != TEXT_VERBATIM)
            mix_stmt(&hash, unit->routines.items[i].body);
    return hash.value;
}
