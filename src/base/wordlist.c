/* Texts that are lists of words. */
#include "base/wordlist.h"

#include <string.h>

bool wordlist_has(const char *list, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = list; *at; at += strcspn(at, " "), at += strspn(at, " "))
        if (strcspn(at, " ") == length && strncmp(at, word, length) == 0)
            return true;
    return false;
}

bool wordlist_split(Arena *arena, const char *text, StringList *words)
{
    g_auto(GStrv) parts = NULL;
    g_autoptr(GError) error = NULL;
    *words = (StringList){0};
    if (text && !g_shell_parse_argv(text, NULL, &parts, &error))
        return error->code == G_SHELL_ERROR_EMPTY_STRING;
    for (char **part = parts; part && *part; part++)
        VECTOR_PUSH(arena, words, arena_strdup(arena, *part));
    return true;
}
