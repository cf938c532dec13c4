/* Runs clang on a file as the user's compiler would see it. */
#include "lang/c/clang/parse.h"

#include "base/process.h"
#include "lang/c/read/read.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define NO_WARNINGS "-Wno-everything"

enum { MOST_ERRORS_SHOWN = 5, PREPROCESSOR_SECONDS = 60, HANDLER_STACK_BYTES = 256 * 1024 };

static bool is_among(const char *flag, const char *const *list)
{
    return g_strv_contains(list, flag);
}

static bool starts_with_any(const char *flag, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(flag, *prefixes))
            return true;
    return false;
}

Dialect c_dialect(const ReadOptions *options, bool is_cpp)
{
    static const char *const c89[] = {"-ansi",
                                      "-std=c89",
                                      "-std=c90",
                                      "-std=gnu89",
                                      "-std=iso9899:1990",
                                      "-std=iso9899:199409",
                                      "-std=gnu90",
                                      NULL};
    Dialect dialect = {.is_cpp = is_cpp, .strict_aliasing = true};
    dialect.is_cpp |= options->compiler && strstr(options->compiler, "++");
    for (int i = 0; i < options->flags.count; i++) {
        const char *flag = options->flags.items[i];
        bool names_standard = g_str_has_prefix(flag, "-std=") || g_str_equal(flag, "-ansi");
        if (names_standard && dialect.is_cpp)
            dialect.is_before_cpp17 = !g_regex_match_simple("\\+\\+(17|1z|2.)$", flag, 0, 0);
        else if (names_standard)
            dialect.is_c89 = is_among(flag, c89);
        else if (g_str_has_suffix(flag, "strict-aliasing") && flag[1] == 'f')
            dialect.strict_aliasing = g_str_equal(flag, "-fstrict-aliasing");
        else if (is_among(flag, (const char *[]){"-fwrapv", "-fno-strict-overflow", NULL}))
            dialect.overflow_wraps = true;
        else if (g_str_equal(flag, "-fno-wrapv"))
            dialect.overflow_wraps = false;
    }
    return dialect;
}

/* Only flags that change the meaning pass: others may be unknown to clang, or write files. A
 * standard of the other language, which gcc ignores, is an error to clang. */
static void add_user_flags(Arena *arena, StringList *arguments, const StringList *flags,
                           const Dialect *dialect)
{
    static const char *const with_value[] = {"-I",        "-D",      "-U",         "-isystem",
                                             "-include",  "-iquote", "-idirafter", "-imacros",
                                             "--sysroot", NULL};
    static const char *const plain[] = {"-std=",
                                        "-stdlib=",
                                        "-ansi",
                                        "-m32",
                                        "-m64",
                                        "-march=",
                                        "-msse",
                                        "-mavx",
                                        "-mfma",
                                        "-pthread",
                                        "-funsigned-char",
                                        "-fsigned-char",
                                        "-fshort-enums",
                                        "-fshort-wchar",
                                        "-fms-extensions",
                                        "-ffast-math",
                                        "-fpack-struct",
                                        "-trigraphs",
                                        NULL};
    for (int i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (g_str_has_prefix(flag, "-std=") && (strstr(flag, "++") != NULL) != dialect->is_cpp)
            continue;
        if (g_str_equal(flag, "-fopenmp") || g_str_has_prefix(flag, "-fopenmp="))
            VECTOR_PUSH(arena, arguments, "-D_OPENMP=201511"); /* the flag would hide the loops */
        if (starts_with_any(flag, with_value) || starts_with_any(flag, plain))
            VECTOR_PUSH(arena, arguments, flag);
        if (is_among(flag, with_value) && i + 1 < flags->count)
            VECTOR_PUSH(arena, arguments, flags->items[++i]);
    }
}

static StringList arguments_for(Arena *arena, const ReadOptions *options, const Dialect *dialect)
{
    /* gcc accepts what clang makes errors of by default, and its omp.h gives malloc arguments. */
    static const char *const lenient[] = {NO_WARNINGS, "-D__malloc__(...)=__malloc__",
                                          "-fno-spell-checking"};
    StringList arguments = {0};
    VECTOR_PUSH(arena, &arguments, dialect->is_cpp ? "-xc++" : "-xc");
    for (size_t i = 0; i < G_N_ELEMENTS(lenient); i++)
        VECTOR_PUSH(arena, &arguments, lenient[i]);
    add_user_flags(arena, &arguments, &options->flags, dialect);
    if (options->directory)
        VECTOR_PUSH(arena, &arguments,
                    arena_printf(arena, "-working-directory=%s", options->directory));
    return arguments;
}

static void report(const Clang *clang, CXDiagnostic error, const Source *source, Diag *diag)
{
    const char *message = libclang_string(clang, clang->getDiagnosticSpelling(error));
    CXFile file = NULL;
    unsigned offset = 0;
    clang->getExpansionLocation(clang->getDiagnosticLocation(error), &file, NULL, NULL, &offset);
    const char *problem = NULL;
    if (!file)
        source = NULL;
    else if (!clang->File_isEqual(file, clang->file))
        source =
            source_load(clang->arena, libclang_string(clang, clang->getFileName(file)), &problem);
    bool is_placed = source && (int)offset <= source->size;
    diag_error(diag, is_placed ? (Span){source, (int)offset, (int)offset} : NOWHERE, "%s", message);
}

static int report_errors(const Clang *clang, const Source *source, Diag *diag)
{
    int errors = 0;
    for (unsigned i = 0, count = clang->getNumDiagnostics(clang->unit); i < count; i++) {
        CXDiagnostic diagnostic = clang->getDiagnostic(clang->unit, i);
        if (clang->getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            errors++ < MOST_ERRORS_SHOWN)
            report(clang, diagnostic, source, diag);
        clang->disposeDiagnostic(diagnostic);
    }
    return errors;
}

static const char *absolute(Arena *arena, const char *path)
{
    return arena_defer(arena, g_canonicalize_filename(path, NULL), g_free);
}

/* The user's compiler as a preprocessor, with one more option, on one file. */
static ProcessResult preprocess(Arena *arena, const ReadOptions *options, const Dialect *dialect,
                                const char *option, const char *path)
{
    const char *usual = dialect->is_cpp ? language_cpp.compiler : language_c.compiler;
    Command command = process_command(arena, options->compiler ? options->compiler : usual, "-E",
                                      option, dialect->is_cpp ? "-xc++" : "-xc", path, NULL);
    add_user_flags(arena, &command.arguments, &options->flags, dialect);
    command.directory = options->directory;
    command.confinement = options->guard;
    command.timeout = PREPROCESSOR_SECONDS;
    return process_run(arena, &command);
}

/* Adds the folders that only the user's compiler knows: gcc's own, for omp.h, or mpicc's. */
static void add_compiler_folders(Arena *arena, StringList *arguments, const ReadOptions *options,
                                 const Dialect *dialect)
{
    const char *errors = preprocess(arena, options, dialect, "-v", "/dev/null").errors;
    g_auto(GStrv) lines = g_strsplit(errors, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, " /") && g_file_test(*line + 1, G_FILE_TEST_IS_DIR))
            VECTOR_PUSH(arena, arguments, arena_printf(arena, "-idirafter%s", *line + 1));
}

static bool asks_for_compiler(const Clang *clang, const CursorList *top)
{
    static const char *const prefixes[] = {"__clang", "__llvm", "__GNUC", "__GNUG", "__has_", NULL};
    for (int i = 0; i < top->count; i++)
        if (top->items[i].kind == CXCursor_MacroExpansion &&
            !libclang_is_system(clang, top->items[i]) &&
            starts_with_any(libclang_name(clang, top->items[i]), prefixes))
            return true;
    return false;
}

static const char *compiled_path(Arena *arena, const Source *source, const ReadOptions *options)
{
    return absolute(arena, options->includer ? options->includer : source->path);
}

GHashTable *c_compiler_macros(const Clang *clang, const CursorList *top, const Source *source,
                              const ReadOptions *options, const Dialect *dialect)
{
    Arena *arena = clang->arena;
    if (!asks_for_compiler(clang, top))
        return NULL;
    GHashTable *macros = arena_string_table(arena);
    const char *path = compiled_path(arena, source, options);
    g_auto(GStrv) lines =
        g_strsplit(preprocess(arena, options, dialect, "-dM", path).output, "\n", -1);
    for (char **line = lines; *line && g_str_has_prefix(*line, "#define "); line++) {
        const char *name = *line + strlen("#define ");
        g_auto(GStrv) words = g_strsplit(name + strcspn(name, " "), " ", -1);
        g_hash_table_insert(macros, arena_strndup(arena, name, strcspn(name, "( ")),
                            arena_defer(arena, g_strjoinv("", words), g_free));
    }
    return macros;
}

/* A missing header ends the parse. */
static bool has_fatal_error(const Clang *clang)
{
    bool is_fatal = false;
    for (unsigned i = 0, count = clang->getNumDiagnostics(clang->unit); i < count; i++) {
        CXDiagnostic diagnostic = clang->getDiagnostic(clang->unit, i);
        is_fatal |= clang->getDiagnosticSeverity(diagnostic) == CXDiagnostic_Fatal;
        clang->disposeDiagnostic(diagnostic);
    }
    return is_fatal;
}

static void release_unit(void *context)
{
    const Clang *clang = context;
    clang->disposeTranslationUnit(clang->unit);
}

static void move_to_errors(int file)
{
    if (file < 0 || file == STDERR_FILENO)
        return;
    dup2(file, STDERR_FILENO);
    close(file);
}

/* libclang prints its own account of a crash. Returns what stderr was. */
static int hide_errors(void)
{
    const int errors = dup(STDERR_FILENO);
    move_to_errors(open("/dev/null", O_WRONLY | O_CLOEXEC));
    return errors;
}

/* Code can nest deeply enough to exhaust clang's stack. libclang survives a crash, but only if its
 * signal handler has a stack to run on, and that can be given only to a thread of ours. */
static enum CXErrorCode run_clang(Clang *clang, CXIndex index, const char *compiled,
                                  const StringList *arguments, struct CXUnsavedFile *text)
{
    stack_t spare = {.ss_sp = arena_alloc(clang->arena, HANDLER_STACK_BYTES),
                     .ss_size = HANDLER_STACK_BYTES},
            usual;
    struct sigaction action;
    sigaction(SIGSEGV, NULL, &action);
    action.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &action, NULL);
    sigaltstack(&spare, &usual);
    g_setenv("LIBCLANG_NOTHREADS", "1", true);
    release_unit(clang);
    const int errors = hide_errors();
    enum CXErrorCode status =
        clang->parseTranslationUnit2(index, compiled, arguments->items, arguments->count, text, 1,
                                     CXTranslationUnit_DetailedPreprocessingRecord, &clang->unit);
    move_to_errors(errors);
    sigaltstack(&usual, NULL);
    return status;
}

static CXIndex new_index(Clang *clang)
{
    CXIndex index = arena_defer(clang->arena, clang->createIndex(0, 0), clang->disposeIndex);
    arena_defer(clang->arena, clang, release_unit);
    return index;
}

bool c_parse(Clang *clang, const Source *source, const ReadOptions *options, const Dialect *dialect,
             Arena *kept, ClangCall *call, Diag *diag)
{
    Arena *arena = clang->arena;
    const char *path = absolute(arena, source->path),
               *compiled = compiled_path(arena, source, options);
    StringList arguments = arguments_for(arena, options, dialect);
    struct CXUnsavedFile text = {path, source->text, (unsigned long)source->size};
    CXIndex index = new_index(clang);
    enum CXErrorCode status = run_clang(clang, index, compiled, &arguments, &text);
    if (status == CXError_Success && has_fatal_error(clang)) {
        add_compiler_folders(arena, &arguments, options, dialect);
        status = run_clang(clang, index, compiled, &arguments, &text);
    }
    if (status != CXError_Success) {
        diag_error(diag, NOWHERE, "clang cannot read %s%s", source->path,
                   status == CXError_Crashed
                       ? ": it ran out of stack or memory, as when code nests far past whet's limit"
                       : " with these flags");
        return false;
    }
    *call = (ClangCall){arena_strdup(kept, path), .compiled = arena_strdup(kept, compiled)};
    for (int i = 0; i < arguments.count; i++)
        VECTOR_PUSH(kept, &call->arguments, arena_strdup(kept, arguments.items[i]));
    clang->file = clang->getFile(clang->unit, path);
    return report_errors(clang, source, diag) == 0;
}

ClangErrors c_parse_again(Clang *clang, const Source *source, const ClangCall *call,
                          bool obeys_openmp)
{
    Arena *arena = clang->arena;
    StringList arguments = {0};
    VECTOR_PUSH(arena, &arguments, "-ferror-limit=0");
    if (obeys_openmp) {
        VECTOR_PUSH(arena, &arguments, "-fopenmp");
        VECTOR_PUSH(arena, &arguments, "-U_OPENMP"); /* the user's flags decide that */
    }
    for (int i = 0; i < call->arguments.count; i++) {
        const char *argument = call->arguments.items[i];
        /* -w leaves the warnings that clang makes errors of. */
        VECTOR_PUSH(arena, &arguments, g_str_equal(argument, NO_WARNINGS) ? "-w" : argument);
    }
    struct CXUnsavedFile text = {call->path, source->text, (unsigned long)source->size};
    ClangErrors errors = {0};
    CXIndex index = new_index(clang);
    if (run_clang(clang, index, call->compiled, &arguments, &text) != CXError_Success) {
        VECTOR_PUSH(arena, &errors, (ClangError){-1, "clang cannot read it", .is_fatal = true});
        return errors;
    }
    clang->file = clang->getFile(clang->unit, call->path);
    for (unsigned i = 0, count = clang->getNumDiagnostics(clang->unit); i < count; i++) {
        CXDiagnostic diagnostic = clang->getDiagnostic(clang->unit, i);
        const enum CXDiagnosticSeverity severity = clang->getDiagnosticSeverity(diagnostic);
        const ClangError error = {
            libclang_expansion_offset(clang, clang->getDiagnosticLocation(diagnostic)),
            libclang_string(clang, clang->getDiagnosticSpelling(diagnostic)),
            severity == CXDiagnostic_Fatal,
            *libclang_string(clang, clang->getDiagnosticOption(diagnostic, NULL))};
        if (severity >= CXDiagnostic_Error)
            VECTOR_PUSH(arena, &errors, error);
        clang->disposeDiagnostic(diagnostic);
    }
    return errors;
}
