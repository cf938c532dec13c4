/* Questions for gfortran itself. */
#include "lang/fortran/compiler.h"

#include "base/files.h"
#include "base/process.h"
#include "lang/fortran/fortran.h"

#include <string.h>

enum { COMPILER_SECONDS = 300 };

/* The compiler in an empty folder, with the flags that decide what code it makes. Flags without an
 * optimization level are taken for a part of the real ones, which may be the strongest. */
static Command compiler_command(Arena *arena, const UnitDetails *details, const char *folder)
{
    const ReadOptions *options = &details->options;
    const char *compiler = options->compiler ? options->compiler : language_fortran.compiler;
    Command command = process_command(
        arena,
        strchr(compiler, '/') ? path_absolute(arena, options->directory, compiler) : compiler,
        NULL);
    bool optimizes = false;
    for (int i = 0; i < options->flags.count; i++)
        optimizes |= line_after(options->flags.items[i], "-O") != NULL;
    if (!optimizes) {
        VECTOR_PUSH(arena, &command.arguments, "-O3");
        VECTOR_PUSH(arena, &command.arguments, "-march=native");
    }
    for (int i = 0; i < options->flags.count; i++) {
        const char *flag = options->flags.items[i];
        const bool is_macro = line_starts_with_any(flag, "-D -U");
        if (is_macro || (line_starts_with_any(flag, "-O -f -m -std= -cpp -nocpp --param=") &&
                         !strchr(flag, '/')))
            VECTOR_PUSH(arena, &command.arguments, flag);
        if (is_macro && !flag[2] && i + 1 < options->flags.count)
            VECTOR_PUSH(arena, &command.arguments, options->flags.items[++i]);
    }
    const StringList *folders = &details->scanned->settings.folders;
    for (int i = 0; i < folders->count; i++)
        VECTOR_PUSH(arena, &command.arguments, arena_printf(arena, "-I%s", folders->items[i]));
    VECTOR_PUSH(arena, &command.arguments, "-w");
    if (options->guard) {
        Confinement *guard = arena_copy(arena, options->guard, sizeof *guard);
        guard->writable.capacity = 0;
        VECTOR_PUSH(arena, &guard->writable, folder);
        command.confinement = guard;
    }
    VECTOR_PUSH(arena, &command.environment, "LC_ALL=C");
    VECTOR_PUSH(arena, &command.environment, arena_printf(arena, "TMPDIR=%s", folder));
    command.directory = folder;
    command.timeout = COMPILER_SECONDS;
    return command;
}

static const char *copy_name(Arena *arena, const UnitDetails *details)
{
    return arena_printf(arena, "copy%s", strrchr(details->path, '.'));
}

/* Compiles a text in the file's place, after the modules that it uses. `flags` ends with NULL. */
static ProcessResult compile(Arena *arena, const UnitDetails *details, const Source *text,
                             const char *const *flags)
{
    const char *folder = folder_temporary(arena, &(const char *){NULL});
    const char *name = copy_name(arena, details);
    if (!folder || file_write(arena, path_join(arena, folder, name), text->text, text->size))
        return (ProcessResult){.end = PROCESS_NOT_STARTED};
    if (details->module_files.count) {
        Command modules = compiler_command(arena, details, folder);
        VECTOR_PUSH(arena, &modules.arguments, "-fsyntax-only");
        for (int i = 0; i < details->module_files.count; i++)
            VECTOR_PUSH(arena, &modules.arguments, details->module_files.items[i]);
        process_run(arena, &modules);
    }
    Command command = compiler_command(arena, details, folder);
    for (; *flags; flags++)
        VECTOR_PUSH(arena, &command.arguments, *flags);
    VECTOR_PUSH(arena, &command.arguments, name);
    return process_run(arena, &command);
}

CompilerErrors compiler_errors(Arena *arena, const UnitDetails *details, const Source *text)
{
    static const char *const flags[] = {"-fsyntax-only", "-fmax-errors=0",
                                        "-fno-diagnostics-show-caret", "-fdiagnostics-color=never",
                                        NULL};
    CompilerErrors errors = {0};
    if (!details->scanned->settings.is_gfortran)
        return errors;
    const ProcessResult result = compile(arena, details, text, flags);
    if (result.end != PROCESS_EXITED || result.status == 0)
        return errors;
    const ProcessResult original = compile(arena, details, details->scanned->source, flags);
    if (!process_succeeded(&original))
        return errors;
    g_autoptr(GRegex) error = g_regex_new("^copy\\.\\w+:(\\d+):[\\d-]+: Error: (.*)",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(error, result.errors, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *line = g_match_info_fetch(match, 1);
        VECTOR_PUSH(arena, &errors,
                    (CompilerError){(int)g_ascii_strtoll(line, NULL, 10),
                                    arena_defer(arena, g_match_info_fetch(match, 2), g_free)});
    }
    if (errors.count == 0)
        VECTOR_PUSH(arena, &errors, (CompilerError){0, process_describe_end(arena, &result)});
    return errors;
}

static bool add_call(const UnitDetails *details, int number, const char *routine)
{
    const ScannedFile *scanned = details->scanned;
    const Source *source = scanned->source;
    if (number < 1 || number > source_line(source, source->size))
        return false;
    const Span span = source_line_span(source, number);
    for (int i = scanned_find(scanned, span.begin);
         i < scanned->lines.count && scanned->lines.items[i].span.begin < span.end; i++) {
        const LogicalLine *line = &scanned->lines.items[i];
        g_hash_table_add(details->vector_calls->lines, (void *)line);
        g_hash_table_add(details->vector_calls->calls,
                         g_strdup_printf("%.*s %s", (int)(line_skip_name(routine + 1) - routine),
                                         routine, line->text + line->start));
    }
    return true;
}

/* In assembly, the names of vector routines start with _ZGV. Returns false if a call of one has no
 * line in the file itself, as after a #line. */
static bool read_calls(const UnitDetails *details, char *assembly, const char *name)
{
    g_autofree char *quoted = g_strdup_printf("\"%s\"", name);
    int64_t own_file = -1, file = 0, line = 0;
    char *rest = NULL;
    for (char *text = strtok_r(assembly, "\n", &rest); text; text = strtok_r(NULL, "\n", &rest)) {
        const char *after = NULL;
        if ((after = line_after(text, "\t.file ")) && g_str_has_suffix(text, quoted)) {
            own_file = g_ascii_strtoll(after, NULL, 10);
        } else if ((after = line_after(text, "\t.loc "))) {
            char *end = NULL;
            file = g_ascii_strtoll(after, &end, 10);
            line = g_ascii_strtoll(end, NULL, 10);
        } else if (*text == '\t' && text[1] != '.' && strstr(text, "_ZGV")) {
            if (file != own_file || !add_call(details, (int)line, strstr(text, "_ZGV")))
                return false;
        }
    }
    return true;
}

/* Returns whether the calls are known. */
static bool ask_compiler(const UnitDetails *details)
{
    VectorCalls *calls = details->vector_calls;
    if (calls->is_asked)
        return calls->is_known;
    Arena *arena = arena_new();
    static const char *const flags[] = {"-S", "-g1", "-fno-lto", "-o", "-", NULL};
    const ProcessResult result = compile(arena, details, details->scanned->source, flags);
    calls->is_asked = result.end != PROCESS_INTERRUPTED;
    calls->is_known =
        process_succeeded(&result) && result.output_size < PROCESS_KEPT_START &&
        read_calls(details, arena_strdup(arena, result.output), copy_name(arena, details));
    arena_free(arena);
    return calls->is_known;
}

static const char *call_only_in(const UnitDetails *one, const UnitDetails *other)
{
    GHashTableIter calls;
    void *call = NULL;
    for (g_hash_table_iter_init(&calls, one->vector_calls->calls);
         g_hash_table_iter_next(&calls, &call, NULL);)
        if (!g_hash_table_contains(other->vector_calls->calls, call))
            return strchr(call, ' ') + 1;
    return NULL;
}

const char *compiler_switched_math(const UnitDetails *old, const UnitDetails *new)
{
    if (!old->scanned->settings.has_vector_math || !ask_compiler(old) || !ask_compiler(new))
        return NULL;
    const char *lost = call_only_in(old, new);
    return lost ? lost : call_only_in(new, old);
}

VectorMath fortran_vector_math(const Unit *unit, Span span)
{
    const UnitDetails *details = unit->details;
    const ScannedFile *scanned = details->scanned;
    if (!scanned->settings.has_vector_math)
        return VECTOR_MATH_OFF;
    if (!ask_compiler(details))
        return VECTOR_MATH_UNKNOWN;
    return span.source == scanned->source &&
                   g_hash_table_contains(details->vector_calls->lines,
                                         &scanned->lines.items[scanned_find(scanned, span.begin)])
               ? VECTOR_MATH_USED
               : VECTOR_MATH_UNUSED;
}
