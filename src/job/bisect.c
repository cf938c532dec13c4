/* Finding the first of a series of rewrites that changes what a program does. */
#include "job/bisect.h"

#include "project/compare.h"
#include "project/compilers.h"

/* A rewrite that takes this much longer than the original is taken to hang. */
enum { SLOWDOWN = 20, GRACE_SECONDS = 20 };

enum { RUNS = 3 };

typedef struct {
    Arena *arena;
    Project *project;
    Version exact;
    Outcome expected;
    double timeout;
} Bench;

static const char *difference_of(const Bench *bench, Version version)
{
    version.flags = bench->exact.flags;
    const Build *build = project_build(bench->arena, bench->project, &version);
    if (build->error)
        return build->error;
    Outcome outcome = project_run(bench->arena, bench->project, build, NULL, bench->timeout);
    return project_check_pair(bench->arena, bench->project, &bench->expected, &outcome);
}

/* Runs the version that others must match. Returns why that fails, or NULL. */
static const char *prepare(Bench *bench, bool *is_informative)
{
    Arena *arena = bench->arena;
    compiler_add_common_flags(arena, bench->project, FLAGS_NO_CONTRACTION, &bench->exact.flags);
    const Build *baseline = project_build(arena, bench->project, &bench->exact);
    if (baseline->error)
        return baseline->error;
    bench->expected = project_run(arena, bench->project, baseline, NULL, 0);
    bench->timeout = SLOWDOWN * bench->expected.process.seconds + GRACE_SECONDS;
    Reference *reference = reference_new(arena, project_tolerance(bench->project));
    reference_learn(reference, &bench->expected);
    *is_informative = reference_is_informative(reference);
    return project_describe_failure(arena, bench->project, baseline, &bench->expected);
}

Bisection bisect_texts(Arena *arena, const ProjectSpec *spec, const char *path,
                       const StringList *texts, Diag *diag)
{
    Bench bench = {arena, .project = project_open(arena, spec, diag)};
    Bisection found = {.first = -1};
    const ProjectFile *file = bench.project ? project_find_file(bench.project, path, NULL) : NULL;
    found.error = file            ? prepare(&bench, &found.is_informative)
                  : bench.project ? arena_printf(arena, "the program is not built from %s", path)
                                  : "the original does not build into a program";
    path = file ? file->path : path;
    int last_same = -1;
    for (int next = texts->count - 1; !found.error && next > last_same;
         next = last_same + (found.first - last_same) / 2) {
        const char *difference = difference_of(
            &bench, (Version){.files = {&(FileText){path, .text = texts->items[next]}, 1, 0}});
        if (process_is_interrupted()) {
            found.error = "interrupted";
        } else if (difference) {
            found.first = next;
            found.difference = difference;
        } else {
            last_same = next;
        }
    }
    /* A comparison may have shown that every number varies from run to run. */
    if (!found.error && reference_runs(project_reference(bench.project)) > 0)
        found.is_informative &= reference_is_informative(project_reference(bench.project));
    return found;
}

Bisection bisect_pair(Arena *arena, Project *project, const Version *before, const Version *after)
{
    Bench bench = {arena, project, .exact = *before};
    Bisection found = {0};
    found.error = prepare(&bench, &found.is_informative);
    found.difference = found.error ? NULL : difference_of(&bench, *after);
    found.error = process_is_interrupted() ? "interrupted" : found.error;
    return found;
}

double bisect_speedup(Arena *arena, Project *project, const Version *before, const Version *after)
{
    const Build *builds[] = {project_build(arena, project, before),
                             project_build(arena, project, after)};
    double least[] = {G_MAXDOUBLE, G_MAXDOUBLE};
    for (int i = 0; i < 2 * RUNS; i++) {
        if (builds[i % 2]->error)
            return 0;
        const Outcome outcome = project_run(arena, project, builds[i % 2], NULL, 0);
        least[i % 2] = MIN(least[i % 2], outcome.process.seconds);
    }
    return least[0] / least[1];
}
