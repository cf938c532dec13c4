/* Compiler command lines: what kind of file a word names, and which files a call compiles how. */
#ifndef WHET_PROJECT_COMMAND_LINES_H
#define WHET_PROJECT_COMMAND_LINES_H

#include "lang/language.h"

/* By the extensions that compiler drivers know, whether or not whet reads the language. The order
 * is relied on: the kinds from FILE_C to FILE_OBJECT have extensions. */
typedef enum { FILE_OTHER, FILE_C, FILE_CXX, FILE_FORTRAN, FILE_HEADER, FILE_OBJECT } FileKind;

FileKind file_kind(const char *path);
bool file_is_compiled(const char *path);

void strings_append(Arena *arena, StringList *list, const StringList *more);
bool strings_have_prefix(const StringList *list, const char *prefix);

/* A compiler's arguments, sorted by purpose. Outputs and dependency files are dropped. */
typedef struct {
    StringList sources;
    StringList compile; /* the flags that compiling needs */
    StringList link;    /* libraries, objects and linker flags */
    bool only_preprocesses;
} CallWords;

CallWords call_sort_words(Arena *arena, const StringList *words);

/* Where the absolute path in a compiler's word begins, as in -I/usr/include; NULL if it has none.
 */
const char *call_path_in(const char *word);

typedef struct {
    const char *source; /* absolute */
    ReadOptions options;
    bool names_side_files; /* it leaves it to the compiler to name files besides the object */
    bool only_preprocesses;
} CompileCall;

typedef VECTOR(CompileCall) CompileCalls;

/* From the log that runtime/project/intercept.c writes, and from a compile_commands.json. A file
 * that is missing or malformed gives none. */
CompileCalls calls_from_log(Arena *arena, const char *path);
CompileCalls calls_from_database(Arena *arena, const char *path);

#endif
