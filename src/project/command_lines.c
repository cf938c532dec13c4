/* Compiler command lines. */
#include "project/command_lines.h"

#include "base/files.h"
#include "base/wordlist.h"
#include "lang/flags.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

void strings_append(Arena *arena, StringList *list, const StringList *more)
{
    for (int i = 0; i < more->count; i++)
        VECTOR_PUSH(arena, list, more->items[i]);
}

bool strings_have_prefix(const StringList *list, const char *prefix)
{
    for (int i = 0; i < list->count; i++)
        if (g_str_has_prefix(list->items[i], prefix))
            return true;
    return false;
}

FileKind file_kind(const char *path)
{
    static const char *const extensions[] = {
        [FILE_C] = ".c",
        [FILE_CXX] = ".cc .cp .cxx .cpp .CPP .c++ .C",
        [FILE_FORTRAN] = ".f .for .ftn .fpp .f90 .f95 .f03 .f08 .F .FOR .FPP .F90 .F95 .F03 .F08",
        [FILE_HEADER] = ".h .hh .hp .hxx .hpp .h++ .H .tcc .inl .inc",
        [FILE_OBJECT] = ".o .a .so",
    };
    const char *extension = strrchr(path_name(path), '.');
    for (FileKind kind = FILE_C; extension && kind <= FILE_OBJECT; kind++)
        if (wordlist_has(extensions[kind], extension))
            return kind;
    return FILE_OTHER;
}

bool file_is_compiled(const char *path)
{
    FileKind kind = file_kind(path);
    return kind == FILE_C || kind == FILE_CXX || kind == FILE_FORTRAN;
}

/* The list that a word belongs in; NULL drops it. */
static StringList *list_for(CallWords *call, const char *word)
{
    if (word[0] != '-' && word[0] != '@')
        return file_is_compiled(word) ? &call->sources : &call->link;
    if (wordlist_has("-c -S -E -M -MM -MD -MMD -MP -MG", word) || g_str_has_prefix(word, "-MF") ||
        g_str_has_prefix(word, "-MT") || g_str_has_prefix(word, "-MQ") ||
        g_str_has_prefix(word, "-Wp,-M") || (word[1] == 'o' && !strstr(word, "openmp")))
        return NULL;
    if (word[1] == 'l' || word[1] == 'L' || g_str_has_prefix(word, "-Wl,") ||
        g_str_has_prefix(word, "-static") ||
        wordlist_has("-Xlinker -T -u -z -rdynamic -shared -s", word))
        return &call->link;
    return &call->compile;
}

CallWords call_sort_words(Arena *arena, const StringList *words)
{
    CallWords call = {0};
    for (int i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        int length = flag_value(words, i) ? 2 : 1;
        StringList *list = list_for(&call, word);
        call.only_preprocesses |= wordlist_has("-E -M -MM -fsyntax-only", word);
        for (int j = 0; list && j < length; j++)
            VECTOR_PUSH(arena, list, words->items[i + j]);
        i += length - 1;
    }
    return call;
}

const char *call_path_in(const char *word)
{
    const char *path = strchr(word, '/');
    g_autofree char *option = path ? g_strndup(word, (size_t)(path - word)) : NULL;
    return path && (path == word ||
                    wordlist_has("@ -I -J -isystem -iquote -idirafter -include", option))
               ? path
               : NULL;
}

static bool names_side_files(const StringList *words)
{
    const bool has_dependencies =
        strings_have_prefix(words, "-MD") || strings_have_prefix(words, "-MMD");
    return (has_dependencies && !strings_have_prefix(words, "-o") &&
            !strings_have_prefix(words, "-MF")) ||
           strings_have_prefix(words, "-gsplit-dwarf") || strings_have_prefix(words, "-save-temps");
}

static void add_call(Arena *arena, CompileCalls *calls, const char *directory, StringList words)
{
    if (words.count < 2 || !g_path_is_absolute(directory))
        return;
    const char *compiler = words.items[0];
    if (strchr(compiler, '/'))
        compiler = path_absolute(arena, directory, compiler);
    CallWords call = call_sort_words(arena, &(StringList){words.items + 1, words.count - 1, 0});
    for (int i = 0; i < call.sources.count; i++) {
        ReadOptions options = {.compiler = compiler, .flags = call.compile, .directory = directory};
        options.flags.capacity = 0;
        VECTOR_PUSH(arena, calls,
                    (CompileCall){path_join(arena, directory, call.sources.items[i]), options,
                                  names_side_files(&words), call.only_preprocesses});
    }
}

/* A record is the number of words, the directory and the words, each ended by a NUL. */
CompileCalls calls_from_log(Arena *arena, const char *path)
{
    CompileCalls calls = {0};
    size_t size = 0;
    const char *log = file_read(arena, path, &size);
    StringList fields = {0};
    for (size_t at = 0; at < size; at += strlen(log + at) + 1)
        VECTOR_PUSH(arena, &fields, log + at);
    for (int i = 0; i + 1 < fields.count;) {
        long count = strtol(fields.items[i], NULL, 10);
        if (count < 0 || count > fields.count - i - 2)
            break;
        add_call(arena, &calls, fields.items[i + 1],
                 (StringList){fields.items + i + 2, (int)count, 0});
        i += (int)count + 2;
    }
    return calls;
}

static StringList database_words(Arena *arena, const json_t *entry)
{
    StringList words = {0};
    const json_t *arguments = json_object_get(entry, "arguments");
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *word = json_string_value(json_array_get(arguments, i));
        VECTOR_PUSH(arena, &words, arena_strdup(arena, word ? word : ""));
    }
    if (!arguments)
        wordlist_split(arena, json_string_value(json_object_get(entry, "command")), &words);
    return words;
}

CompileCalls calls_from_database(Arena *arena, const char *path)
{
    CompileCalls calls = {0};
    json_t *entries = json_load_file(path, 0, NULL);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *directory = json_string_value(json_object_get(entry, "directory"));
        if (directory)
            add_call(arena, &calls, arena_strdup(arena, directory), database_words(arena, entry));
    }
    json_decref(entries);
    return calls;
}
