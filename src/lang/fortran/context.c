/* What Fortran and OpenMP allow in the place where a rewrite is to stand. */
#include "lang/fortran/details.h"
#include "lang/fortran/fortran.h"
#include "lang/fortran/regions.h"

typedef struct {
    const Site *site;
    const UnitDetails *details;
    Scope *scope;
    Arena *arena;
    Span place;
    const Stmt *replacement;
    const Guard *needs;
} Edit;

static void walk_new_exprs(const Edit *edit, ExprVisitor *visit, void *context)
{
    const Guard *needs = edit->needs;
    stmt_walk_exprs(edit->replacement, visit, context);
    if (needs->probe)
        stmt_walk_exprs(needs->probe, visit, context);
    for (int i = 0; i < needs->conditions.count; i++)
        expr_walk(needs->conditions.items[i], visit, context);
    for (int i = 0; i < needs->buffers.count; i++) {
        const Type *type = needs->buffers.items[i]->type;
        for (int k = 0; k < type->rank; k++)
            if (type->dimensions[k].extent)
                expr_walk(type->dimensions[k].extent, visit, context);
    }
}

static bool find_address_test(const Expr *expr, void *found)
{
    if (expr->kind == EXPR_INTRINSIC && expr->as.intrinsic == INTRINSIC_DISJOINT)
        *(const Expr **)found = expr;
    return true;
}

/* LOC is an extension, and not a pure function. */
static const Refusal *check_addresses(const Edit *edit)
{
    const Expr *test = NULL;
    walk_new_exprs(edit, find_address_test, (void *)&test);
    const char *place = edit->scope->is_pure                         ? "in a PURE routine"
                        : edit->details->scanned->settings.is_strict ? "under your -std flag"
                                                                     : NULL;
    if (!test || !place)
        return NULL;
    const Symbol *one = expr_root(test->operands.items[0]),
                 *other = expr_root(test->operands.items[2]);
    return refusal_new(edit->arena, edit->place, "alias",
                       "'%s' and '%s' may be the same memory, and the run-time check needs LOC, "
                       "which is not allowed %s",
                       one ? one->name : "an array", other ? other->name : "another", place);
}

static bool is_in_statement(const Edit *edit, const LogicalLine *line)
{
    for (int i = 0; i < edit->site->path.count; i++) {
        const Stmt *stmt = edit->site->path.items[i];
        if (stmt->kind != STMT_BLOCK && stmt->span.source && stmt->span.begin == line->span.begin)
            return true;
    }
    return false;
}

/* The directive of the outermost parallel region or task around or in the edit, or NULL. */
static const LogicalLine *region_around(const Edit *edit)
{
    const LogicalLine *lines = edit->details->scanned->lines.items, *end = &lines[edit->scope->end];
    for (const LogicalLine *line = &lines[edit->scope->first_statement];
         line < end && line->span.begin < edit->place.end; line++) {
        const RegionKind kind = region_opened(line);
        if (kind != REGION_NONE &&
            (line->span.begin >= edit->place.begin ||
             (kind == REGION_LOOP ? is_in_statement(edit, region_first_statement(line, end))
                                  : region_end(line, end)->span.begin >= edit->place.begin)))
            return line;
    }
    return NULL;
}

typedef struct {
    Arena *arena;
    SymbolList symbols;
    RunMode most; /* the last mode of the loops that count */
} Collection;

static bool collect_counter(const Stmt *stmt, void *context)
{
    Collection *counters = context;
    if (stmt->kind == STMT_LOOP && !stmt->as.loop.declares_counter &&
        stmt->as.loop.mode <= counters->most && !stmt->as.loop.counter->is_generated)
        symbol_list_add(counters->arena, &counters->symbols, stmt->as.loop.counter);
    return true;
}

static SymbolList counters_of(Arena *arena, const Stmt *stmt, RunMode most)
{
    Collection counters = {.arena = arena, .most = most};
    stmt_walk(stmt, collect_counter, &counters);
    return counters.symbols;
}

/* Whether the variable is used after the directive, outside the site and the loops over it. */
static bool is_used_uncounted(const Edit *edit, const Stmt *stmt, const Symbol *symbol, int from)
{
    if (stmt == edit->site->stmt || (stmt->span.source && stmt->span.end <= from) ||
        (stmt->kind == STMT_LOOP && stmt->as.loop.counter == symbol))
        return false;
    bool is_used = false;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        is_used |= (stmt->kind != STMT_OPAQUE || stmt_expr(stmt, i)->span.source) &&
                   expr_mentions(stmt_expr(stmt, i), symbol);
    for (int i = 0, count = stmt_child_count(stmt); i < count && !is_used; i++)
        is_used = is_used_uncounted(edit, stmt_child(stmt, i), symbol, from);
    return is_used;
}

/* In a region, a variable is private because it counts a plain DO loop. Any other loop has a copy
 * for itself alone. A fallback keeps the old loops. */
static const Symbol *changes_sharing(const Edit *edit, const LogicalLine *region)
{
    const SymbolList before = counters_of(edit->arena, edit->site->stmt, RUN_SERIAL),
                     after = counters_of(edit->arena, edit->replacement, RUN_SERIAL),
                     any = counters_of(edit->arena, edit->replacement, RUN_CONCURRENT);
    for (int i = 0; i < after.count; i++)
        if (!symbol_list_has(&before, after.items[i]))
            return after.items[i];
    for (int i = 0; guard_is_empty(edit->needs) && i < before.count; i++) {
        const Symbol *counter = before.items[i];
        if (!symbol_list_has(&after, counter) &&
            ((!symbol_list_has(&any, counter) && stmt_mentions(edit->replacement, counter)) ||
             is_used_uncounted(edit, edit->site->path.items[0], counter, region->span.end)))
            return counter;
    }
    return NULL;
}

static bool collect_variable(const Expr *expr, void *context)
{
    Collection *variables = context;
    if (expr->kind == EXPR_VARIABLE && !expr->as.symbol->is_generated &&
        expr->as.symbol->kind <= SYMBOL_GLOBAL)
        symbol_list_add(variables->arena, &variables->symbols, expr->as.symbol);
    return true;
}

/* A variable that is new to the site, and that the region's clauses would not simply share: the
 * size of an array in a guard, or what an inlined routine uses. */
static const Symbol *newly_used(const Edit *edit, const LogicalLine *region)
{
    const LogicalLine *end = &edit->details->scanned->lines.items[edit->scope->end];
    Collection variables = {.arena = edit->arena};
    walk_new_exprs(edit, collect_variable, &variables);
    for (int i = 0; i < variables.symbols.count; i++) {
        const Symbol *symbol = variables.symbols.items[i];
        if (stmt_mentions(edit->site->stmt, symbol))
            continue;
        g_autofree char *pattern = g_strdup_printf(
            "default\\((none|private|firstprivate)|(private|reduction|linear)\\([^)]*(\\b%s\\b|/)",
            symbol->name);
        for (const LogicalLine *line = region; line < end && line->span.begin < edit->place.end;
             line++)
            if (line->kind == LINE_DIRECTIVE &&
                g_regex_match_simple(pattern, line->text, G_REGEX_CASELESS | G_REGEX_RAW, 0))
                return symbol;
    }
    return NULL;
}

static const Refusal *check_sharing(const Edit *edit)
{
    const LogicalLine *region = region_around(edit);
    const Symbol *symbol = region ? changes_sharing(edit, region) : NULL;
    if (symbol)
        return refusal_new(edit->arena, edit->place, "data-sharing",
                           "would change whether '%s' counts a DO loop, which makes it private "
                           "under your directive on line %d",
                           symbol->name, span_line(region->span));
    symbol = region ? newly_used(edit, region) : NULL;
    return symbol ? refusal_new(edit->arena, edit->place, "data-sharing",
                                "would use '%s' under your directive on line %d, whose clauses "
                                "may not share it",
                                symbol->name, span_line(region->span))
                  : NULL;
}

const Refusal *fortran_check_edit(const Site *site, const Stmt *replacement, const Guard *needs)
{
    Edit edit = {.site = site,
                 .details = site->unit->details,
                 .scope = ((const RoutineDetails *)site->routine->details)->scope,
                 .arena = site->unit->arena,
                 .place = site->routine->span,
                 .replacement = replacement,
                 .needs = needs};
    for (int i = 0; i < site->path.count; i++) {
        const Span place = stmt_place(site->path.items[i]);
        if (place.source && span_contains(edit.place, place))
            edit.place = place;
    }
    const Refusal *refusal = check_addresses(&edit);
    return refusal ? refusal : check_sharing(&edit);
}
