/* Gives each sample to a nest on its call stack: the innermost, unless that is short. */
#include "job/survey.h"

#include "base/files.h"
#include "job/region.h"
#include "job/units.h"
#include "lang/c/details.h"
#include "lang/c/read/read.h"
#include "profile/hot/call_path.h"
#include "profile/hot/matlab.h"
#include "project/interpreted.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_SAMPLES = 10, MOST_GUESSED_FILES = 8 };

static const double NOTICEABLE = 0.005;

/* For less, a file is not read only to look for a loop around its calls. */
static const double WORTH_CLIMBING = 0.05;

/* A file of the user's that the profile has met. */
typedef struct {
    ProjectFile file;
    double share; /* of the stacks that pass through it */
    int last_stack;
    bool is_read;
    Unit *marked;         /* NULL if it cannot be read */
    GHashTable *searched; /* the routines whose nests have been found */
    VECTOR(HotNest *) nests;
} HotFile;

/* The nests that share some lines: one, or one for each instance of a template. */
typedef VECTOR(HotNest *) Instances;

typedef struct {
    const HotNest *callee;
    int line;
} NestCall;

typedef struct {
    Arena *arena;
    Project *project;
    Analysis *analysis;
    Survey *survey;
    Diag *diag;
    GHashTable *by_name; /* debug information's paths to files, or to NULL */
    GHashTable *callees; /* for a nest, the first NestCall that was seen in it */
    VECTOR(HotFile *) files;
    CallPath *path; /* of the stack that is being placed */
} Surveyor;

static HotFile *hot_file(Surveyor *surveyor, const ProjectFile *file)
{
    for (int i = 0; i < surveyor->files.count; i++)
        if (strcmp(surveyor->files.items[i]->file.path, file->path) == 0)
            return surveyor->files.items[i];
    HotFile *hot = ARENA_NEW(surveyor->arena, HotFile);
    *hot = (HotFile){
        .file = *file, .last_stack = -1, .searched = arena_pointer_table(surveyor->arena)};
    VECTOR_PUSH(surveyor->arena, &surveyor->files, hot);
    return hot;
}

static HotFile *file_of_frame(Surveyor *surveyor, const Frame *frame)
{
    void *hot = NULL;
    if (!frame->file || g_hash_table_lookup_extended(surveyor->by_name, frame->file, NULL, &hot))
        return hot;
    const ProjectFile *file = project_find_file(surveyor->project, frame->file, frame->unit);
    hot = file ? hot_file(surveyor, file) : NULL;
    g_hash_table_insert(surveyor->by_name, (void *)frame->file, hot);
    return hot;
}

static void weigh_files(Surveyor *surveyor, const HotProfile *profile)
{
    for (int i = 0; i < profile->stacks.count; i++) {
        const HotStack *stack = &profile->stacks.items[i];
        g_autofree const char **paths = g_new0(const char *, (size_t)stack->frames.count + 1);
        for (int j = 0; j < stack->frames.count; j++) {
            const Frame *frame = &stack->frames.items[j];
            HotFile *file = file_of_frame(surveyor, frame);
            if (file && !frame->inlined && g_strcmp0(frame->routine, "main") == 0)
                surveyor->survey->entry = &file->file;
            paths[j] = file ? file->file.path : NULL;
            if (file && file->last_stack != i) {
                file->share += stack->share;
                file->last_stack = i;
            }
        }
        VECTOR_PUSH(surveyor->arena, &surveyor->survey->paths,
                    call_path_of(surveyor->arena, stack, paths));
    }
}

static bool open_file(Surveyor *surveyor, HotFile *file)
{
    if (!file->is_read) {
        Unit *unit = units_read(surveyor->arena, surveyor->project, &surveyor->survey->units,
                                &file->file, surveyor->diag);
        file->marked = unit ? unit_fork(surveyor->arena, unit) : NULL;
        file->is_read = true;
    }
    return file->marked != NULL;
}

static void search_routine(Surveyor *surveyor, HotFile *file, Routine *routine)
{
    if (!g_hash_table_add(file->searched, routine))
        return;
    NestList nests = nest_find_all(surveyor->analysis, file->marked, routine);
    Span shared = NOWHERE; /* such a nest stands for those inside it */
    for (int i = 0; i < nests.count; i++) {
        if (shared.source && span_contains(shared, nests.items[i].span))
            continue;
        shared = nests.items[i].is_shared ? nests.items[i].span : NOWHERE;
        HotNest *hot = ARENA_NEW(surveyor->arena, HotNest);
        *hot = (HotNest){.unit = file->marked,
                         .nest = nests.items[i],
                         .is_short = region_is_short(file->marked, &nests.items[i]),
                         .can_be_had = region_can_be_had(file->marked, &nests.items[i]),
                         .only_computes = region_only_computes(file->marked, &nests.items[i])};
        VECTOR_PUSH(surveyor->arena, &file->nests, hot);
    }
}

static bool holds_line(Span span, int line)
{
    return span_line(span) <= line && line <= span_last_line(span);
}

/* The instances of a template share their lines, so only the name tells which one a frame is in. */
static bool is_instance_of(const HotFile *file, const Routine *routine, const Frame *frame)
{
    const Language *language = file->marked->language;
    const RoutineDetails *details =
        language == &language_c || language == &language_cpp ? routine->details : NULL;
    const char *name = frame->inlined ? frame->inlined : frame->routine;
    return details && details->link_name && name && g_str_has_prefix(name, details->link_name);
}

/* The innermost nest around the frame's line that lies around `inner` too, unless that is NULL.
 * Where it stands in several routines and the frame names none of them, they are all found. */
static Instances nests_at(Surveyor *surveyor, HotFile *file, const Frame *frame,
                          const HotNest *inner)
{
    const Routine *named = NULL;
    for (int i = 0; i < file->marked->routines.count; i++) {
        Routine *routine = &file->marked->routines.items[i];
        if (!holds_line(routine->span, frame->line))
            continue;
        search_routine(surveyor, file, routine);
        named = is_instance_of(file, routine, frame) ? routine : named;
    }
    /* Nests inside a refused loop follow it, so the last that holds the line is the innermost. */
    Instances found = {0};
    const Routine *last = NULL;
    for (int i = file->nests.count - 1; i >= 0; i--) {
        const Nest *nest = &file->nests.items[i]->nest;
        bool is_next =
            !last || (nest->routine != last && nest->routine->span.begin == last->span.begin);
        bool is_outside = !inner || (span_contains(nest->span, inner->nest.span) &&
                                     !span_contains(inner->nest.span, nest->span));
        if (is_next && is_outside && (!named || nest->routine == named) &&
            holds_line(nest->span, frame->line)) {
            VECTOR_PUSH(surveyor->arena, &found, file->nests.items[i]);
            last = nest->routine;
        }
    }
    return found;
}

/* The next nest up the stack of the user's frames, from `inner` in frame number `*depth`, which
 * moves along. */
static Instances nests_above(Surveyor *surveyor, const HotStack *stack, int *depth,
                             const HotNest *inner)
{
    HotFile *file = file_of_frame(surveyor, &stack->frames.items[*depth]);
    Instances found = nests_at(surveyor, file, &stack->frames.items[*depth], inner);
    while (found.count == 0 && *depth + 1 < stack->frames.count) {
        HotFile *next = file_of_frame(surveyor, &stack->frames.items[*depth + 1]);
        if (!next || (next != file && (next->share < WORTH_CLIMBING || !open_file(surveyor, next))))
            break;
        file = next;
        found = nests_at(surveyor, file, &stack->frames.items[++*depth], NULL);
    }
    return found;
}

/* Whether rewriting a nest could gain what its callee alone cannot: it calls a single loop, or
 * makes several calls of nests. Else it only repeats one. */
static bool adds_to(Surveyor *surveyor, HotNest *caller, NestCall call)
{
    const HotNest *callee = call.callee;
    const bool is_call = !span_contains(caller->nest.span, callee->nest.span);
    if (caller->is_short ||
        (caller->nest.refusal &&
         !(is_call ? caller->only_computes : region_copies_array(caller->unit, &caller->nest))))
        return false;
    const NestCall *first = g_hash_table_lookup(surveyor->callees, caller);
    if (!first)
        g_hash_table_insert(surveyor->callees, caller,
                            arena_copy(surveyor->arena, &call, sizeof call));
    const Stmt *stmt = unit_find_handle(callee->unit, callee->nest.handle).stmt;
    return (first && (first->callee != callee || first->line != call.line)) ||
           (stmt && stmt_loop_depth(stmt) == 1);
}

/* A short nest yields to the loop above it. The nest that calls the owner may be a region too, and
 * is then marked by an inclusive share, which is completed later. */
static void credit_nest(Surveyor *surveyor, const HotStack *stack, int depth, Instances owners)
{
    Instances above = nests_above(surveyor, stack, &depth, owners.items[0]);
    bool has_climbed = false;
    while (owners.items[0]->is_short && above.count > 0 && above.items[0]->can_be_had) {
        owners = above;
        above = nests_above(surveyor, stack, &depth, owners.items[0]);
        has_climbed = true;
    }
    surveyor->path->owner = owners.items[0]->nest.span;
    for (int i = 0; i < owners.count; i++) {
        owners.items[i]->share += stack->share / owners.count;
        owners.items[i]->has_taken_over |= has_climbed;
    }
    for (int i = 0; i < above.count; i++)
        if (adds_to(surveyor, above.items[i],
                    (NestCall){owners.items[0], stack->frames.items[depth].line})) {
            above.items[i]->inclusive_share += stack->share / above.count;
            above.items[i]->spans_callees = true;
        }
}

static void add_rest(Surveyor *surveyor, const char *name, double share)
{
    Survey *survey = surveyor->survey;
    surveyor->path->rest = name;
    for (int i = 0; i < survey->rest.count; i++)
        if (strcmp(survey->rest.items[i].name, name) == 0) {
            survey->rest.items[i].share += share;
            return;
        }
    VECTOR_PUSH(surveyor->arena, &survey->rest,
                (HotRest){arena_strdup(surveyor->arena, name), share});
}

static const char *name_of_frame(const HotFile *file, const Frame *frame)
{
    if (frame->file && frame->name && strstr(frame->name, "::"))
        return frame->name;
    for (int i = 0; file && file->marked && i < file->marked->routines.count; i++)
        if (holds_line(file->marked->routines.items[i].span, frame->line))
            return file->marked->routines.items[i].symbol->name;
    if (frame->file && frame->name)
        return frame->name;
    return frame->module ? frame->module : "unknown code";
}

/* "qsort in sample", if this frame of the user's calls a library; else NULL. Mathematical functions
 * and what was inlined count as the caller's own arithmetic. */
static const char *library_call(Surveyor *surveyor, const HotFile *file, const HotStack *stack,
                                int depth)
{
    if (depth == 0)
        return NULL;
    const Frame *frame = &stack->frames.items[depth], *callee = frame - 1;
    if (!callee->module || file_of_frame(surveyor, callee) ||
        g_strcmp0(callee->routine, frame->routine) == 0 ||
        g_regex_match_simple("^lib(m|mvec|imf|svml)[.-]", callee->module, G_REGEX_RAW, 0))
        return NULL;
    return arena_printf(surveyor->arena, "%s in %s", callee->name ? callee->name : "a library",
                        name_of_frame(file, frame));
}

/* No rewrite of a refused loop shortens a library call that is made further down. */
static void place_stack(Surveyor *surveyor, const HotStack *stack)
{
    const char *library = NULL;
    for (int i = 0; i < stack->frames.count; i++) {
        const Frame *frame = &stack->frames.items[i];
        HotFile *file = file_of_frame(surveyor, frame);
        if (!file)
            continue;
        if (file->share < NOTICEABLE)
            return;
        if (!open_file(surveyor, file)) {
            add_rest(surveyor, file->file.path, stack->share);
            return;
        }
        const Instances found = nests_at(surveyor, file, frame, NULL);
        if (found.count > 0 && library && found.items[0]->nest.refusal)
            break;
        if (found.count > 0) {
            credit_nest(surveyor, stack, i, found);
            return;
        }
        library = library ? library : library_call(surveyor, file, stack, i);
    }
    const Frame *innermost = stack->frames.count > 0 ? stack->frames.items : &(Frame){0};
    add_rest(surveyor,
             library ? library : name_of_frame(file_of_frame(surveyor, innermost), innermost),
             stack->share);
}

/* Deeper nests are the likelier to matter on a larger input. */
static void guess_shares(Surveyor *surveyor)
{
    const ProjectFiles *files = project_files(surveyor->project);
    double total = 0;
    for (int i = 0; i < MIN(files->count, MOST_GUESSED_FILES); i++) {
        HotFile *file = hot_file(surveyor, &files->items[i]);
        for (int j = 0; open_file(surveyor, file) && j < file->marked->routines.count; j++)
            search_routine(surveyor, file, &file->marked->routines.items[j]);
        for (int j = 0; j < file->nests.count; j++) {
            HotNest *hot = file->nests.items[j];
            int depth = stmt_loop_depth(unit_find_handle(hot->unit, hot->nest.handle).stmt);
            hot->share = hot->nest.refusal ? 1 : depth * depth;
            total += hot->share;
        }
    }
    for (int i = 0; i < surveyor->files.count; i++)
        for (int j = 0; j < surveyor->files.items[i]->nests.count; j++)
            surveyor->files.items[i]->nests.items[j]->share /= total;
}

static bool shares_its_text(const HotNest *hot)
{
    int count = 0;
    for (int i = 0; i < hot->unit->routines.count; i++)
        count += hot->unit->routines.items[i].span.begin == hot->nest.routine->span.begin;
    return count > 1;
}

/* Lines do not tell the instances of a template apart, so those keep what they were credited. */
double survey_inclusive_share(const Survey *survey, const HotNest *hot)
{
    const double known = MAX(hot->share, hot->inclusive_share);
    return known > 0 && shares_its_text(hot)
               ? known
               : MAX(hot->share, inclusive_share(&survey->paths, hot->nest.span));
}

double survey_region_share(const HotNest *hot)
{
    return hot->nest.refusal && !hot->result && !hot->spans_callees
               ? hot->share
               : MAX(hot->share, hot->inclusive_share);
}

/* A nest that was made faster goes before an unchanged loop that does little but call it. */
static double rank_of(const HotNest *hot)
{
    return survey_region_share(hot) * (hot->result && hot->result->is_kept ? 1.1 : 1);
}

static int hotter_nest_first(const void *left, const void *right)
{
    const HotNest *a = left, *b = right;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) < rank_of(b) ? 1 : -1;
    if (!a->result != !b->result)
        return a->result ? -1 : 1;
    return a->nest.span.begin - b->nest.span.begin;
}

void survey_sort(Survey *survey)
{
    if (survey->nests.count > 0)
        qsort(survey->nests.items, (size_t)survey->nests.count, sizeof(HotNest), hotter_nest_first);
}

static int hotter_rest_first(const void *left, const void *right)
{
    const HotRest *a = left, *b = right;
    return (a->share < b->share) - (a->share > b->share);
}

static void rank(const Surveyor *surveyor)
{
    Survey *survey = surveyor->survey;
    for (int i = 0; i < surveyor->files.count; i++) {
        const HotFile *file = surveyor->files.items[i];
        for (int j = 0; j < file->nests.count; j++) {
            HotNest *hot = file->nests.items[j];
            hot->inclusive_share += hot->share;
            if (hot->inclusive_share < NOTICEABLE)
                continue;
            hot->inclusive_share = survey_inclusive_share(survey, hot);
            VECTOR_PUSH(surveyor->arena, &survey->nests, *hot);
        }
    }
    survey_sort(survey);
    if (survey->rest.count > 0)
        qsort(survey->rest.items, (size_t)survey->rest.count, sizeof(HotRest), hotter_rest_first);
    while (survey->rest.count > 0 && survey->rest.items[survey->rest.count - 1].share < NOTICEABLE)
        survey->rest.count--;
}

bool survey_take(Arena *arena, Project *project, Analysis *analysis, Survey *survey, Diag *diag)
{
    HotProfile profile = interpreted_is(project_spec(project)) ? hot_profile_matlab(arena, project)
                                                               : hot_profile(arena, project);
    if (profile.error) {
        diag_error(diag, NOWHERE, "%s", profile.error);
        return false;
    }
    *survey = (Survey){.seconds = profile.seconds,
                       .samples = profile.samples,
                       .usage = profile.usage,
                       .is_guessed = profile.samples < FEWEST_SAMPLES};
    Surveyor surveyor = {arena,
                         project,
                         analysis,
                         survey,
                         diag,
                         arena_string_table(arena),
                         arena_pointer_table(arena),
                         {0},
                         NULL};
    if (survey->is_guessed) {
        diag_warning(
            diag, NOWHERE, "the run gave only %d samples, so the shares of time are guesses; %s",
            profile.samples,
            profile.seconds < 1
                ? "give the program an input that takes a second or more"
                : "a program that mostly waits, or is linked statically, cannot be sampled");
        guess_shares(&surveyor);
    } else {
        weigh_files(&surveyor, &profile);
        for (int i = 0; i < profile.stacks.count; i++) {
            surveyor.path = &survey->paths.items[i];
            place_stack(&surveyor, &profile.stacks.items[i]);
        }
    }
    rank(&surveyor);
    return true;
}

double survey_ceiling(double share)
{
    return 1 / MAX(1 - share, 0.001);
}
