/* Runs clang on a file as the user's compiler would see it. */
#include "lang/c/clang/parse.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define NO_WARNINGS "-Wno-everything"

enum { MOST_ERRORS_SHOWN = 5, HANDLER_STACK_BYTES = 256 * 1024 };

static bool starts_with_any(const char *flag, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(flag, *prefixes))
            return true;
    return false;
}

static void append(Arena *arena, StringList *arguments, const StringList *more)
{
    for (int i = 0; i < more->count; i++)
        VECTOR_PUSH(arena, arguments, more->items[i]);
}

static StringList arguments_for(Arena *arena, const ReadOptions *options, const Dialect *dialect)
{
    /* gcc accepts what clang makes errors of by default, and its omp.h gives malloc arguments. */
    static const char *const lenient[] = {NO_WARNINGS, "-D__malloc__(...)=__malloc__",
                                          "-fno-spell-checking"};
    StringList arguments = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(lenient); i++)
        VECTOR_PUSH(arena, &arguments, lenient[i]);
    append(arena, &arguments, &dialect->arguments);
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
    return dialect_macros(arena, options, dialect, compiled_path(arena, source, options));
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
        append(arena, &arguments, &dialect->builtin_paths);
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
