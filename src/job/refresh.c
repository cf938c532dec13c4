/* Making tuned code again, by the steps that a patched file records. */
#include "job/refresh.h"

#include "base/files.h"
#include "driver/driver.h"
#include "driver/output_check.h"
#include "job/bisect.h"
#include "job/units.h"
#include "patch/check.h"
#include "recipe/select.h"
#include "tune/tuner.h"

#include <string.h>

/* What is left of a plan that has lost a step must show its worth. */
static const double least_gain = 1.05;

typedef struct {
    RefreshFile *file;
    const Hunk *hunk;
    Unit *unit;
    Span span; /* of its statements, in the unit */
    PassCalls calls;
    PassLog log;
    int fired;           /* of the calls */
    const char *refused; /* the first of them that did not fire, and why */
    bool is_left_plain;
} Region;

typedef struct {
    Arena *arena;
    const PassContext *context;
    UnitList read, units; /* the second are forks */
    VECTOR(Region) regions;
} Refresh;

const char *refresh_obstacle(Arena *arena, Library *library, const RefreshFile *file,
                             bool is_forced)
{
    const PatchMarks *marks = file->marks;
    for (int i = 0; i < marks->hunks.count; i++) {
        const Hunk *hunk = &marks->hunks.items[i];
        const char *reason =
            revert_would_lose(arena, marks, hunk) ? check_hunk(arena, library, marks, hunk) : NULL;
        if (reason)
            return reason;
    }
    return revert_obstacle(arena, marks, NULL, file->plain.source, is_forced);
}

static Site find_region(Region *region, Span lines)
{
    const Selection run = select_within(region->unit, lines);
    region->span = run.span;
    return run.count ? select_group(&run) : (Site){0};
}

static void apply_steps(const Refresh *refresh, Region *region)
{
    const Span *plain = &region->file->plain.plain[region->hunk - region->file->marks->hunks.items];
    Site site = find_region(region, (Span){region->unit->source, plain->begin, plain->end});
    region->log = (PassLog){0};
    region->fired = 0;
    region->refused = site.stmt ? NULL : "whet finds no statement there";
    if (site.stmt)
        site = unit_mark(&site);
    const int handle = site.stmt ? site.stmt->handle : 0;
    for (int i = 0; site.stmt && i < region->calls.count && !region->log.fault; i++) {
        PassCall call = region->calls.items[i];
        call.filter.line += call.filter.line ? span_line(region->span) - 1 : 0;
        call.filter.around += call.filter.around ? span_line(region->span) - 1 : 0;
        const Refusal *why_not = NULL;
        if (pass_apply(refresh->context, &call, &site, &region->log, &why_not) > 0)
            region->fired++;
        else if (!region->refused)
            region->refused = arena_printf(refresh->arena, "%s: %s", call.pass->name,
                                           why_not ? why_not->message : "it does not apply");
        site = unit_find_handle(region->unit, handle);
    }
}

static bool rewrite(void *state)
{
    const Refresh *refresh = state;
    for (int i = 0; i < refresh->regions.count; i++)
        if (!refresh->regions.items[i].is_left_plain)
            apply_steps(refresh, &refresh->regions.items[i]);
    return true;
}

static void add_regions(Refresh *refresh, RefreshFile *file, Unit *unit)
{
    Arena *arena = refresh->arena;
    const PassList known = pass_list_new(arena);
    file->outcomes = ARENA_ARRAY(arena, const char *, file->marks->hunks.count);
    for (int i = 0; i < file->marks->hunks.count; i++) {
        const Hunk *hunk = &file->marks->hunks.items[i];
        const char *steps = hunk->record.steps;
        Region region = {file, hunk, .unit = unit};
        if (!hunk->place.source)
            file->outcomes[i] = "removed, as its plain code is gone";
        else if (revert_would_lose(arena, file->marks, hunk))
            file->outcomes[i] = "you have edited it, so it stays as your own code";
        else if (!steps ||
                 !pass_calls_parse(arena, source_new(arena, "", steps, (int)strlen(steps)), &known,
                                   &region.calls, &(Diag){0}))
            file->outcomes[i] =
                "left plain, as its steps are not whet's own passes; apply its recipe again";
        else
            VECTOR_PUSH(arena, &refresh->regions, region);
    }
}

/* Sets each file's text, and *tuned. Returns a problem. */
static const char *write_files(Refresh *refresh, Project *project, RefreshFiles *files,
                               Version *tuned)
{
    Arena *arena = refresh->arena;
    for (int i = 0; i < refresh->units.count; i++)
        unit_restore(refresh->units.items[i], refresh->read.items[i]);
    const char *problem = output_check_run(refresh->context, refresh->units.items,
                                           refresh->units.count, rewrite, refresh);
    *tuned = (Version){0};
    for (int i = 0; i < files->count && !problem; i++) {
        const Unit *unit = refresh->units.items[i];
        PatchRegions regions = {0};
        for (int k = 0; k < refresh->regions.count; k++) {
            const Region *region = &refresh->regions.items[k];
            problem = problem ? problem : region->log.fault;
            if (region->unit == unit && !region->is_left_plain && region->fired)
                VECTOR_PUSH(arena, &regions,
                            (PatchRegion){region->span, &region->log, region->hunk->name});
        }
        const ProjectFile *file = project_find_file(project, unit->source->path, NULL);
        const PatchOrigin origin = tuner_origin(arena, project, file);
        files->items[i].text = patch_write(arena, unit, &regions, &origin).text;
        VECTOR_PUSH(arena, &tuned->files, (FileText){file->path, .text = files->items[i].text});
        sources_add(arena, unit, file->path, &tuned->added);
    }
    return problem;
}

static const char *read_files(Refresh *refresh, Project *project, RefreshFiles *files,
                              Version *plain, Diag *diag)
{
    Arena *arena = refresh->arena;
    project_find_headers(project);
    for (int i = 0; i < files->count; i++) {
        RefreshFile *own = &files->items[i];
        const ProjectFile *file = NULL;
        for (int k = 0; k < project_files(project)->count; k++)
            if (path_is_same_file(
                    tuner_users_path(arena, project, &project_files(project)->items[k]), own->path))
                file = &project_files(project)->items[k];
        if (!file)
            return arena_printf(
                arena, "the program is not built from %s; say how it is, with --with or --build",
                own->shown);
        VECTOR_PUSH(arena, &plain->files, (FileText){file->path, .text = own->plain.source->text});
        const Unit *unit =
            units_read_text(arena, project, &refresh->read, file, own->plain.source->text, diag);
        if (!unit)
            return arena_printf(arena, "whet cannot read %s", own->shown);
        VECTOR_PUSH(arena, &refresh->units, unit_fork(arena, unit));
        add_regions(refresh, own, refresh->units.items[i]);
    }
    return NULL;
}

static void tell_outcomes(const Refresh *refresh)
{
    for (int i = 0; i < refresh->regions.count; i++) {
        const Region *region = &refresh->regions.items[i];
        region->file->outcomes[region->hunk - region->file->marks->hunks.items] =
            !region->refused ? "refreshed"
            : region->is_left_plain || !region->fired
                ? arena_printf(refresh->arena,
                               "left plain; run `whet optimize` to tune it anew (%s)",
                               region->refused)
                : arena_printf(refresh->arena, "refreshed without one of its steps (%s)",
                               region->refused);
    }
}

/* The regions that have lost a step. Returns whether there are any. */
static bool leave_partial(Refresh *refresh, bool is_left_plain)
{
    bool has_any = false;
    for (int i = 0; i < refresh->regions.count; i++) {
        Region *region = &refresh->regions.items[i];
        region->is_left_plain = region->refused && is_left_plain;
        has_any |= region->refused && region->fired;
    }
    return has_any;
}

const char *refresh_run(Arena *arena, Project *project, const PassContext *context,
                        RefreshFiles *files, NewSources *added, Diag *diag)
{
    Refresh refresh = {arena, .context = context};
    Version plain = {0}, tuned = {0}, without = {0};
    const char *problem = read_files(&refresh, project, files, &plain, diag);
    problem = problem ? problem : write_files(&refresh, project, files, &tuned);
    if (!problem && leave_partial(&refresh, true)) {
        problem = write_files(&refresh, project, files, &without);
        if (!problem && bisect_speedup(arena, project, &without, &tuned) >= least_gain)
            leave_partial(&refresh, false);
        problem = problem ? problem : write_files(&refresh, project, files, &tuned);
    }
    if (problem)
        return problem;
    const Bisection compared = bisect_pair(arena, project, &plain, &tuned);
    if (compared.error || compared.difference)
        return compared.error
                   ? compared.error
                   : arena_printf(arena, "with the new tuned code the program differs: %s",
                                  compared.difference);
    if (!compared.is_informative)
        diag_warning(diag, NOWHERE,
                     "the program prints no numbers that stay the same from run to run, so running "
                     "it checked little");
    tell_outcomes(&refresh);
    for (int i = 0; i < tuned.added.count; i++) {
        NewSource source = tuned.added.items[i];
        source.path = project_place_of_added(arena, project, &source);
        VECTOR_PUSH(arena, added, source);
    }
    return NULL;
}
