/* Installing a replacement so that as much as possible stays the user's own text. */
#include "driver/minimal_edit.h"

#include "base/diag.h"
#include "il/build.h"

Span minimal_edit_span(const Site *site)
{
    for (int i = 0; i < site->path.count; i++)
        if (site->path.items[i]->covers.source)
            return site->path.items[i]->covers;
    return site->stmt->span;
}

static bool comes_from(const Stmt *new, const Stmt *old)
{
    return new == old ||
           (new->kind == old->kind &&new->span.source &&span_contains(new->span, old->span) &&
            span_contains(old->span, new->span));
}

static bool same_loop_header(const Loop *a, const Loop *b)
{
    return a->counter == b->counter && a->declares_counter == b->declares_counter &&
           a->compare == b->compare && a->mode == b->mode && a->unroll_hint == b->unroll_hint &&
           a->lanes == b->lanes && a->privates.count == b->privates.count &&
           a->reductions.count == b->reductions.count;
}

/* Whether the two differ in nothing but the statements inside them. */
static bool same_shell(const Stmt *new, const Stmt *old)
{
    if (old->text == TEXT_GENERATED || !comes_from(new, old) || new->note != old->note ||
        new->is_finished != old->is_finished || stmt_expr_count(new) != stmt_expr_count(old))
        return false;
    if (old->kind == STMT_BLOCK)
        return new->as.block.is_scope == old->as.block.is_scope && old->as.block.items.count > 0;
    for (int i = 0; i < stmt_expr_count(old); i++)
        if (stmt_expr(new, i) != stmt_expr(old, i))
            return false;
    if (stmt_child_count(new) != stmt_child_count(old))
        return false;
    if (old->kind == STMT_LOOP)
        return same_loop_header(&new->as.loop, &old->as.loop);
    if (old->kind == STMT_WHILE)
        return new->as.repeat.start == old->as.repeat.start &&new->as.repeat.next ==
               old->as.repeat.next &&new->as.repeat.tests_last == old->as.repeat.tests_last;
    return stmt_child_count(old) > 0;
}

/* Shares a block's new items out among the places of its old ones, in order. An item that comes
 * from no old one takes a place that would be empty, or else joins the next that does. */
static StmtList *share_out(Arena *arena, const StmtList *new, const StmtList *old)
{
    StmtList *places = ARENA_ARRAY(arena, StmtList, old->count);
    int next = 0, waiting = 0;
    for (int i = 0; i < new->count; i++) {
        int match = next;
        while (match < old->count && !comes_from(new->items[i], old->items[match]))
            match++;
        if (match == old->count)
            continue;
        for (; waiting < i; waiting++)
            VECTOR_PUSH(arena, &places[next], new->items[waiting]);
        VECTOR_PUSH(arena, &places[match], new->items[i]);
        waiting = i + 1;
        next = match + 1;
    }
    for (; waiting < new->count; waiting++)
        VECTOR_PUSH(arena, &places[MIN(next, old->count - 1)], new->items[waiting]);
    return places;
}

static Site replace(const Site *site, const Stmt *replacement, Span *first)
{
    Arena *arena = site->unit->arena;
    const Stmt *old = site->stmt;
    if (replacement == old)
        return *site;
    if (!same_shell(replacement, old)) {
        if (!first->source)
            *first = minimal_edit_span(site);
        return unit_replace(site, replacement);
    }
    const StmtList *places =
        old->kind == STMT_BLOCK
            ? share_out(arena, &replacement->as.block.items, &old->as.block.items)
            : NULL;
    Site at = *site;
    for (int i = 0, count = stmt_child_count(old); i < count; i++) {
        const Stmt *part = !places ? stmt_child(replacement, i)
                           : places[i].count == 1
                               ? places[i].items[0]
                               : build_sequence(arena, places[i].items, places[i].count);
        if (part == stmt_child(old, i))
            continue;
        Site child = site_child(&at, i);
        child = replace(&child, part, first);
        at = site_above(&child, 1);
    }
    return at;
}

Site minimal_edit_install(const Site *site, const Stmt *replacement, Span *first)
{
    *first = NOWHERE;
    return replace(site, replacement, first);
}
