/* States the offered facts on a copy of the unit, and asks again. */
#include "rewrite/advice.h"

#include "il/facts.h"

#include <string.h>

enum { MOST_FACTS = 4 };

const Refusal *advice_check(const Site *site, const Refusal *refusal, AdviceQuestion *ask,
                            const void *context)
{
    const char *advice = refusal ? strstr(refusal->message, FACTS_ADVICE) : NULL;
    if (!advice)
        return refusal;
    Arena *arena = site->unit->arena;
    Unit trial = *site->unit;
    trial.facts.capacity = 0;
    Site assuming = *site;
    assuming.unit = &trial;
    GString *facts = arena_string(arena);
    const Refusal *left = refusal;
    for (int count = 0; left && count < MOST_FACTS; count++) {
        const char *offer = strstr(left->message, FACTS_ADVICE);
        const char *fact = offer ? offer + strlen(FACTS_ADVICE) : NULL;
        if (!fact || facts_add(&trial, fact, site->routine->span, site->routine->span))
            break;
        g_string_append_printf(facts, "%s%s", count > 0 ? ", and likewise " : "", fact);
        left = ask(&assuming, context);
    }
    return refusal_new(arena, refusal->span, refusal->code, "%.*s%s%s",
                       (int)(advice - refusal->message), refusal->message, left ? "" : FACTS_ADVICE,
                       left ? "" : facts->str);
}
