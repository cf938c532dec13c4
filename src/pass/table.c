/* The table of passes, made from the files in the subfolders. */
#include "pass/table.h"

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

StringList pass_names(Arena *arena)
{
    StringList names = {0};
    for (const Pass *const *pass = pass_table; *pass; pass++)
        VECTOR_PUSH(arena, &names, (*pass)->name);
    return names;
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
    return (PassContext){.analysis = analysis_new(arena), .vector_bytes = vector_bytes()};
}
