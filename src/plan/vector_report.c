/* Asking the compiler. In a copy of the file, which is compiled but never run, each nest's plans
 * and then the nest itself follow each other. Comments mark where each begins, so that the lines of
 * the report can be traced to them. */
#include "plan/vector_report.h"

#include "base/files.h"
#include "effects/effects.h"
#include "il/build.h"

#include <string.h>

enum { COMPILE_SECONDS = 20, MOST_ASKED = 4 };

/* Of the program's time: in a nest, and in all such nests of a file. */
static const double LEAST_NEST_SHARE = 0.02, LEAST_FILE_SHARE = 0.05;

static const char marker[] = "whet-section ";

/* One version of a nest, or the text after the last of them. */
typedef struct {
    Planned *planned; /* NULL for such text */
    Plan *plan;       /* NULL for the original */
    int marked;       /* how many of its loops the plan declares fit for vectors */
    int vectorized;
    const char *reason; /* the first that the compiler gives against a loop; may be NULL */
} Section;

typedef struct {
    Arena *arena;
    Unit *unit; /* the copy */
    const char *compiler;
    VECTOR(Section) sections;
} Inquiry;

static const Stmt *nest_of(const Draft *draft)
{
    return unit_find_handle(draft->unit, draft->handle).stmt;
}

/* Compilers vectorize a plain affine loop as expected. C allows a label only once. */
static bool is_worth_asking(const Planned *planned)
{
    const PlanTarget *target = planned->target;
    const Plans *plans = &planned->plans;
    bool has_question = false;
    for (int i = 0; i < plans->list.count; i++)
        has_question |= plans->list.items[i].seeks_vectors;
    return has_question && plans->is_irregular && target->project &&
           target->share >= LEAST_NEST_SHARE &&
           !(target->unit->rules.has_pointers &&
             effects_of_stmt(target->unit, nest_of(plans->original)).label);
}

/* A fallback's loops would count as the plan's. */
static const Stmt *drop_fallback(const Stmt *stmt, void *arena)
{
    if (stmt->kind != STMT_GUARD)
        return NULL;
    Stmt *guard = stmt_copy(arena, stmt);
    guard->as.guard.fast = stmt_map(arena, stmt->as.guard.fast, drop_fallback, arena);
    guard->as.guard.fallback = build_scope(arena, NULL, 0);
    return guard;
}

static bool count_marked(const Stmt *stmt, void *count)
{
    *(int *)count += stmt->kind == STMT_LOOP &&
                     (stmt->as.loop.mode == RUN_SIMD || stmt->as.loop.mode == RUN_CONCURRENT);
    return true;
}

static const Stmt *add_section(Inquiry *inquiry, Section section, Stmt *stmt)
{
    stmt->note = arena_printf(inquiry->arena, "%s%d", marker, inquiry->sections.count);
    stmt_walk(stmt, count_marked, &section.marked);
    VECTOR_PUSH(inquiry->arena, &inquiry->sections, section);
    return stmt;
}

static void add_nest(Inquiry *inquiry, Planned *planned)
{
    Arena *arena = inquiry->arena;
    StmtList items = {0};
    for (int i = 0; i < planned->plans.list.count && items.count < MOST_ASKED; i++) {
        Plan *plan = &planned->plans.list.items[i];
        if (!plan->seeks_vectors)
            continue;
        const Stmt *variant = stmt_map(arena, nest_of(plan->draft), drop_fallback, arena);
        VECTOR_PUSH(arena, &items,
                    add_section(inquiry, (Section){.planned = planned, .plan = plan},
                                build_scope(arena, &variant, 1)));
    }
    const Site site = unit_find_handle(inquiry->unit, planned->target->nest.handle);
    VECTOR_PUSH(
        arena, &items,
        add_section(inquiry, (Section){.planned = planned}, build_sequence(arena, &site.stmt, 1)));
    VECTOR_PUSH(arena, &items, add_section(inquiry, (Section){0}, build_scope(arena, NULL, 0)));
    unit_replace(&site, build_sequence(arena, items.items, items.count));
}

/* Returns the compiler's report; NULL if there is none. */
static const char *compile(Inquiry *inquiry, Project *project, const ProjectFile *file,
                           const char *text, const char *path)
{
    Arena *arena = inquiry->arena;
    const ReadOptions *options = &file->options;
    const Unit *unit = inquiry->unit;
    Command command = process_command(arena, inquiry->compiler, NULL);
    command.directory = options->directory;
    command.timeout = COMPILE_SECONDS;
    sandbox_guard(arena, project_sandbox(project), &command);
    VECTOR_PUSH(arena, &command.environment, "LC_ALL=C");
    for (int i = 0; i < options->flags.count; i++)
        VECTOR_PUSH(arena, &command.arguments, options->flags.items[i]);
    const bool is_clang = unit->simd_hint == SIMD_CLANG || unit->simd_hint == SIMD_CLANG_OPENMP;
    const char *const words[] = {is_clang ? "-Rpass=loop-vectorize"
                                          : "-fopt-info-vec-optimized-missed",
                                 is_clang ? "-Rpass-analysis=loop-vectorize" : "-w",
                                 unit->rules.has_pointers ? "-iquote" : "-I",
                                 path_folder(arena, file->full_path),
                                 "-fdiagnostics-color=never",
                                 "-fno-lto",
                                 "-g0",
                                 "-S",
                                 path,
                                 "-o",
                                 arena_printf(arena, "%s.s", path)};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        VECTOR_PUSH(arena, &command.arguments, words[i]);
    if (file_write(arena, path, text, -1))
        return NULL;
    const ProcessResult result = process_run(arena, &command);
    return process_succeeded(&result) ? result.errors : NULL;
}

/* A loop may be reported twice, for its remainder too, so each line counts once. */
static void read_report(Inquiry *inquiry, const char *text, const char *path, const char *report)
{
    Arena *arena = inquiry->arena;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const int count = (int)g_strv_length(lines);
    Section **sections = ARENA_ARRAY(arena, Section *, count + 1);
    bool *is_counted = ARENA_ARRAY(arena, bool, count + 1);
    for (int i = 0; i < count; i++) {
        const char *mark = strstr(lines[i], marker);
        const int64_t number = mark ? g_ascii_strtoll(mark + strlen(marker), NULL, 10) : -1;
        sections[i + 1] = number >= 0 && number < inquiry->sections.count
                              ? &inquiry->sections.items[number]
                              : sections[i];
    }
    g_autofree char *name = g_regex_escape_string(path_name(path), -1);
    g_autoptr(GRegex) remark =
        g_regex_new(arena_printf(arena,
                                 "%s:(\\d+):\\d+: \\w+: +(?:loop vectorized|vectorized loop|"
                                 "(?:loop )?not vectorized: ([a-z][a-z -]*[a-z]))",
                                 name),
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(remark, report, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 1), *why = g_match_info_fetch(match, 2);
        const int64_t line = g_ascii_strtoll(digits, NULL, 10);
        Section *section = line <= count ? sections[line] : NULL;
        if (section && why && *why) {
            const bool is_outer = strstr(why, "nest") || strstr(why, "outer");
            section->reason =
                section->reason || is_outer ? section->reason : arena_strdup(arena, why);
        } else if (section && !is_counted[line]) {
            is_counted[line] = true;
            section->vectorized++;
        }
    }
}

static void judge(const Inquiry *inquiry, const Section *section, const Section *original)
{
    Arena *arena = inquiry->arena;
    Plan *plan = section->plan;
    PlanTarget *target = section->planned->target;
    const bool is_short = section->vectorized < MAX(section->marked, 1);
    plan->stays_scalar = is_short && section->vectorized <= original->vectorized;
    const char *reason =
        is_short && section->reason ? arena_printf(arena, " (%s)", section->reason) : "";
    plan->remark =
        arena_printf(arena, "%s vectorizes %d loop%s of the plan %s%s, and %d of the original",
                     path_name(inquiry->compiler), section->vectorized,
                     section->vectorized == 1 ? "" : "s", plan->name, reason, original->vectorized);
    if (plan->stays_scalar && !target->vector_remark)
        target->vector_remark = arena_strdup(target->unit->arena, plan->remark);
}

static void demote(Arena *arena, Plans *plans)
{
    const Plans old = *plans;
    plans->list.count = plans->list.capacity = 0;
    for (int stays_scalar = 0; stays_scalar < 2; stays_scalar++)
        for (int i = 0; i < old.list.count; i++)
            if (old.list.items[i].stays_scalar == stays_scalar)
                VECTOR_PUSH(arena, &plans->list, old.list.items[i]);
}

/* The nests are in one file. */
static void ask_about(Arena *arena, const PlannedList *nests)
{
    const PlanTarget *first = nests->items[0]->target;
    const ProjectFile *file = project_find_file(first->project, first->file, NULL);
    if (!file || file->options.includer)
        return;
    Inquiry inquiry = {.arena = arena,
                       .unit = unit_fork(arena, first->unit),
                       .compiler = file->options.compiler ? file->options.compiler
                                                          : first->unit->language->compiler};
    for (int i = 0; i < nests->count; i++)
        add_nest(&inquiry, nests->items[i]);
    const char *text = language_print(arena, inquiry.unit)->str;
    const char *path = arena_printf(arena, "%s/vectors/plans-of-%s",
                                    project_scratch(first->project), path_name(file->path));
    const char *report = compile(&inquiry, first->project, file, text, path);
    if (!report)
        return;
    read_report(&inquiry, text, path, report);
    for (int i = 0, original = 0; i < inquiry.sections.count; i++) {
        if (!inquiry.sections.items[i].plan)
            continue;
        for (original = MAX(original, i); inquiry.sections.items[original].plan;)
            original++;
        judge(&inquiry, &inquiry.sections.items[i], &inquiry.sections.items[original]);
    }
    for (int i = 0; i < nests->count; i++)
        demote(arena, &nests->items[i]->plans);
}

void vector_report_rank(Arena *arena, const PlannedList *all)
{
    GHashTable *done = arena_pointer_table(arena);
    for (int i = 0; i < all->count; i++) {
        const Unit *unit = all->items[i]->target->unit;
        if (!g_hash_table_add(done, (void *)unit))
            continue;
        PlannedList nests = {0};
        double share = 0;
        for (int k = i; k < all->count; k++)
            if (all->items[k]->target->unit == unit && is_worth_asking(all->items[k])) {
                VECTOR_PUSH(arena, &nests, all->items[k]);
                share += all->items[k]->target->share;
            }
        if (nests.count && share >= LEAST_FILE_SHARE)
            ask_about(arena, &nests);
    }
}
