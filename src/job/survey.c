/* Gives each sample to the innermost nest on its call stack. */
#include "job/survey.h"

#include "base/files.h"
#include "job/units.h"
#include "lang/c/details.h"
#include "lang/c/read/read.h"
#include "profile/hot/matlab.h"
#include "project/interpreted.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_SAMPLES = 10, MOST_GUESSED_FILES = 8 };

static const double NOTICEABLE = 0.005;

/* A file of the user's that the profile has met. */
typedef struct {
    ProjectFile file;
    double share; /* of the stacks that pass through it */
    int last_stack;
    bool is_read;
    Unit *marked;         /* NULL if it cannot be read */
    GHashTable *searched; /* the routines whose nests have been found */
    VECTOR(HotNest) nests;
} HotFile;

typedef struct {
    Arena *arena;
    Project *project;
    Analysis *analysis;
    Survey *survey;
    Diag *diag;
    GHashTable *by_name; /* debug information's paths to files, or to NULL */
    VECTOR(HotFile *) files;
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
        for (int j = 0; j < stack->frames.count; j++) {
            const Frame *frame = &stack->frames.items[j];
            HotFile *file = file_of_frame(surveyor, frame);
            if (file && !frame->inlined && g_strcmp0(frame->routine, "main") == 0)
                surveyor->survey->entry = &file->file;
            if (file && file->last_stack != i) {
                file->share += stack->share;
                file->last_stack = i;
            }
        }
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
    for (int i = 0; i < nests.count; i++)
        VECTOR_PUSH(surveyor->arena, &file->nests,
                    (HotNest){.unit = file->marked, .nest = nests.items[i]});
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

/* Gives a share to the innermost nest around the frame's line, if there is one. Where that stands
 * in several routines and the frame names none of them, they share alike. */
static bool credit_nest(Surveyor *surveyor, HotFile *file, const Frame *frame, double share)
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
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    const Routine *last = NULL;
    for (int i = file->nests.count - 1; i >= 0; i--) {
        const Nest *nest = &file->nests.items[i].nest;
        bool is_next =
            !last || (nest->routine != last && nest->routine->span.begin == last->span.begin);
        if (is_next && (!named || nest->routine == named) && holds_line(nest->span, frame->line)) {
            g_ptr_array_add(found, &file->nests.items[i]);
            last = nest->routine;
        }
    }
    for (guint i = 0; i < found->len; i++)
        ((HotNest *)found->pdata[i])->share += share / found->len;
    return found->len > 0;
}

static void add_rest(Surveyor *surveyor, const char *name, double share)
{
    Survey *survey = surveyor->survey;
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
    for (int i = 0; file && file->marked && i < file->marked->routines.count; i++)
        if (holds_line(file->marked->routines.items[i].span, frame->line))
            return file->marked->routines.items[i].symbol->name;
    if (frame->file && frame->routine)
        return frame->routine;
    return frame->module ? frame->module : "unknown code";
}

static void place_stack(Surveyor *surveyor, const HotStack *stack)
{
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
        if (credit_nest(surveyor, file, frame, stack->share))
            return;
    }
    const Frame *innermost = stack->frames.count > 0 ? stack->frames.items : &(Frame){0};
    add_rest(surveyor, name_of_frame(file_of_frame(surveyor, innermost), innermost), stack->share);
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
            HotNest *hot = &file->nests.items[j];
            int depth = stmt_loop_depth(unit_find_handle(hot->unit, hot->nest.handle).stmt);
            hot->share = hot->nest.refusal ? 1 : depth * depth;
            total += hot->share;
        }
    }
    for (int i = 0; i < surveyor->files.count; i++)
        for (int j = 0; j < surveyor->files.items[i]->nests.count; j++)
            surveyor->files.items[i]->nests.items[j].share /= total;
}

static int hotter_nest_first(const void *left, const void *right)
{
    const HotNest *a = left, *b = right;
    if (a->share != b->share)
        return a->share < b->share ? 1 : -1;
    return a->nest.span.begin - b->nest.span.begin;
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
        for (int j = 0; j < file->nests.count; j++)
            if (file->nests.items[j].share >= NOTICEABLE)
                VECTOR_PUSH(surveyor->arena, &survey->nests, file->nests.items[j]);
    }
    if (survey->nests.count > 0)
        qsort(survey->nests.items, (size_t)survey->nests.count, sizeof(HotNest), hotter_nest_first);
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
    Surveyor surveyor = {arena, project, analysis, survey, diag, arena_string_table(arena), {0}};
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
        for (int i = 0; i < profile.stacks.count; i++)
            place_stack(&surveyor, &profile.stacks.items[i]);
    }
    rank(&surveyor);
    return true;
}

double survey_ceiling(double share)
{
    return 1 / MAX(1 - share, 0.001);
}
