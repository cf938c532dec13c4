/* Keeps the compiler's choice between scalar and vector library functions. */
#include "driver/vector_math.h"

#include "effects/effects.h"
#include "lang/language.h"

/* A compiler unrolls so short a loop, and may then vectorize the one around it. */
enum { MOST_UNROLLED = 16 };

/* A use of a function, and the loop or array statement that may be vectorized around it. */
typedef struct {
    const Expr *expr;
    const char *name;
    const Stmt *holder; /* NULL if there is none */
} Use;

typedef struct {
    const Unit *unit;
    StmtList path;       /* down to the statement that is being searched */
    StmtList callees;    /* the bodies that have been entered from it, as a compiler may inline */
    const Expr *through; /* the call that led into them */
    VECTOR(Use) uses;
} Search;

static bool is_plain_exponent(const Expr *exponent)
{
    exponent = expr_strip(exponent);
    const Type *type = exponent->type->rank ? exponent->type->element : exponent->type;
    return type->kind == TYPE_INTEGER ||
           (exponent->kind == EXPR_LITERAL &&
            g_regex_match_simple("^[12]\\.?0*([de]\\+?0+)?(_\\w+)?$", exponent->as.text,
                                 G_REGEX_CASELESS, 0));
}

static const char *function_of(const Unit *unit, const Expr *expr)
{
    static const char names[] = "^[ad]?(exp|log|log10|a?(sin|cos|tan)h?|atan2|erfc?|hypot)$";
    if (expr->kind == EXPR_BINARY && expr->as.op == OP_POWER)
        return is_plain_exponent(expr->operands.items[1]) ? NULL : "pow";
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    const Type *type = expr->type->rank ? expr->type->element : expr->type;
    return callee && type->kind != TYPE_COMPLEX && !effects_callee(unit, expr) &&
                   g_regex_match_simple(names, callee->name, G_REGEX_CASELESS, 0)
               ? callee->name
               : NULL;
}

static bool is_short(const Stmt *loop)
{
    int64_t first = 0, limit = 0;
    return loop->kind == STMT_LOOP && expr_current_value(loop->as.loop.first, &first) &&
           expr_current_value(loop->as.loop.limit, &limit) &&
           (double)MAX(first, limit) - (double)MIN(first, limit) < MOST_UNROLLED;
}

static void add_use(Search *search, const Expr *expr, const char *name, const Stmt *holder)
{
    VECTOR_PUSH(search->unit->arena, &search->uses, (Use){expr, name, holder});
}

/* The compiler moves a value out of the loops in which it does not vary. */
static void add_holders(Search *search, const Expr *expr, const char *name)
{
    const Unit *unit = search->unit;
    const Expr *seen = search->through ? search->through : expr;
    const Stmt *own = search->path.items[search->path.count - 1];
    if (seen->type->rank || own->kind == STMT_OPAQUE) {
        add_use(search, expr, name, own);
        return;
    }
    const int known = search->uses.count;
    for (int i = search->path.count - 1; i >= 0; i--) {
        const Stmt *loop = search->path.items[i];
        if (!stmt_is_loop(loop) || (loop == own && loop->kind == STMT_LOOP))
            continue;
        const Effects effects = effects_of_stmt(unit, loop);
        if (effects_leave_alone(unit, &effects, seen))
            continue;
        add_use(search, expr, name, loop);
        if (!is_short(loop))
            break;
    }
    if (search->uses.count == known)
        add_use(search, expr, name, NULL);
}

static bool list_has(const StmtList *list, const Stmt *stmt)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == stmt)
            return true;
    return false;
}

static bool find_use(const Expr *expr, void *context);

/* A callee's loops hold its uses themselves, unless they are unrolled. */
static bool search_callee(const Stmt *stmt, void *search)
{
    if (stmt_is_loop(stmt) && !is_short(stmt))
        return false;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        expr_walk(stmt_expr(stmt, i), find_use, search);
    return true;
}

static bool find_use(const Expr *expr, void *context)
{
    Search *search = context;
    const char *name = function_of(search->unit, expr);
    if (name)
        add_holders(search, expr, name);
    const Routine *callee = expr->kind == EXPR_CALL ? effects_callee(search->unit, expr) : NULL;
    if (!callee || list_has(&search->callees, callee->body))
        return true;
    const Expr *through = search->through;
    search->through = through ? through : expr;
    VECTOR_PUSH(search->unit->arena, &search->callees, callee->body);
    stmt_walk(callee->body, search_callee, search);
    search->through = through;
    if (!through)
        search->callees.count = 0;
    return true;
}

static void search_stmt(Search *search, const Stmt *stmt)
{
    VECTOR_PUSH(search->unit->arena, &search->path, stmt);
    const Stmt *masked = language_masked(search->unit, stmt);
    if (masked)
        stmt_walk_exprs(masked, find_use, search);
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        expr_walk(stmt_expr(stmt, i), find_use, search);
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        search_stmt(search, stmt_child(stmt, i));
    search->path.count--;
}

static Search search_in(const Unit *unit, const Stmt *stmt)
{
    Search search = {.unit = unit};
    if (unit->language->vector_math)
        search_stmt(&search, stmt);
    return search;
}

typedef struct {
    const Unit *unit;
    GHashTable *entered;
    const char *found;
} NameSearch;

static bool find_name(const Expr *expr, void *context)
{
    NameSearch *search = context;
    const Routine *callee = expr->kind == EXPR_CALL ? effects_callee(search->unit, expr) : NULL;
    if (!search->found)
        search->found = function_of(search->unit, expr);
    if (callee && g_hash_table_add(search->entered, (void *)callee))
        stmt_walk_exprs(callee->body, find_name, search);
    return !search->found;
}

const char *vector_math_function(const Unit *unit, const Stmt *stmt)
{
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    NameSearch search = {.unit = unit, .entered = entered};
    if (unit->language->vector_math)
        stmt_walk_exprs(stmt, find_name, &search);
    return search.found;
}

bool vector_math_occurs(const Unit *unit)
{
    bool occurs = false;
    for (int i = 0; i < unit->routines.count && !occurs; i++) {
        const Search search = search_in(unit, unit->routines.items[i].body);
        for (int k = 0; k < search.uses.count; k++)
            occurs |= search.uses.items[k].holder != NULL;
    }
    return occurs;
}

static VectorMath choice_for(const Unit *unit, const Use *use)
{
    return unit->language->vector_math(unit, use->expr->span);
}

bool vector_math_is_held(const Unit *unit, const Stmt *stmt)
{
    const Search search = search_in(unit, stmt);
    bool is_held = search.uses.count > 0;
    for (int i = 0; i < search.uses.count; i++)
        is_held &= choice_for(unit, &search.uses.items[i]) == VECTOR_MATH_UNUSED;
    return is_held;
}

/* The compiler takes its directive only above a counted loop that has no other. */
static bool can_stay_scalar(const Stmt *holder)
{
    return holder->kind == STMT_LOOP && holder->as.loop.mode == RUN_SERIAL && !holder->is_directed;
}

/* The output check finds out what the compiler makes of any other loop. */
static bool asks_for_vectors(const Stmt *holder)
{
    return !stmt_is_loop(holder) || (holder->kind == STMT_LOOP && holder->as.loop.mode == RUN_SIMD);
}

static bool is_held_by(const Search *search, const Stmt *holder)
{
    for (int i = 0; i < search->uses.count; i++)
        if (search->uses.items[i].holder == holder)
            return true;
    return false;
}

static const Refusal *refuse(const Site *site, const Use *use, VectorMath choice)
{
    static const char *const reasons[] = {
        [VECTOR_MATH_UNUSED] = "might switch to a vector version of",
        [VECTOR_MATH_USED] = "calls a vector version of",
        [VECTOR_MATH_UNKNOWN] = "cannot build this file by itself, so it may call a vector version "
                                "of"};
    return refusal_new(site->unit->arena, use->expr->span, "vector-math",
                       "the compiler %s '%s', which rounds differently, and this rewrite could "
                       "change which values get it; --reassociate allows that",
                       reasons[choice], use->name);
}

/* Checks the uses whose holders the other version of the code does not have. */
static const Refusal *check_changed(const Site *site, const Search *own, const Search *other,
                                    bool is_new)
{
    for (int i = 0; i < own->uses.count; i++) {
        const Use *use = &own->uses.items[i];
        if (!use->holder || is_held_by(other, use->holder))
            continue;
        const VectorMath choice = choice_for(site->unit, use);
        if (choice == VECTOR_MATH_UNUSED ? is_new && asks_for_vectors(use->holder)
                                         : choice != VECTOR_MATH_OFF)
            return refuse(site, use, choice);
    }
    return NULL;
}

const Refusal *vector_math_check(const Site *site, const Stmt *replacement)
{
    const Search before = search_in(site->unit, site->path.items[0]);
    if (before.uses.count == 0 && !vector_math_function(site->unit, replacement))
        return NULL;
    for (int level = site->path.count - 1; level > 0; level--)
        replacement = stmt_with_child(site->unit->arena, site->path.items[level - 1],
                                      site->route.items[level], replacement);
    const Search after = search_in(site->unit, replacement);
    const Refusal *refusal = check_changed(site, &before, &after, false);
    return refusal ? refusal : check_changed(site, &after, &before, true);
}

static bool needs_holding(const Search *search, const Stmt *loop)
{
    bool needs = false;
    for (int i = 0; can_stay_scalar(loop) && i < search->uses.count; i++) {
        const Use *use = &search->uses.items[i];
        if (use->holder != loop)
            continue;
        if (choice_for(search->unit, use) != VECTOR_MATH_UNUSED)
            return false;
        needs = true;
    }
    return needs;
}

/* The user's own loop needs it too where it has come to stand in new code. */
static const Stmt *hold(const Search *search, const Stmt *stmt, bool is_moved)
{
    Arena *arena = search->unit->arena;
    if (stmt->text == TEXT_VERBATIM && !is_moved)
        return stmt;
    const Stmt *held = stmt;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        held = stmt_with_child(
            arena, held, i,
            hold(search, stmt_child(stmt, i), is_moved || stmt->text == TEXT_GENERATED));
    const bool needs = needs_holding(search, stmt);
    if (held == stmt && (stmt->kind != STMT_LOOP || stmt->as.loop.stays_scalar == needs))
        return stmt;
    Stmt *copy = stmt_copy(arena, held);
    copy->text = stmt->text;
    copy->covers = stmt->covers;
    copy->handle = stmt->handle;
    if (copy->kind == STMT_LOOP)
        copy->as.loop.stays_scalar = needs;
    return copy;
}

void vector_math_hold(Unit *unit, Routine *routine)
{
    const Search search = search_in(unit, routine->body);
    if (unit->language->vector_math)
        routine->body = hold(&search, routine->body, false);
}
