/* Where a routine mentions and changes each of its variables. */
#include "matlab/analysis/summary.h"

typedef struct {
    const Stmt *stmt, *parent;
} Write;

typedef struct {
    int first, last; /* where the first and the last statement that mention it begin */
    VECTOR(Write) writes;
} Uses;

/* Stand for every variable and for every global one, in the table of uses. */
static const Symbol any_variable, any_global;

typedef struct {
    RoutineSummary *summary;
    Write at;
} Listing;

static Uses *note_use(const Listing *listing, const Symbol *symbol)
{
    Uses *uses = g_hash_table_lookup(listing->summary->uses, symbol);
    if (!uses) {
        uses = ARENA_NEW(listing->summary->unit.arena, Uses);
        uses->first = listing->at.stmt->span.begin;
        g_hash_table_insert(listing->summary->uses, (void *)symbol, uses);
    }
    uses->last = listing->at.stmt->span.begin;
    return uses;
}

static void note_write(const Listing *listing, const Symbol *symbol)
{
    Uses *uses = note_use(listing, symbol);
    VECTOR_PUSH(listing->summary->unit.arena, &uses->writes, listing->at);
}

static bool note_mention(const Expr *expr, void *listing)
{
    if (expr->kind == EXPR_VARIABLE)
        note_use(listing, expr->as.symbol);
    return true;
}

static void list_uses(RoutineSummary *summary, const Stmt *stmt, const Stmt *parent)
{
    Listing listing = {summary, {stmt, parent}};
    Changes changes = changes_of_header(&summary->unit, stmt);
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        expr_walk(stmt_expr(stmt, i), note_mention, &listing);
    for (int i = 0; i < changes.written.count; i++)
        note_write(&listing, changes.written.items[i]);
    if (changes.opener || changes.clearer)
        note_write(&listing, &any_variable);
    if (changes.call)
        note_write(&listing, &any_global);
    summary->has_opener |= changes.opener != NULL;
    for (int i = 0; i < stmt_child_count(stmt); i++)
        list_uses(summary, stmt_child(stmt, i), stmt);
}

RoutineSummary *summary_of(const Site *site)
{
    Workspace *workspace = (Workspace *)site->routine->details;
    if (workspace->summary)
        return workspace->summary;
    RoutineSummary *summary = workspace->summary =
        ARENA_NEW(workspace->unit->arena, RoutineSummary);
    summary->unit = *workspace->unit;
    summary->uses = arena_pointer_table(summary->unit.arena);
    list_uses(summary, workspace->as_read, NULL);
    return summary;
}

int summary_anchor(const Site *site, Span *place)
{
    int level = 0;
    while (level < site->path.count - 1 && site->path.items[level]->text != TEXT_GENERATED &&
           stmt_place(site->path.items[level + 1]).source)
        level++;
    *place = level > 0 ? stmt_place(site->path.items[level])
                       : ((const Workspace *)site->routine->details)->as_read->span;
    return level;
}

bool summary_is_seen(const Site *site, const Symbol *symbol)
{
    const Workspace *workspace = site->routine->details;
    const RoutineSummary *summary = summary_of(site);
    if (symbol->is_seen_after || symbol->kind == SYMBOL_GLOBAL || workspace->is_inspected ||
        summary->has_opener)
        return true;
    Span place;
    int level = summary_anchor(site, &place);
    const Uses *uses = g_hash_table_lookup(summary->uses, symbol);
    Site inside = *site;
    inside.path.items += level;
    inside.route.items += level;
    inside.path.count = inside.route.count = site->path.count - level;
    return (uses && (uses->first < place.begin || uses->last >= place.end)) ||
           site_mentions_beside(&inside, symbol);
}

/* The last write that begins before a place, or NULL. */
static const Write *write_before(const Site *site, const Symbol *symbol, int place)
{
    const Uses *uses = g_hash_table_lookup(summary_of(site)->uses, symbol);
    int low = 0, high = uses ? uses->writes.count : 0;
    while (low < high) {
        int middle = (low + high) / 2;
        if (uses->writes.items[middle].stmt->span.begin < place)
            low = middle + 1;
        else
            high = middle;
    }
    return uses && low > 0 ? &uses->writes.items[low - 1] : NULL;
}

static bool is_written(const Site *site, Span text, const Symbol *symbol)
{
    const Write *write = write_before(site, symbol, text.end);
    return write && write->stmt->span.begin >= text.begin;
}

bool summary_changes_reach(const Site *site, Span text, const Expr *expr)
{
    for (int i = 0; i < expr->operands.count; i++)
        if (summary_changes_reach(site, text, expr->operands.items[i]))
            return true;
    return expr->kind == EXPR_VARIABLE &&
           (is_written(site, text, expr->as.symbol) || is_written(site, text, &any_variable) ||
            (expr->as.symbol->kind == SYMBOL_GLOBAL && is_written(site, text, &any_global)));
}

/* A loop between the assignment and the site may come round again, so all of it counts. */
const Stmt *summary_definition(const Site *site, const Symbol *symbol, Span *since)
{
    Span own = site->stmt->span;
    const Write *write = own.source ? write_before(site, symbol, own.begin) : NULL;
    if (!write || write->stmt->kind != STMT_ASSIGN || !span_contains(write->parent->span, own) ||
        write->stmt->as.assign.target->kind != EXPR_VARIABLE ||
        write->stmt->as.assign.op != OP_NONE)
        return NULL;
    *since = (Span){own.source, write->stmt->span.end, own.end};
    for (int i = 0; i < site->path.count; i++) {
        Span around = site->path.items[i]->span;
        if (around.source && around.begin >= since->begin)
            since->end = MAX(since->end, around.end);
    }
    return summary_changes_reach(site, *since, write->stmt->as.assign.target) ? NULL : write->stmt;
}
