/* A compiler rejects 1.0 / 0, log(0.0) and 1000**4 even where they never run. It also rounds
 * cbrt(0.3) and pow(x, 3) otherwise than the library does. */
#include "driver/folding.h"

#include "effects/effects.h"
#include "effects/library.h"
#include "il/constant.h"
#include "lang/import.h"
#include "rewrite/rewrite.h"

#include <float.h>
#include <math.h>

typedef struct {
    const Unit *unit;
    ExprList found;
    GHashTable *constants; /* the values of variables, by symbol; NULL unless they matter */
} Folding;

enum { MOST_PROPAGATED = 50 };

/* Whether a compiler can compute the value. */
static bool is_constant(const Expr *expr)
{
    int64_t whole = 0;
    expr = expr_strip(expr);
    if (expr->kind == EXPR_LITERAL || expr_current_value(expr, &whole))
        return true;
    if (expr->kind == EXPR_VARIABLE)
        return expr->as.symbol->kind == SYMBOL_CONSTANT || import_is_copy(expr->as.symbol);
    /* Once its loop is unrolled. */
    if (expr->kind == EXPR_ELEMENT)
        return expr_root(expr) && import_is_copy(expr_root(expr));
    const bool is_call = expr->kind == EXPR_CALL;
    const Symbol *callee = is_call ? expr_variable(expr->operands.items[0]) : NULL;
    bool folds = is_call ? callee && callee->purity == PURITY_PURE && expr->operands.count > 1
                         : expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY ||
                               expr->kind == EXPR_CONVERT;
    for (int i = is_call; folds && i < expr->operands.count; i++)
        folds = is_constant(expr->operands.items[i]);
    return folds;
}

static double value_of(const Expr *leaf, void *estimator)
{
    if (leaf->kind == EXPR_VARIABLE && leaf->as.symbol->value)
        return constant_estimate(estimator, leaf->as.symbol->value);
    if (leaf->kind == EXPR_CALL && library_is_named(leaf, LIBRARY_TO_REAL))
        return constant_estimate(estimator, leaf->operands.items[1]);
    if (leaf->kind != EXPR_LITERAL || leaf->type->kind != TYPE_REAL)
        return NAN;
    g_autofree char *text = g_strdelimit(g_strdup(leaf->as.text), "dDqQ", 'e');
    return g_ascii_strtod(text, NULL);
}

/* Whether the expression is constant. Its value is then NAN where whet cannot evaluate it. */
static bool fold(const Expr *expr, double *value)
{
    if (!is_constant(expr))
        return false;
    Estimator estimator = {.is_real = true, .value_of = value_of, .context = &estimator};
    *value = constant_estimate(&estimator, expr);
    return true;
}

static bool is_out_of_range(double value, const Type *type)
{
    if (type->kind == TYPE_INTEGER)
        return !type->is_unsigned && type->size && fabs(value + 0.5) >= exp2((8 * type->size) - 1);
    return type->kind == TYPE_REAL && type->size <= (int)sizeof(double) &&
           fabs(value) > (type->size == sizeof(float) ? FLT_MAX : DBL_MAX);
}

/* Whether a constant operation gives what its type cannot hold. A power that whet cannot evaluate
 * may. */
static bool overflows(const Expr *expr)
{
    const bool is_power = expr->kind == EXPR_BINARY && expr->as.op == OP_POWER;
    const bool converts =
        expr->kind == EXPR_CONVERT || (expr->kind == EXPR_CALL && expr->operands.count > 1 &&
                                       expr->operands.items[1]->type->kind == TYPE_REAL);
    double value = 0, base = 0, exponent = 0;
    if (!(converts || expr->kind == EXPR_BINARY) || !fold(expr, &value))
        return false;
    if (is_power && fold(expr->operands.items[0], &base) &&
        fold(expr->operands.items[1], &exponent))
        return isnan(pow(base, exponent)) || is_out_of_range(pow(base, exponent), expr->type);
    if (converts && expr->kind == EXPR_CALL)
        fold(expr->operands.items[1], &value);
    return is_out_of_range(value, expr->type);
}

/* An assignment converts its value too. */
static bool find_narrowing(const Stmt *stmt, void *context)
{
    Folding *folding = context;
    double value = 0;
    if (stmt->kind == STMT_ASSIGN && fold(stmt->as.assign.value, &value) &&
        is_out_of_range(value, stmt->as.assign.target->type))
        VECTOR_PUSH(folding->unit->arena, &folding->found, stmt->as.assign.value);
    return true;
}

static bool is_risky_call(const Unit *unit, const Expr *call)
{
    double value = 0;
    if (!fold(call, &value) || effects_callee(unit, call) ||
        effects_calls_library(unit, call, LIBRARY_PLAIN))
        return false;
    if (library_is_named(call, LIBRARY_ROOT))
        return fold(call->operands.items[1], &value) && value < 0;
    if (library_is_named(call, LIBRARY_REMAINDER))
        return fold(call->operands.items[call->operands.count - 1], &value) && value == 0;
    return call->type->kind == TYPE_REAL || call->type->kind == TYPE_COMPLEX;
}

/* A pure call with two or more arguments. Its name is matched last, since that is slow. */
static bool is_pure_with_two(const Expr *expr)
{
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    return callee && callee->purity == PURITY_PURE && expr->operands.count > 2;
}

/* The constant exponent of a power that a compiler may turn into other arithmetic; else NULL. */
static const Expr *constant_exponent(const Expr *expr)
{
    const bool is_operator = expr->kind == EXPR_BINARY && expr->as.op == OP_POWER;
    if (expr->type->kind == TYPE_INTEGER || (!is_operator && !is_pure_with_two(expr)))
        return NULL;
    const Expr *exponent = expr->operands.items[expr->operands.count - 1];
    double value = 0;
    if (!fold(exponent, &value) || value == 0 || value == 1 ||
        (!is_operator && !library_is_named(expr, LIBRARY_POWER)))
        return NULL;
    return value == 2 && is_operator && exponent->type->kind == TYPE_INTEGER ? NULL : exponent;
}

static bool names_missing_bit(const Expr *expr)
{
    double place = 0;
    if (!is_pure_with_two(expr) || !fold(expr->operands.items[2], &place))
        return false;
    const bool shifts = library_is_named(expr, LIBRARY_SHIFT);
    if (!shifts && !library_is_named(expr, LIBRARY_BIT))
        return false;
    return (shifts ? fabs(place) : place) < 0 ||
           fabs(place) >= 8.0 * expr->operands.items[1]->type->size;
}

/* Each file has its own symbol for a library's function. */
static bool is_alike(const Expr *a, const Expr *b)
{
    a = expr_strip(a);
    b = expr_strip(b);
    if (a->kind == EXPR_VARIABLE && b->kind == EXPR_VARIABLE &&
        a->as.symbol->kind == SYMBOL_ROUTINE)
        return g_ascii_strcasecmp(a->as.symbol->name, b->as.symbol->name) == 0;
    Expr root = *a;
    root.operands = b->operands;
    bool is = a->operands.count == b->operands.count && expr_equal(&root, b);
    for (int i = 0; is && i < a->operands.count; i++)
        is = is_alike(a->operands.items[i], b->operands.items[i]);
    return is;
}

/* A power stays the same whatever its base is called. */
static bool folds_alike(const Expr *a, const Expr *b)
{
    const Expr *one = constant_exponent(a), *other = constant_exponent(b);
    return one && other ? is_alike(one, other) : is_alike(a, b);
}

static bool find_folded(const Expr *expr, void *context)
{
    Folding *folding = context;
    double divisor = 0;
    const bool divides =
        expr->kind == EXPR_BINARY && (expr->as.op == OP_DIVIDE || expr->as.op == OP_REMAINDER);
    if (divides ? fold(expr->operands.items[1], &divisor) && divisor == 0
                : overflows(expr) || constant_exponent(expr) || names_missing_bit(expr) ||
                      (expr->kind == EXPR_CALL && is_risky_call(folding->unit, expr)))
        VECTOR_PUSH(folding->unit->arena, &folding->found, expr);
    return true;
}

typedef struct {
    Folding *folding;
    Effects effects; /* of the assignments alone */
} Propagation;

static const Stmt *without_value(const Stmt *stmt, void *arena)
{
    return stmt->kind == STMT_DECLARE ? build_sequence(arena, NULL, 0) : NULL;
}

static const Expr *put_constant(const Expr *expr, void *constants)
{
    return expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(constants, expr->as.symbol) : NULL;
}

static bool note_constant(const Stmt *stmt, void *context)
{
    const Propagation *propagation = context;
    const Folding *folding = propagation->folding;
    const Symbol *symbol = stmt->kind == STMT_DECLARE ? stmt->as.declare.symbol : NULL;
    if (!symbol || !stmt->as.declare.value || !type_is_arithmetic(symbol->type) ||
        symbol_list_has(&propagation->effects.writes, symbol))
        return true;
    const Expr *value =
        expr_map(folding->unit->arena, stmt->as.declare.value, put_constant, folding->constants);
    if (is_constant(value) && rewrite_size(value) <= MOST_PROPAGATED)
        g_hash_table_insert(folding->constants, (void *)symbol, (void *)value);
    return true;
}

/* Notes the variables that are declared with a constant value and keep it. */
static void note_constants(Folding *folding, const Stmt *stmt)
{
    Arena *arena = folding->unit->arena;
    const Effects effects =
        effects_of_stmt(folding->unit, stmt_map(arena, stmt, without_value, arena));
    stmt_walk(stmt, note_constant, &(Propagation){folding, effects});
}

static void find_all(Folding *folding, const Stmt *stmt)
{
    if (folding->constants) {
        note_constants(folding, stmt);
        stmt = stmt_map_exprs(folding->unit->arena, stmt, put_constant, folding->constants);
    }
    stmt_walk_exprs(stmt, find_folded, folding);
    stmt_walk(stmt, find_narrowing, folding);
}

/* New code comes from the old, or from a routine that is inlined. */
typedef struct {
    Folding *folding;
    const Unit *unit;
    GHashTable *seen;
} Origins;

static void find_in_origins(Origins *origins, const Stmt *stmt);

static bool find_in_callee(const Expr *expr, void *context)
{
    const Origins *origins = context;
    if (expr->kind != EXPR_VARIABLE || !g_hash_table_add(origins->seen, (void *)expr->as.symbol))
        return true;
    const BodyList bodies = program_bodies(origins->unit, expr->as.symbol);
    for (int i = 0; i < bodies.count; i++)
        find_in_origins(&(Origins){origins->folding, bodies.items[i].unit, origins->seen},
                        bodies.items[i].routine->body);
    return true;
}

static void find_in_origins(Origins *origins, const Stmt *stmt)
{
    find_all(origins->folding, stmt);
    stmt_walk_exprs(stmt, find_in_callee, origins);
}

static bool add_hidden(const Expr *expr, void *sum)
{
    const Symbol *symbol = expr->kind == EXPR_VARIABLE ? expr->as.symbol : NULL;
    if (symbol && (import_is_copy(symbol) ||
                   (symbol->kind == SYMBOL_ROUTINE && symbol->purity != PURITY_PURE)))
        *(guint *)sum += g_str_hash(symbol->name);
    return true;
}

/* Whether the two differ in the routines that they call or the copied constants that they read. */
static bool brings_code(const Site *site, const Stmt *replacement)
{
    guint before = 0, after = 0;
    stmt_walk_exprs(site->stmt, add_hidden, &before);
    stmt_walk_exprs(replacement, add_hidden, &after);
    return before != after;
}

const Refusal *folding_check(const Site *site, const Stmt *replacement)
{
    Folding after = {.unit = site->unit}, before = after;
    if (site->unit->rules.arrays_grow)
        return NULL;
    /* A compiler propagates constants into the code that a call or a table now shows it. */
    if (brings_code(site, replacement)) {
        before.constants = after.constants = arena_pointer_table(site->unit->arena);
        note_constants(&after, site->routine->body);
    }
    find_all(&after, replacement);
    if (after.found.count)
        find_in_origins(&(Origins){&before, site->unit, arena_pointer_table(site->unit->arena)},
                        site->stmt);
    for (int i = 0; i < after.found.count; i++) {
        bool is_old = false;
        for (int j = 0; j < before.found.count && !is_old; j++)
            is_old = folds_alike(after.found.items[i], before.found.items[j]);
        if (!is_old)
            return refusal_new(site->unit->arena, site->stmt->span, "not-applicable",
                               "would write '%s', which a compiler may reject or round otherwise",
                               expr_describe(site->unit->arena, after.found.items[i]));
    }
    return NULL;
}
