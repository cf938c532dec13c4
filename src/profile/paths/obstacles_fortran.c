/* Control flow in the Fortran statements that the IL leaves opaque. */
#include "lang/fortran/details.h"
#include "profile/paths/obstacles.h"

static const char *action_of(const Card *card)
{
    const char *text = card_keywords(card);
    return card_after(text, "if(") ? card_skip_group(text + 2) : text;
}

/* A statement whose blocks, if it has any, stay as they are. */
static CfgFlow closed_flow(const Unit *unit, const Stmt *stmt, Obstacles *obstacles)
{
    const Deck *deck = ((const UnitDetails *)unit->details)->deck;
    int first = deck_find(deck, stmt->span.begin), cards = 0;
    bool branches = false;
    for (int i = first; i < deck->cards.count && deck->cards.items[i].span.begin < stmt->span.end;
         i++, cards++) {
        const Card *card = &deck->cards.items[i];
        const char *action = action_of(card);
        branches |= card->span.begin >= stmt->span.begin &&
                    card_starts_with_any(card_keywords(card), "if( do select");
        if (!card_assignment(action) && (card_starts_with_any(action, "return exit cycle") ||
                                         (cards > 0 && card_starts_with_any(action, "goto"))))
            obstacles_add(obstacles, unit, stmt->span, "has a jump that whet cannot see through");
    }
    return branches ? FLOW_WHOLE : FLOW_PLAIN;
}

static CfgFlow classify(const Unit *unit, const Stmt *stmt, void *obstacles)
{
    if (stmt->kind != STMT_OPAQUE)
        return stmt->kind == STMT_LOOP && stmt->as.loop.mode == RUN_CONCURRENT ? FLOW_WHOLE
                                                                               : FLOW_PLAIN;
    const Deck *deck = ((const UnitDetails *)unit->details)->deck;
    const Card *card = &deck->cards.items[deck_find(deck, stmt->span.begin)];
    const char *text = card_keywords(card);
    if (card->kind == CARD_DIRECTIVE)
        return FLOW_DROP;
    if (card->kind == CARD_PREPROCESSOR ||
        (card->kind == CARD_CONDITIONAL && !deck->settings.has_openmp))
        return FLOW_IDLE;
    if (stmt_child_count(stmt) && card_starts_with_any(text, "associate( block critical"))
        return FLOW_ONCE;
    if (stmt_child_count(stmt) && card_starts_with_any(text, "if( select"))
        return FLOW_CHOICE;
    return closed_flow(unit, stmt, obstacles);
}

Cfg *obstacles_fortran_graph(const Unit *unit, const Routine *routine, Obstacles *obstacles)
{
    const Deck *deck = ((const UnitDetails *)unit->details)->deck;
    const Scope *scope = ((const RoutineDetails *)routine->details)->scope;
    for (int i = MAX(scope->header, 0); i < scope->end; i++) {
        const Card *card = &deck->cards.items[i];
        if (card_after(card_keywords(card), "entry"))
            obstacles_add(obstacles, unit, card->span, "is a second ENTRY");
        if (card_after(card_keywords(card), "blockdata"))
            obstacles->reason = "it is a BLOCK DATA, which does not run";
        if (obstacles->has_threads && i >= scope->first_statement && card->kind == CARD_DIRECTIVE &&
            card_after(card->text, "omp") &&
            !card_starts_with_any(card->text, "ompsimd ompendsimd"))
            obstacles_add(obstacles, unit, card->span,
                          "is an OpenMP directive; the routines that it calls are counted");
    }
    if (scope->is_pure)
        obstacles->reason = "it is PURE or ELEMENTAL, so it may not count";
    return obstacles->reason ? NULL : cfg_build(unit, routine, classify, obstacles);
}
