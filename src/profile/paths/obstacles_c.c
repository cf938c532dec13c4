/* Control flow that macros, directives and the statements of C++ hide. */
#include "base/diag.h"
#include "il/build.h"
#include "lang/c/details.h"
#include "profile/paths/obstacles.h"

#include <string.h>

static bool matches(const Unit *unit, Span span, const char *pattern)
{
    return span.source &&
           g_regex_match_simple(pattern, span_text(unit->arena, span), G_REGEX_RAW, 0);
}

/* Whether threads may run what the directives bind to, and whether code can be added to that. */
static CfgFlow threaded_flow(const Unit *unit, Span directives)
{
    return matches(unit, directives,
                   "\\b(atomic|target|sections|inscan|ordered\\s*\\(|tile)|"
                   "\\bfor\\s+simd\\b")
               ? FLOW_WHOLE
               : FLOW_APART;
}

static Span pragmas_of(const Unit *unit, const Stmt *stmt)
{
    const UnitDetails *details = unit->details;
    const Span *pragmas =
        stmt->is_directed ? g_hash_table_lookup(details->pragmas, GINT_TO_POINTER(stmt->span.begin))
                          : NULL;
    return pragmas ? *pragmas : NOWHERE;
}

static bool shares_work(const Unit *unit, Span directives)
{
    return matches(unit, directives, "\\bomp\\b(?!\\s+(simd|unroll|tile)\\b)|^\\w");
}

/* Directives in text that is regenerated vanish, which an #else must not without its #if. */
static void drop_directives(const Unit *unit, Span span, Obstacles *obstacles)
{
    for (int line = span_line(span); span.end > span.begin && line <= span_last_line(span);
         line++) {
        Span text = source_line_span(span.source, line);
        const int start = text.begin + (int)strspn(span.source->text + text.begin, " \t");
        if (start < span.begin || start >= span.end)
            continue; /* the line is a neighbour's */
        obstacles->conditions += matches(unit, text, "^\\s*#\\s*if");
        obstacles->conditions -= matches(unit, text, "^\\s*#\\s*endif");
        if (obstacles->conditions <= 0 && matches(unit, text, "^\\s*#\\s*el"))
            obstacles_add(obstacles, unit, text,
                          "splits a statement across the branches of an #if");
    }
}

static bool find_unprintable(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_OPAQUE && !expr->is_verbatim;
    return true;
}

/* The reader wraps a statement whose own text it could not change. */
static CfgFlow wrapped_flow(const Unit *unit, const Stmt *stmt, Obstacles *obstacles)
{
    bool is_unprintable = false;
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        expr_walk(stmt_expr(stmt, i), find_unprintable, &is_unprintable);
    Span own = stmt->span;
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        const Stmt *child = stmt_child(stmt, i);
        if (child->text == TEXT_GENERATED) {
            stmt_walk_exprs(child, find_unprintable, &is_unprintable);
        } else {
            drop_directives(unit, (Span){own.source, own.begin, child->span.begin}, obstacles);
            own.begin = child->span.end;
        }
    }
    drop_directives(unit, own, obstacles);
    obstacles->most_conditions = MAX(obstacles->most_conditions, obstacles->conditions);
    if (is_unprintable)
        obstacles_add(obstacles, unit, stmt->span, "branches in a macro that whet cannot expand");
    return FLOW_UNWRAP;
}

static bool is_idle(const Stmt *stmt)
{
    static const char *const forms[] = {"a pragma", "a preprocessor line",
                                        "a macro that is empty in this build", NULL};
    return stmt->as.opaque.is_inert || g_strv_contains(forms, stmt->as.opaque.form);
}

static CfgFlow classify(const Unit *unit, const Stmt *stmt, void *context)
{
    static const CfgFlow flows[] = {
        [SHAPE_LOOP] = FLOW_LOOP, [SHAPE_CHOICE] = FLOW_CHOICE, [SHAPE_TRY] = FLOW_TRY};
    Obstacles *obstacles = context;
    const UnitDetails *details = unit->details;
    Span pragmas = pragmas_of(unit, stmt);
    bool is_shared = obstacles->has_threads && shares_work(unit, pragmas);
    if (!is_shared)
        drop_directives(unit, pragmas, obstacles);
    if (stmt->kind != STMT_OPAQUE)
        return is_shared ? threaded_flow(unit, pragmas) : FLOW_PLAIN;
    if (is_shared)
        obstacles_add(obstacles, unit, stmt->span, "is an OpenMP loop that whet cannot read");
    if (stmt_child_count(stmt) == 0)
        return is_idle(stmt) ? FLOW_IDLE : FLOW_PLAIN;
    const Stmt *body = stmt_child(stmt, 0);
    Shape shape = GPOINTER_TO_INT(g_hash_table_lookup(details->shapes, stmt));
    Span heading = {stmt->span.source, stmt->span.begin, body->span.begin};
    /* The reader binds a directive to the next statement even across an #else. */
    if (!shape && matches(unit, heading, "(?ms)^\\s*#\\s*el(?!.*#\\s*endif)")) {
        if (stmt_child_count(body))
            wrapped_flow(unit, body, obstacles);
        return body->kind == STMT_DECLARE ? FLOW_PLAIN : FLOW_ONCE;
    }
    if (!obstacles->has_threads || !matches(unit, heading, "\\bomp\\b|^[A-Z_]"))
        return shape ? flows[shape] : wrapped_flow(unit, body, obstacles);
    if (shape)
        return FLOW_WHOLE;
    return stmt_child_count(body) ? threaded_flow(unit, heading) : FLOW_PLAIN;
}

static bool find_second_return(const Expr *expr, void *found)
{
    static const char *const names[] = {"setjmp", "_setjmp",    "sigsetjmp",        "__sigsetjmp",
                                        "vfork",  "getcontext", "__builtin_setjmp", NULL};
    if (expr->kind == EXPR_VARIABLE && g_strv_contains(names, expr->as.symbol->name))
        *(const char **)found = expr->as.symbol->name;
    return true;
}

static void add_directives(Arena *arena, Stmt *block, const char *text, int count)
{
    Stmt *line = build_stmt(arena, STMT_OPAQUE);
    const int size = (int)strlen(text);
    line->span = (Span){source_new(arena, "", text, size), 0, size};
    line->text = TEXT_VERBATIM;
    line->as.opaque.form = "a preprocessor line";
    for (int i = 0; i < count; i++)
        VECTOR_PUSH(arena, &block->as.block.items, line);
}

/* A statement may have held an #endif whose #if stands before it, or the reverse. All that is left
 * is compiled, so the partners can stand at the routine's two ends. */
static void balance_directives(Arena *arena, const Obstacles *obstacles, Cfg *graph)
{
    const int opened = obstacles->most_conditions, closed = opened - obstacles->conditions;
    if (opened == 0 && closed == 0)
        return;
    Stmt *body = build_scope(arena, NULL, 0);
    add_directives(arena, body, "#if 1", opened);
    VECTOR_PUSH(arena, &body->as.block.items, graph->body);
    add_directives(arena, body, "#endif", closed);
    graph->body = body;
}

Cfg *obstacles_c_graph(const Unit *unit, const Routine *routine, Obstacles *obstacles)
{
    const UnitDetails *details = unit->details;
    Span body = routine->body->span, heading = {body.source, routine->span.begin, body.begin};
    for (int i = 0; i < details->hidden_jumps.count; i++)
        if (span_contains(body, details->hidden_jumps.items[i]))
            obstacles_add(obstacles, unit, details->hidden_jumps.items[i],
                          "has a jump inside a macro or a statement that whet cannot analyse");
    for (int i = 0; i < details->hidden_branches.count; i++)
        if (span_contains(body, details->hidden_branches.items[i]))
            VECTOR_PUSH(unit->arena, &obstacles->unsplit,
                        span_line(details->hidden_branches.items[i]));
    const char *callee = NULL;
    stmt_walk_exprs(routine->body, find_second_return, (void *)&callee);
    if (callee)
        obstacles->reason = arena_printf(unit->arena, "it calls %s, which returns twice", callee);
    if (matches(unit, heading, "\\b(constexpr|consteval)\\b"))
        obstacles->reason = "it must be able to run at compile time";
    if (details->is_cpp && matches(unit, body, "\\bco_(await|yield|return)\\b"))
        obstacles->reason = "it is a coroutine";
    if (obstacles->reason)
        return NULL;
    Cfg *graph = cfg_build(unit, routine, classify, obstacles);
    balance_directives(unit->arena, obstacles, graph);
    return graph;
}
