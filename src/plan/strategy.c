/* Reading the embedded strategies. */
#include "plan/strategy.h"

#include "base/diag.h"
#include "base/embedded.h"

#include <string.h>

static const EmbeddedFile files[] = {
#include "strategies.inc"
};

/* The others may call its helpers, and rank below it unless they say otherwise. */
static const char first_file[] = "nests.lua.in";

static void read_traits(const char *text, NestStrategy *piece)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        const bool is_shunned = **word == '-';
        const unsigned trait = trait_named(*word + is_shunned);
        ASSERT(trait || !**word);
        *(is_shunned ? &piece->shuns : &piece->needs) |= trait;
    }
}

static bool *flag_named(NestStrategy *piece, const char *name)
{
    const struct {
        const char *name;
        bool *flag;
    } flags[] = {{"pays", &piece->pays},
                 {"vectors", &piece->seeks_vectors},
                 {"leads", &piece->leads},
                 {"cheap", &piece->is_cheap},
                 {"last", &piece->is_last}};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (g_str_equal(flags[i].name, name))
            return flags[i].flag;
    UNREACHABLE();
}

/* NAME[!] [FLAG...] [before NAME] [for REASON...] [: TRAIT...] */
static NestStrategy read_heading(Arena *arena, const char *heading)
{
    g_auto(GStrv) halves = g_strsplit(heading, ":", 2);
    g_auto(GStrv) words = g_strsplit(g_strchomp(halves[0]), " ", -1);
    NestStrategy piece = {.name = arena_strndup(arena, words[0], strcspn(words[0], "!")),
                          .settles = g_str_has_suffix(words[0], "!")};
    char **word = words + 1;
    for (; *word && !g_str_equal(*word, "for"); word++) {
        if (g_str_equal(*word, "before") && word[1])
            piece.before = arena_strdup(arena, *++word);
        else
            *flag_named(&piece, *word) = true;
    }
    for (; *word && word[1]; word++)
        VECTOR_PUSH(arena, &piece.reasons, arena_strdup(arena, word[1]));
    if (halves[1])
        read_traits(halves[1], &piece);
    return piece;
}

static void load_file(Arena *arena, const EmbeddedFile *file, NestStrategies *all)
{
    g_auto(GStrv) sections = g_strsplit(file->text, "\n=== ", -1);
    for (char **section = sections + 1; *section; section++) {
        g_auto(GStrv) parts = g_strsplit(*section, "\n", 2);
        NestStrategy piece = read_heading(arena, parts[0]);
        piece.text = arena_printf(arena, "%s\n", g_strchomp(parts[1]));
        NestStrategyList *list = g_str_has_suffix(piece.name, "(") ? &all->helpers
                                 : piece.reasons.count             ? &all->moves
                                                                   : &all->strategies;
        for (int i = 0; i < list->count; i++)
            ASSERT(!g_str_equal(list->items[i].name, piece.name));
        VECTOR_PUSH(arena, list, piece);
    }
}

/* Appends a piece, after those that ask to stand before it. */
static void place(Arena *arena, const NestStrategyList *list, int index, NestStrategyList *ranked)
{
    for (int i = 0; i < list->count; i++)
        if (g_strcmp0(list->items[i].before, list->items[index].name) == 0)
            place(arena, list, i, ranked);
    VECTOR_PUSH(arena, ranked, list->items[index]);
}

static NestStrategyList rank(Arena *arena, const NestStrategyList *list)
{
    NestStrategyList ranked = {0};
    for (int is_last = 0; is_last < 2; is_last++)
        for (int i = 0; i < list->count; i++)
            if (!list->items[i].before && list->items[i].is_last == is_last)
                place(arena, list, i, &ranked);
    ASSERT(ranked.count == list->count);
    return ranked;
}

NestStrategies strategy_load(Arena *arena)
{
    NestStrategies all = {0};
    for (int is_later = 0; is_later < 2; is_later++)
        for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
            if (g_str_equal(files[i].name, first_file) != is_later)
                load_file(arena, &files[i], &all);
    all.strategies = rank(arena, &all.strategies);
    all.moves = rank(arena, &all.moves);
    return all;
}

GString *strategy_helpers(Arena *arena, const NestStrategies *all, const char *steps)
{
    GString *text = arena_string(arena);
    /* A helper may call those above it. */
    for (int i = all->helpers.count - 1; i >= 0; i--) {
        const NestStrategy *helper = &all->helpers.items[i];
        if (strstr(steps, helper->name) || strstr(text->str, helper->name))
            g_string_prepend_c(g_string_prepend(text, helper->text), '\n');
    }
    return text;
}
