/* Asks the user's compiler how it reads C or C++, and turns the answer into clang's arguments. */
#include "lang/c/clang/dialect.h"

#include "base/files.h"
#include "base/process.h"
#include "base/wordlist.h"
#include "lang/c/read/read.h"
#include "lang/flags.h"

#include <string.h>

enum { PREPROCESSOR_SECONDS = 60 };

typedef enum {
    FLAG_UNRELATED, /* may be unknown to clang, or write files */
    FLAG_OF_FILE,   /* gives the file its macros and headers */
    FLAG_OF_TARGET, /* chooses the standard, the ABI or the system's headers */
} FlagRole;

static FlagRole role_of(const char *flag, bool is_cpp)
{
    /* A standard of the other language, which gcc ignores, is an error to clang. */
    if (g_str_has_prefix(flag, "-std="))
        return (strstr(flag, "++") != NULL) == is_cpp ? FLAG_OF_TARGET : FLAG_UNRELATED;
    if (g_regex_match_simple("^-([IDU]|isystem|include$|iquote|idirafter|imacros)", flag, 0, 0))
        return FLAG_OF_FILE;
    return g_regex_match_simple(
               "^-(-sysroot|isysroot|-gcc-toolchain|-gcc-install-dir|nostdinc|stdlib=|ansi|m32|m64|"
               "march=|msse|mavx|mfma|pthread|trigraphs|"
               "f(unsigned-char|signed-char|short-|ms-extensions|fast-math|pack-struct))",
               flag, 0, 0)
               ? FLAG_OF_TARGET
               : FLAG_UNRELATED;
}

/* Appends the flags whose role is `least` or a later one. */
static void add_flags(Arena *arena, StringList *arguments, const StringList *flags, bool is_cpp,
                      FlagRole least)
{
    for (int i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i], *value = flag_value(flags, i);
        i += value != NULL;
        if (g_regex_match_simple("^-[fq]openmp(=|$)", flag, 0, 0))
            VECTOR_PUSH(arena, arguments, "-D_OPENMP=201511"); /* the flag would hide the loops */
        if (role_of(flag, is_cpp) < least)
            continue;
        VECTOR_PUSH(arena, arguments, flag);
        if (value)
            VECTOR_PUSH(arena, arguments, value);
    }
}

static Command preprocessor(Arena *arena, const ReadOptions *options, bool is_cpp, FlagRole least,
                            const char *path)
{
    const char *usual = is_cpp ? language_cpp.compiler : language_c.compiler;
    Command command = process_command(arena, options->compiler ? options->compiler : usual, "-E",
                                      "-dM", is_cpp ? "-xc++" : "-xc", path, NULL);
    add_flags(arena, &command.arguments, &options->flags, is_cpp, least);
    command.directory = options->directory;
    command.confinement = options->guard;
    command.timeout = PREPROCESSOR_SECONDS;
    return command;
}

static GHashTable *read_macros(Arena *arena, const char *definitions)
{
    GHashTable *macros = arena_string_table(arena);
    g_auto(GStrv) lines = g_strsplit(definitions, "\n", -1);
    for (char **line = lines; *line && g_str_has_prefix(*line, "#define "); line++) {
        const char *name = *line + strlen("#define ");
        g_auto(GStrv) words = g_strsplit(name + strcspn(name, " "), " ", -1);
        g_hash_table_insert(macros, arena_strndup(arena, name, strcspn(name, "( ")),
                            arena_defer(arena, g_strjoinv("", words), g_free));
    }
    return macros;
}

GHashTable *dialect_macros(Arena *arena, const ReadOptions *options, const Dialect *dialect,
                           const char *path)
{
    const Command command = preprocessor(arena, options, dialect->is_cpp, FLAG_OF_FILE, path);
    return read_macros(arena, process_run(arena, &command).output);
}

/* The flag for the standard that these macros show. A draft's date lies after the last one's. */
static const char *standard_of(Arena *arena, GHashTable *macros, bool is_cpp)
{
    typedef struct {
        int64_t date;
        const char *name;
    } Standard;
    static const Standard c[] = {
        {199409, "89"}, {199901, "99"}, {201112, "11"}, {201710, "17"}, {INT64_MAX, "23"}};
    static const Standard cpp[] = {{199711, "++98"},   {201103, "++11"}, {201402, "++14"},
                                   {201703, "++17"},   {202002, "++20"}, {202302, "++23"},
                                   {INT64_MAX, "++26"}};
    const char *date = g_hash_table_lookup(macros, is_cpp ? "__cplusplus" : "__STDC_VERSION__");
    const Standard *standard = is_cpp ? cpp : c;
    while (date && g_ascii_strtoll(date, NULL, 10) > standard->date)
        standard++;
    return arena_printf(arena, "-std=%s%s",
                        g_hash_table_contains(macros, "__STRICT_ANSI__") ? "c" : "gnu",
                        standard->name);
}

/* The compiler's own stddef.h and intrinsics use its built-in functions, so clang's take their
 * place in the search: after the C++ library and a wrapper's folders, and before the C library. */
static void add_search_path(Arena *arena, Dialect *dialect, const char *report)
{
    const char *start = strstr(report, "#include <...>");
    g_auto(GStrv) lines = g_strsplit(start ? start : "", "\n", -1);
    if (!start)
        return;
    VECTOR_PUSH(arena, &dialect->arguments, "-nostdlibinc");
    for (char **line = lines + 1; *line && **line == ' '; line++) {
        const char *folder = *line + 1;
        const bool is_builtin =
            g_str_has_suffix(folder, "/include-fixed") ||
            g_file_test(path_join(arena, folder, "stdarg.h"), G_FILE_TEST_EXISTS);
        const bool is_late = is_builtin || dialect->builtin_paths.count;
        VECTOR_PUSH(arena, is_builtin ? &dialect->builtin_paths : &dialect->arguments,
                    arena_printf(arena, "%s%s", is_late ? "-idirafter" : "-isystem", folder));
    }
}

static void read_meaning(Dialect *dialect, const char *flag)
{
    const bool names_standard = g_str_has_prefix(flag, "-std=") || g_str_equal(flag, "-ansi");
    if (names_standard && role_of(flag, dialect->is_cpp) == FLAG_UNRELATED)
        return;
    if (names_standard && dialect->is_cpp)
        dialect->is_before_cpp17 = !g_regex_match_simple("\\+\\+(17|1z|2.)$", flag, 0, 0);
    else if (names_standard)
        dialect->is_c89 = g_regex_match_simple("(ansi|89|90|199409)$", flag, 0, 0);
    else if (wordlist_has("-fstrict-aliasing -fno-strict-aliasing", flag))
        dialect->strict_aliasing = g_str_equal(flag, "-fstrict-aliasing");
    else if (wordlist_has("-fwrapv -fno-strict-overflow -fno-wrapv", flag))
        dialect->overflow_wraps = !g_str_equal(flag, "-fno-wrapv");
}

Dialect dialect_find(Arena *arena, const ReadOptions *options, bool is_cpp)
{
    is_cpp |= options->compiler && strstr(options->compiler, "++");
    Dialect dialect = {.is_cpp = is_cpp, .strict_aliasing = true};
    Command command = preprocessor(arena, options, is_cpp, FLAG_OF_TARGET, "/dev/null");
    VECTOR_PUSH(arena, &command.arguments, "-v");
    VECTOR_PUSH(arena, &command.environment, "LC_ALL=C");
    VECTOR_PUSH(arena, &command.environment, "CPATH="); /* clang reads it too, as the user's */
    const ProcessResult answer = process_run(arena, &command);
    GHashTable *macros = read_macros(arena, answer.output);
    const bool has_answered = process_succeeded(&answer) && g_hash_table_size(macros) > 0;

    VECTOR_PUSH(arena, &dialect.arguments, is_cpp ? "-xc++" : "-xc");
    if (has_answered) {
        const char *standard = standard_of(arena, macros, is_cpp);
        VECTOR_PUSH(arena, &dialect.arguments, standard);
        read_meaning(&dialect, standard);
    }
    add_flags(arena, &dialect.arguments, &options->flags, is_cpp, FLAG_OF_FILE);
    for (int i = 0; i < options->flags.count; i++)
        read_meaning(&dialect, options->flags.items[i]);
    if (has_answered)
        add_search_path(arena, &dialect, answer.errors);
    return dialect;
}
