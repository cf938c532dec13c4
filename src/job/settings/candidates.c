/* Chooses settings from the user's flags, source and profile. */
#include "job/settings/candidates.h"

#include "base/files.h"
#include "job/memory.h"
#include "project/command_lines.h"
#include "project/compilers.h"

static const double FEEDBACK_SHARE = 0.25;
static const double HUGE_PAGE_BYTES = 64 << 20;

/* Ways in which a program's source shows that it could tell a setting's effect. */
static const char READS_ERRNO[] = "\\b(errno\\b(?!\\.h)|perror\\b|math_errhandling\\b)";
static const char READS_EXCEPTIONS[] =
    "(?i)\\b(fe(test|get|hold|enable)except|fe(get|update)env|FENV_ACCESS|SIGFPE|_FPU_SETCW"
    "|ieee_(get_flag|get_status|set_halting)|_mm_[gs]et(csr|_exception))";
static const char SETS_ROUNDING[] = "(?i)\\b(fesetround|ieee_set_rounding|_mm_set_rounding)";
static const char SUMS_IN_LANES[] = "(?i)\\bomp\\b.*\\bsimd\\b(.*[\\\\&]\\s*\\n)*.*\\breduction\\b";

typedef struct {
    Arena *arena;
    Project *project;
    StringList texts; /* of the sources and their headers */
    Candidates found;
} Finder;

static bool source_matches(const Finder *finder, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    for (int i = 0; i < finder->texts.count; i++)
        if (g_regex_match(regex, finder->texts.items[i], 0, NULL))
            return true;
    return false;
}

/* Whether the flags of any file have one that starts with one of these words. */
static bool has_flag(const Finder *finder, const char *prefixes)
{
    g_auto(GStrv) words = g_strsplit(prefixes, " ", -1);
    const ProjectFiles *files = project_files(finder->project);
    for (int i = 0; i < files->count; i++)
        for (char **word = words; *word; word++)
            if (strings_have_prefix(&files->items[i].options.flags, *word))
                return true;
    return false;
}

static const char *level_of(const ProjectFile *file)
{
    const char *level = "-O0";
    for (int i = 0; i < file->options.flags.count; i++)
        if (g_str_has_prefix(file->options.flags.items[i], "-O"))
            level = file->options.flags.items[i];
    return level;
}

/* A file with a level of its own has that for a reason. */
static bool has_one_low_level(const Finder *finder)
{
    const ProjectFiles *files = project_files(finder->project);
    const char *level = level_of(&files->items[0]);
    for (int i = 1; i < files->count; i++)
        if (!g_str_equal(level_of(&files->items[i]), level))
            return false;
    return g_regex_match_simple("^-O[012sgz]?$", level, G_REGEX_RAW, 0);
}

static void add_flags(Finder *finder, SettingKind kind, FlagPurpose purpose)
{
    StringList *flags = &finder->found.settings[kind].flags;
    compiler_add_common_flags(finder->arena, finder->project, purpose, flags);
    if (flags->count > 0)
        finder->found.offered |= SETTING(kind);
}

static bool has_wide_vectors(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512f");
#else
    return false;
#endif
}

/* The order of an `omp simd` sum depends on the length of the vectors. */
static void find_for_processor(Finder *finder)
{
    Candidates *found = &finder->found;
    if (has_flag(finder, "-fopenmp -qopenmp") && source_matches(finder, SUMS_IN_LANES))
        return;
    found->needs_native = !has_flag(finder, "-march= -mcpu= -mfma -mavx512 -xHost -xCORE -tp");
    if (found->needs_native)
        add_flags(finder, SETTING_NATIVE, FLAGS_NATIVE);
#ifdef __x86_64__
    found->adds_fused_units = found->needs_native;
#endif
    if (has_wide_vectors() && !has_flag(finder, "-mprefer-vector-width -qopt-zmm-usage"))
        add_flags(finder, SETTING_WIDE, FLAGS_WIDE_VECTORS);
}

static bool has_c(const Finder *finder)
{
    const ProjectFiles *files = project_files(finder->project);
    for (int i = 0; i < files->count; i++)
        if (file_kind(files->items[i].path) != FILE_FORTRAN)
            return true;
    return false;
}

static void find_for_math(Finder *finder)
{
    if (compiler_fast_math_flag(finder->project))
        return;
    if (has_c(finder) && !has_flag(finder, "-fmath-errno -fno-math-errno") &&
        !source_matches(finder, READS_ERRNO))
        add_flags(finder, SETTING_MATH, FLAGS_NO_MATH_ERRNO);
    if (!has_flag(finder, "-ftrapping-math -fno-trapping-math -ffpe-trap -fsignaling-nans") &&
        !source_matches(finder, READS_EXCEPTIONS))
        add_flags(finder, SETTING_MATH, FLAGS_NO_MATH_TRAPS);
}

/* Compilers move and fold arithmetic as if the rounding mode never changed. */
static void find_for_compiler(Finder *finder, const Survey *survey)
{
    if (source_matches(finder, SETS_ROUNDING))
        return;
    const CompilerFamily *family = compiler_only_family(finder->project);
    if (has_one_low_level(finder))
        add_flags(finder, SETTING_LEVEL, FLAGS_OPTIMIZE);
    if (family && !has_flag(finder, "-flto -fno-lto -ipo"))
        add_flags(finder, SETTING_LINK_TIME, FLAGS_LINK_TIME);
    find_for_processor(finder);
    find_for_math(finder);
    if (!has_flag(finder, "-funroll -fno-unroll -Munroll"))
        add_flags(finder, SETTING_UNROLL, FLAGS_UNROLL);
    if (family && family->takes_feedback && candidates_branch_share(survey) > FEEDBACK_SHARE &&
        !has_flag(finder, "-fprofile -fauto-profile --coverage"))
        finder->found.offered |= SETTING(SETTING_FEEDBACK);
}

static void add_variable(Finder *finder, SettingKind kind, const char *name, const char *value)
{
    if (g_getenv(name))
        return;
    VECTOR_PUSH(finder->arena, &finder->found.settings[kind].environment,
                arena_printf(finder->arena, "%s=%s", name, value));
    finder->found.offered |= SETTING(kind);
}

static void find_for_allocator(Finder *finder, const ProcessUsage *usage)
{
    if (memory_is_wasted(usage)) {
        add_variable(finder, SETTING_KEEP_MEMORY, "MALLOC_MMAP_MAX_", "0");
        add_variable(finder, SETTING_KEEP_MEMORY, "MALLOC_TRIM_THRESHOLD_", "1073741824");
    }
    if (usage->peak_bytes > HUGE_PAGE_BYTES)
        add_variable(finder, SETTING_HUGE_PAGES, "GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
}

static const Candidates described = {
    .settings = {
        [SETTING_LEVEL] = {"optimization level", .cost = "builds take longer"},
        [SETTING_LINK_TIME] = {"link-time optimization", .cost = "linking takes longer"},
        [SETTING_NATIVE] = {"instruction set",
                            .cost = "the program may not start on an older processor"},
        [SETTING_MATH] = {"math errors",
                          .cost = "code that you add cannot rely on errno or exception flags "
                                  "after arithmetic"},
        [SETTING_WIDE] = {"vector width", .cost = "it can be slower on other processors"},
        [SETTING_UNROLL] = {"unrolling", .cost = "the code grows"},
        [SETTING_FEEDBACK] = {"compiler feedback",
                              .cost = "the profile must be made again when the source changes, "
                                      "and other inputs may gain less"},
        [SETTING_KEEP_MEMORY] = {"kept memory",
                                 .cost = "the program holds on to up to 1 GiB that it has freed"},
        [SETTING_HUGE_PAGES] = {"huge pages", .cost = "the program may take more memory"},
    }};

Candidates candidates_find(Arena *arena, Project *project, const Survey *survey,
                           const ProcessUsage *usage)
{
    Finder finder = {arena, project, .found = described};
    project_find_headers(project);
    const ProjectFiles *files = project_files(project);
    for (int i = 0; i < files->count; i++) {
        const char *text = file_read(arena, files->items[i].full_path, NULL);
        if (text)
            VECTOR_PUSH(arena, &finder.texts, text);
    }
    find_for_compiler(&finder, survey);
    find_for_allocator(&finder, usage);
    return finder.found;
}

static bool find_counted_loop(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_LOOP;
    return stmt->kind != STMT_SWITCH;
}

static bool find_dispatch(const Stmt *stmt, void *found)
{
    *(bool *)found |=
        stmt->kind == STMT_SWITCH ||
        (stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_GOTO && stmt->as.jump.value);
    return true;
}

/* A loop that holds counted ones is taken to be about those, unless it is an interpreter's. */
double candidates_branch_share(const Survey *survey)
{
    double in_loops = 0;
    for (int i = 0; i < survey->nests.count; i++) {
        const HotNest *hot = &survey->nests.items[i];
        const Stmt *stmt = unit_find_handle(hot->unit, hot->nest.handle).stmt;
        bool is_counted = !stmt, dispatches = false;
        if (stmt) {
            stmt_walk(stmt, find_counted_loop, &is_counted);
            stmt_walk(stmt, find_dispatch, &dispatches);
        }
        in_loops += is_counted && !dispatches ? hot->share : 0;
    }
    return survey->is_guessed ? 0 : 1 - in_loops;
}
