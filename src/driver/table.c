/* The table of passes, made from the files in pass/ and matlab/pass/. */
#include "driver/table.h"

#include "base/suggest.h"

#include <string.h>

#define ROW(name) extern const Pass pass_##name;
#include "passes.inc"
#undef ROW

const Pass *const pass_table[] = {
#define ROW(name) &pass_##name,
#include "passes.inc"
#undef ROW
    NULL,
};

const Pass *pass_find(const char *name)
{
    for (const Pass *const *pass = pass_table; *pass; pass++)
        if (strcmp((*pass)->name, name) == 0)
            return *pass;
    return NULL;
}

int pass_parameter_count(const Pass *pass)
{
    int count = 0;
    while (count < PASS_MAX_PARAMETERS && pass->parameters[count].name)
        count++;
    return count;
}

PassList pass_list_new(Arena *arena)
{
    PassList list = {0};
    for (const Pass *const *pass = pass_table; *pass; pass++)
        VECTOR_PUSH(arena, &list, *pass);
    return list;
}

const Pass *pass_list_find(const PassList *list, const char *name)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->items[i]->name, name) == 0)
            return list->items[i];
    return NULL;
}

const char *pass_list_unknown(Arena *arena, const PassList *list, const char *name)
{
    StringList names = {0};
    for (int i = 0; i < list->count; i++)
        VECTOR_PUSH(arena, &names, list->items[i]->name);
    const char *hint = suggest_hint(arena, name, &names);
    return arena_printf(arena, "there is no pass '%s'%s", name,
                        *hint ? hint : "; 'whet passes' lists them");
}

static int vector_bytes(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f"))
        return 64;
    if (__builtin_cpu_supports("avx"))
        return 32;
#endif
    return 16;
}

PassContext pass_context_new(Arena *arena)
{
    return (PassContext){.analysis = analysis_new(arena),
                         .suspects = arena_pointer_table(arena),
                         .vector_bytes = vector_bytes()};
}
