/* What a file's name and the compiler's flags say about its meaning. */
#include "base/files.h"
#include "base/process.h"
#include "base/wordlist.h"
#include "lang/flags.h"
#include "lang/fortran/read/logical_line.h"

#include <string.h>

enum { PREPROCESSOR_SECONDS = 30 };

static void read_form(Settings *settings, const char *flag, int columns[2])
{
    const char *value = NULL;
    if (wordlist_has("-ffixed-form -fixed -Mfixed", flag))
        settings->is_fixed = true;
    else if (wordlist_has("-ffree-form -free -Mfree", flag))
        settings->is_fixed = false;
    else if (wordlist_has("-cpp -fpp -Mpreprocess f77-cpp-input f95-cpp-input", flag))
        settings->is_preprocessed = true;
    else if (wordlist_has("-nocpp -nofpp", flag))
        settings->is_preprocessed = false;
    else if (wordlist_has("-132 -extend-source -extend_source -Mextend", flag))
        columns[true] = FREE_COLUMNS;
    else if ((value = line_after(flag, "-ffixed-line-length")) && *value)
        columns[true] = (int)MIN(g_ascii_strtoull(value + 1, NULL, 10), G_MAXINT16);
    else if ((value = line_after(flag, "-ffree-line-length")) && *value)
        columns[false] = (int)MIN(g_ascii_strtoull(value + 1, NULL, 10), G_MAXINT16);
    else if ((value = line_after(flag, "-std=")))
        settings->has_block = !wordlist_has("f95 f2003", value);
}

static void read_kinds(Settings *settings, const char *flag)
{
    const char *value = NULL;
    if (wordlist_has("-fdefault-integer-8 -i8", flag))
        settings->integer_kind = 8;
    else if (g_str_equal(flag, "-finteger-4-integer-8"))
        settings->integer_4 = 8;
    else if (wordlist_has("-r8 -autodouble", flag))
        settings->real_kind = settings->double_kind = 8;
    else if (g_str_equal(flag, "-fdefault-double-8"))
        settings->double_kind = 8;
    else if ((value = line_after(flag, "-fdefault-real-")))
        settings->real_kind = (int)g_ascii_strtoll(value, NULL, 10);
    else if ((value = line_after(flag, "-freal-4-real-")))
        settings->real_4 = (int)g_ascii_strtoll(value, NULL, 10);
    else if ((value = line_after(flag, "-freal-8-real-")))
        settings->real_8 = (int)g_ascii_strtoll(value, NULL, 10);
}

/* Flags whose value is the next word. Intel's sizes are in bits. */
static void read_separate(Settings *settings, const char *flag, const char *value, int columns[2])
{
    const int number = (int)MIN(g_ascii_strtoull(value, NULL, 10), G_MAXINT16);
    if (g_str_equal(flag, "-x"))
        read_form(settings, value, columns);
    else if (wordlist_has("-extend-source -extend_source", flag))
        columns[true] = number;
    else if (g_str_equal(flag, "-integer-size"))
        settings->integer_kind = number / 8;
    else if (g_str_equal(flag, "-double-size"))
        settings->double_kind = number / 8;
    else if (g_str_equal(flag, "-real-size")) {
        settings->real_kind = number / 8;
        settings->double_kind = MAX(settings->double_kind, 8);
    }
}

static void read_valued(Arena *arena, Settings *settings, const char *directory, char letter,
                        const char *value)
{
    if (letter == 'I' || letter == 'J') {
        VECTOR_PUSH(arena, &settings->folders, path_absolute(arena, directory, value));
        return;
    }
    char *line = arena_printf(arena, "%s %s%s", letter == 'D' ? "define" : "undef", value,
                              letter == 'D' && !strchr(value, '=') ? "=1" : "");
    char *equals = strchr(line, '=');
    if (equals)
        *equals = ' ';
    VECTOR_PUSH(arena, &settings->definitions, line);
}

/* Puts the macros that the compiler has by itself, under the user's flags, ahead of the rest. */
static void add_predefined(Arena *arena, Settings *settings, const ReadOptions *options)
{
    Command command = process_command(arena, options->compiler ? options->compiler : "gfortran",
                                      "-E", "-dM", "-xf95-cpp-input", "/dev/null", NULL);
    for (int i = 0; i < options->flags.count; i++)
        if (line_starts_with_any(options->flags.items[i], "-O -m -fopen -ffast-math -fPI -fpi"))
            VECTOR_PUSH(arena, &command.arguments, options->flags.items[i]);
    command.directory = options->directory;
    command.confinement = options->guard;
    command.timeout = PREPROCESSOR_SECONDS;
    g_auto(GStrv) lines = g_strsplit(process_run(arena, &command).output, "\n", -1);
    StringList all = {0};
    for (char **line = lines; *line; line++)
        if (line_after(*line, "#define "))
            VECTOR_PUSH(arena, &all, arena_strdup(arena, *line + 1));
    for (int i = 0; i < settings->definitions.count; i++)
        VECTOR_PUSH(arena, &all, settings->definitions.items[i]);
    settings->definitions = all;
}

Settings fortran_settings(Arena *arena, const Source *source, const ReadOptions *options)
{
    const char *path = source->path;
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);
    Settings settings = {.is_fixed = wordlist_has(".f .for .ftn .f77 .fpp", extension),
                         .is_preprocessed = dot && (dot[1] == 'F' || g_str_equal(dot, ".fpp")),
                         .has_block = true,
                         .integer_kind = 4,
                         .real_kind = 4,
                         .real_4 = 4,
                         .real_8 = 8,
                         .integer_4 = 4};
    int columns[2] = {FREE_COLUMNS, FIXED_COLUMNS};
    VECTOR_PUSH(arena, &settings.folders, path_folder(arena, path_absolute(arena, NULL, path)));
    if (!options->compiler || !strstr(path_name(options->compiler), "if"))
        VECTOR_PUSH(arena, &settings.definitions, "define __GFORTRAN__ 1");
    settings.has_vector_math = settings.is_gfortran =
        !options->compiler || !g_regex_match_simple("\\b(mpi)?(flang|ifort|ifx|nv|pg|nag)[^/]*$",
                                                    options->compiler, 0, 0);
    settings.is_flang = options->compiler && strstr(path_name(options->compiler), "flang");
    for (int i = 0; i < options->flags.count; i++) {
        const char *flag = options->flags.items[i];
        settings.has_vector_math &= !g_str_equal(flag, "-nostdinc");
        read_form(&settings, flag, columns);
        read_kinds(&settings, flag);
        settings.saves_locals |= wordlist_has("-fno-automatic -save -Msave", flag);
        settings.is_strict |= line_starts_with_any(flag, "-std=f -stand");
        settings.has_openmp |= wordlist_has("-fopenmp -qopenmp -mp", flag);
        const char *value = flag_value(&options->flags, i);
        if (value)
            read_separate(&settings, flag, value, columns);
        if (value && wordlist_has("-module -module-dir", flag))
            read_valued(arena, &settings, options->directory, 'J', value);
        else if (flag[0] == '-' && flag[1] && strchr("IJDU", flag[1]) && (flag[2] || value))
            read_valued(arena, &settings, options->directory, flag[1], flag[2] ? flag + 2 : value);
        i += value != NULL;
    }
    if (settings.has_openmp)
        VECTOR_PUSH(arena, &settings.definitions, "define _OPENMP 201511");
    if (settings.is_preprocessed && (strstr(source->text, "__") || strstr(source->text, "_LP64") ||
                                     strstr(source->text, "include")))
        add_predefined(arena, &settings, options);
    if (!settings.double_kind)
        settings.double_kind = settings.real_kind == 4 ? 8 : 16;
    settings.columns = columns[settings.is_fixed];
    return settings;
}
