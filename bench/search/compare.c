/* compare NAME STORE: runs each strategy against a store that holds every point of one space, and
 * prints how many trials it needs to come within 5% of the best. */
#include "tune/store.h"

#include <math.h>
#include <string.h>

enum { SEEDS = 5 };

static const double near = 1.05;

static bool leads_to(const Settings *settings, const ParameterList *met)
{
    for (int i = 0; i < met->count; i++) {
        const char *value = met->items[i].fallback;
        for (int k = 0; k < settings->count; k++)
            if (strcmp(settings->items[k].name, met->items[i].name) == 0)
                value = settings->items[k].value;
        if (strcmp(value, met->items[i].value) != 0)
            return false;
    }
    return true;
}

static int trials_needed(const StoredTrials *table, Strategy strategy, unsigned seed, double goal)
{
    Arena *arena = arena_new();
    Search *search = search_new(arena, strategy, seed);
    int count = 0;
    double cost = INFINITY;
    for (Settings settings; cost > goal && search_next(search, &settings); count++) {
        int found = 0;
        while (found < table->count && !leads_to(&settings, &table->items[found].parameters))
            found++;
        if (found == table->count) {
            fputs("compare: the store does not hold the whole space\n", stderr);
            exit(1);
        }
        cost = table->items[found].cost;
        search_score(search, search_visit(search, &table->items[found].parameters), cost);
    }
    arena_free(arena);
    return count;
}

int main(int count, char **words)
{
    Arena *arena = arena_new();
    const char *problem = "usage: compare NAME STORE";
    Store *store = count == 3 ? store_open(arena, words[2], false, &problem) : NULL;
    if (!store) {
        fprintf(stderr, "compare: %s\n", problem);
        return 1;
    }
    StoredTrials table = store_trials(store, 1, true);
    double best = INFINITY;
    int good = 0;
    for (int i = 0; i < table.count; i++)
        best = fmin(best, table.items[i].cost);
    for (int i = 0; i < table.count; i++)
        good += table.items[i].cost <= near * best;
    printf("%s: %d points, %d within 5%% of the best, which is %.2fx faster\n", words[1],
           table.count, good, 1 / best);
    const char *seeds = getenv("SEEDS");
    int runs = seeds ? atoi(seeds) : SEEDS;
    g_auto(GStrv) names = g_strsplit(STRATEGY_NAMES, "|", -1);
    for (int strategy = 0; names[strategy]; strategy++) {
        int total = 0;
        printf("  %-11s", names[strategy]);
        for (int seed = 1; seed <= runs; seed++) {
            int needed = trials_needed(&table, (Strategy)strategy, (unsigned)seed, near * best);
            if (seed <= SEEDS)
                printf(" %4d", needed);
            total += needed;
        }
        printf("   mean %5.1f\n", (double)total / runs);
    }
    arena_free(arena);
    return 0;
}
