/* Reads a build's machine code with objdump, which comes with the assembler and knows every
 * instruction that it does. */
#include "job/settings/code.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

/* Those of x86 and of AArch64; then glibc's vector functions and gfortran's matrix product. */
static const char MARKS[] = "\\t(?:vfn?m(?:add|sub)|fn?m(?:add|sub|ad|sb|la|ls)\\s|fcmla\\s)"
                            "|[ \\t]<(_ZGV[a-z][NM]\\w+|_gfortran_matmul\\w+)(?:@[\\w.@]+)?>$";

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void find_marks(Arena *arena, const char *text, size_t size, Code *code)
{
    g_autoptr(GRegex) regex =
        g_regex_new(MARKS, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(regex, text, (gssize)size, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (name && *name)
            VECTOR_PUSH(arena, &code->calls, arena_strdup(arena, name));
        else
            code->fused++;
    }
    if (code->calls.count > 0)
        qsort((void *)code->calls.items, (size_t)code->calls.count, sizeof(char *), by_name);
}

Code code_read(Arena *arena, Project *project, const Build *build)
{
    Code code = {0};
    Command command = process_command(arena, "objdump", "-d", "--no-show-raw-insn", NULL);
    const StringList programs = project_programs(arena, project, build);
    for (int i = 0; i < programs.count; i++)
        VECTOR_PUSH(arena, &command.arguments, programs.items[i]);
    command.output_file = path_join(arena, project_scratch(project), "disassembly");
    const ProcessResult result =
        programs.count > 0 ? process_run(arena, &command) : (ProcessResult){.status = 1};
    g_autoptr(GMappedFile) file =
        process_succeeded(&result) ? g_mapped_file_new(command.output_file, FALSE, NULL) : NULL;
    folder_remove(command.output_file);
    if (!file || g_mapped_file_get_length(file) == 0)
        return code;
    const char *text = g_mapped_file_get_contents(file);
    const size_t size = g_mapped_file_get_length(file);
    find_marks(arena, text, size, &code);
    code.digest = arena_defer(
        arena, g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)text, size), g_free);
    return code;
}

const char *code_other_call(const Code *a, const Code *b)
{
    for (int i = 0; i < MAX(a->calls.count, b->calls.count); i++) {
        if (i >= a->calls.count || i >= b->calls.count)
            return (i < a->calls.count ? a : b)->calls.items[i];
        const int order = strcmp(a->calls.items[i], b->calls.items[i]);
        if (order != 0)
            return (order < 0 ? a : b)->calls.items[i];
    }
    return NULL;
}
