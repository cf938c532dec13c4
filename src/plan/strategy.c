/* Reading the embedded strategies. */
#include "plan/strategy.h"

#include "base/diag.h"
#include "base/embedded.h"

#include <string.h>

static const EmbeddedFile files[] = {
#include "strategies.inc"
};

static unsigned trait_named(const char *name)
{
    static const struct {
        const char *name;
        Trait trait;
    } traits[] = {
        {"chained", TRAIT_CHAINED},   {"few-carry", TRAIT_FEW_CARRY},   {"carries", TRAIT_CARRIES},
        {"strided", TRAIT_STRIDED},   {"indirect", TRAIT_INDIRECT},     {"branchy", TRAIT_BRANCHY},
        {"sweeps", TRAIT_SWEEPS},     {"neighbours", TRAIT_NEIGHBOURS}, {"nested", TRAIT_NESTED},
        {"deep", TRAIT_DEEP},         {"several", TRAIT_SEVERAL},       {"open", TRAIT_OPEN},
        {"jammable", TRAIT_JAMMABLE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        if (strcmp(traits[i].name, name) == 0)
            return traits[i].trait;
    ASSERT(!*name);
    return 0;
}

static void load_file(Arena *arena, const EmbeddedFile *file, NestStrategies *all)
{
    g_auto(GStrv) sections = g_strsplit(file->text, "\n=== ", -1);
    for (char **section = sections + 1; *section; section++) {
        g_auto(GStrv) parts = g_strsplit(*section, "\n", 2);
        g_auto(GStrv) words = g_strsplit_set(parts[0], ":! ", -1);
        NestStrategy strategy = {.name = arena_strdup(arena, words[0]),
                                 .text = arena_printf(arena, "%s\n", g_strchomp(parts[1])),
                                 .settles = strchr(parts[0], '!') != NULL};
        for (char **word = words + 1; *word; word++)
            strategy.needs |= trait_named(*word);
        if (g_str_has_suffix(strategy.name, "("))
            VECTOR_PUSH(arena, &all->helpers, strategy);
        else
            VECTOR_PUSH(arena, &all->strategies, strategy);
    }
}

NestStrategies strategy_load(Arena *arena)
{
    NestStrategies all = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        load_file(arena, &files[i], &all);
    return all;
}
