/* The table of compiler families. */
#include "project/compilers.h"

#include "base/wordlist.h"
#include "project/internal.h"
#include "project/interpreted.h"

#include <string.h>

#ifdef __x86_64__
#define NATIVE "-march=native"
#define ON_X86(flags) flags
#else
#define NATIVE "-mcpu=native"
#define ON_X86(flags) NULL
#endif

/* The first whose banner matches counts: flang's and Intel's may mention clang. */
const CompilerFamily compiler_families[] = {
    {"Intel", "Intel(\\(R\\)| Corporation)", "icc|icpc|icx|icpx|ifort|ifx",
     .flags = {[FLAGS_OPTIMIZE] = "-O3",
               [FLAGS_NATIVE] = "-xHost",
               [FLAGS_SIMD] = "-qopenmp-simd",
               [FLAGS_LINE_TABLES] = "-g1",
               [FLAGS_NO_FAST_MATH] = "-fp-model=precise",
               [FLAGS_NO_CONTRACTION] = "-no-fma",
               [FLAGS_LINK_TIME] = "-ipo",
               [FLAGS_WIDE_VECTORS] = "-qopt-zmm-usage=high"}},
    {"NVIDIA", "NVIDIA Compilers", "nvc|nvc\\+\\+|nvfortran",
     .flags = {[FLAGS_OPTIMIZE] = "-O3",
               [FLAGS_NATIVE] = "-tp=host",
               [FLAGS_LINE_TABLES] = "-gopt",
               [FLAGS_NO_FAST_MATH] = "-Kieee",
               [FLAGS_NO_CONTRACTION] = "-Mnofma",
               [FLAGS_UNROLL] = "-Munroll"}},
    {"flang", "flang(-new)? version", "flang|flang-new",
     .flags = {[FLAGS_OPTIMIZE] = "-O3",
               [FLAGS_NATIVE] = NATIVE,
               [FLAGS_LINE_TABLES] = "-g1",
               [FLAGS_NO_FAST_MATH] = "-fno-fast-math",
               [FLAGS_NO_CONTRACTION] = "-ffp-contract=off",
               [FLAGS_LINK_TIME] = "-flto"}},
    {"clang", "clang version", "clang|clang\\+\\+",
     .flags = {[FLAGS_OPTIMIZE] = "-O3",
               [FLAGS_NATIVE] = NATIVE,
               [FLAGS_SIMD] = "-fopenmp-simd",
               [FLAGS_LINE_TABLES] = "-g1",
               [FLAGS_NO_FAST_MATH] = "-fno-fast-math",
               [FLAGS_NO_CONTRACTION] = "-ffp-contract=off",
               [FLAGS_LINK_TIME] = "-flto",
               [FLAGS_WIDE_VECTORS] = ON_X86("-mprefer-vector-width=512"),
               [FLAGS_NO_MATH_ERRNO] = "-fno-math-errno"},
     .takes_feedback = true},
    {"gcc", "Free Software Foundation", "cc|c\\+\\+|gcc|g\\+\\+|gfortran|f77|f95",
     .flags = {[FLAGS_OPTIMIZE] = "-O3",
               [FLAGS_NATIVE] = NATIVE,
               [FLAGS_SIMD] = "-fopenmp-simd",
               [FLAGS_LINE_TABLES] = "-g1",
               [FLAGS_NO_FAST_MATH] = "-fno-fast-math",
               [FLAGS_NO_CONTRACTION] = "-ffp-contract=off",
               /* gcc 12 fuses vectorized complex products whatever -ffp-contract says. */
               [FLAGS_NO_FUSED_UNITS] = ON_X86("-mno-fma -mno-fma4 -mno-avx512f"),
               [FLAGS_LINK_TIME] = "-flto",
               [FLAGS_WIDE_VECTORS] = ON_X86("-mprefer-vector-width=512"),
               [FLAGS_UNROLL] = "-funroll-loops",
               [FLAGS_NO_MATH_ERRNO] = "-fno-math-errno",
               [FLAGS_NO_MATH_TRAPS] = "-fno-trapping-math"},
     .takes_feedback = true},
    {"unknown", "", NULL,
     .flags = {[FLAGS_OPTIMIZE] = "-O3",
               [FLAGS_NATIVE] = NATIVE,
               [FLAGS_SIMD] = "-fopenmp-simd",
               [FLAGS_LINE_TABLES] = "-g1",
               [FLAGS_NO_FAST_MATH] = "-fno-fast-math",
               [FLAGS_NO_CONTRACTION] = "-ffp-contract=off"}},
};

const CompilerFamily *compiler_family(const Project *project, const char *compiler)
{
    if (interpreted_is(&project->spec))
        return &compiler_families[G_N_ELEMENTS(compiler_families) - 1];
    const CompilerFamily *family = g_hash_table_lookup(project->families, compiler);
    if (family)
        return family;
    Arena *arena = project->arena;
    Command command = process_command(arena, compiler, "--version", NULL);
    command.merges_errors = true;
    command.timeout = project->spec.timeout;
    sandbox_guard(arena, project->sandbox, &command);
    const char *said = process_run(arena, &command).output;
    family = compiler_families;
    while (family->drivers && !g_regex_match_simple(family->banner, said, G_REGEX_RAW, 0))
        family++;
    if (!process_is_interrupted())
        g_hash_table_insert(project->families, arena_strdup(arena, compiler), (void *)family);
    return family;
}

static const CompilerFamily *family_of_file(const Project *project, int index)
{
    return compiler_family(project, project->files.items[index].options.compiler);
}

const CompilerFamily *compiler_only_family(const Project *project)
{
    const CompilerFamily *family = family_of_file(project, 0);
    for (int i = 1; i < project->compiled_count; i++)
        if (family_of_file(project, i) != family)
            return NULL;
    return family;
}

void compiler_add_flags(Arena *arena, const CompilerFamily *family, FlagPurpose purpose,
                        StringList *flags)
{
    StringList words;
    wordlist_split(arena, family->flags[purpose], &words);
    strings_append(arena, flags, &words);
}

void compiler_add_common_flags(Arena *arena, const Project *project, FlagPurpose purpose,
                               StringList *flags)
{
    const CompilerFamily *first = family_of_file(project, 0);
    for (int i = 1; i < project->compiled_count; i++)
        if (g_strcmp0(family_of_file(project, i)->flags[purpose], first->flags[purpose]) != 0)
            return;
    compiler_add_flags(arena, first, purpose, flags);
}

const char *compiler_fast_math_flag(const Project *project)
{
    static const char loose[] = "-Ofast -ffast-math -funsafe-math-optimizations -fassociative-math "
                                "-freciprocal-math -fapprox-func -ffp-model=fast "
                                "-ffp-model=aggressive -fp-model=fast -fast";
    const char *found = NULL;
    for (int i = 0; i < project->files.count && !found; i++) {
        const StringList *flags = &project->files.items[i].options.flags;
        for (int k = 0; k < flags->count; k++)
            if (wordlist_has(loose, flags->items[k]))
                found = flags->items[k];
            else if (strcmp(flags->items[k], "-fno-fast-math") == 0 &&
                     g_strcmp0(found, "-ffast-math") == 0)
                found = NULL;
    }
    return found;
}
