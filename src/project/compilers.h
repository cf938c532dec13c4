/* The families of compilers, and how each spells the flags that whet adds. All take -fopenmp. */
#ifndef WHET_PROJECT_COMPILERS_H
#define WHET_PROJECT_COMPILERS_H

#include "project/project.h"

typedef enum {
    FLAGS_OPTIMIZE,
    FLAGS_NATIVE, /* this machine's instruction set */
    FLAGS_SIMD,   /* obey `omp simd` */
    FLAGS_LINE_TABLES,
    FLAGS_NO_FAST_MATH,
    FLAGS_NO_CONTRACTION,
    FLAGS_NO_FUSED_UNITS, /* for a compiler that fuses some operations even so */
    FLAGS_LINK_TIME,
    FLAGS_WIDE_VECTORS,
    FLAGS_UNROLL,
    FLAGS_NO_MATH_ERRNO,
    FLAGS_NO_MATH_TRAPS,
    FLAG_PURPOSES,
} FlagPurpose;

typedef struct {
    const char *name;
    const char *banner;  /* a pattern for what --version prints */
    const char *drivers; /* an extended regular expression for its programs' names; may be NULL */
    const char *flags[FLAG_PURPOSES]; /* words, which blanks separate; NULL where it has none */
    bool takes_feedback;              /* whet can write its profiles */
} CompilerFamily;

/* Ends with the family of all unknown compilers, whose `drivers` is NULL. */
extern const CompilerFamily compiler_families[];

/* Asks the compiler, once. */
const CompilerFamily *compiler_family(const Project *project, const char *compiler);

/* The family that compiles all of the program; NULL if there are several. */
const CompilerFamily *compiler_only_family(const Project *project);

void compiler_add_flags(Arena *arena, const CompilerFamily *family, FlagPurpose purpose,
                        StringList *flags);

/* Appends the flags for the purpose that all of the program's compilers share. */
void compiler_add_common_flags(Arena *arena, const Project *project, FlagPurpose purpose,
                               StringList *flags);

/* The flag in the user's own build that lets the compiler reorder arithmetic, such as -Ofast; else
 * NULL. */
const char *compiler_fast_math_flag(const Project *project);

#endif
