/* Building and running a nest on its own, on its saved calls. */
#include "tune/replay/replay.h"

#include "base/background.h"
#include "base/files.h"
#include "tune/replay/dialect.h"

#include <math.h>
#include <signal.h>
#include <string.h>

enum { COMPILE_SECONDS = 30, VARIANT_MAX_BYTES = 200 * 1000 };

static const double repeat_seconds = 0.04; /* a short call is repeated for this long */
static const double long_call_seconds = 1; /* the original of a longer one is not run again */
static const double hang_factor = 20;
static const double tolerated_loss = 1.02; /* on one workload: no more than noise */

/* The same source compiled in other surroundings may be contracted otherwise. */
static const double faithful_error = 1e-3;

int replay_ranking_form(const Subject *subject)
{
    return subject->shortening.steps ? FORM_SHORT : 0;
}

/* A header is compiled as the file that includes it. */
static const char *extension_of(const ProjectFile *file)
{
    const char *dot = strrchr(file->options.includer ? file->options.includer : file->path, '.');
    return dot ? dot : "";
}

static const char *write_form(Tuner *tuner, const Subject *subject, const RecipeNest *nest,
                              Candidate *candidate, int form)
{
    Arena *arena = nest->unit->arena;
    Unit *unit = unit_fork(arena, nest->unit);
    const ReadOptions *options = &tuner_file(tuner, unit)->options;
    Outline outline = {.original = &subject->site,
                       .interface = &subject->interface,
                       .slots = subject->slots,
                       .variant = unit_find_handle(unit, nest->handle)};
    if (options->includer)
        outline.includer =
            file_read(arena, path_absolute(arena, options->directory, options->includer), NULL);
    if (!outline.variant.stmt)
        return "the recipe has merged the nest with code around it";
    if (form & FORM_SHORT)
        outline.variant = shorten_apply(&outline.variant, &subject->shortening);
    const char *text = dialect_of(unit)->outline(arena, &outline);
    if (!text)
        return "it cannot be taken out of its routine";
    if (strlen(text) > (size_t)unit->source->size + VARIANT_MAX_BYTES)
        return arena_printf(tuner->arena, "its text is over the limit of %d bytes",
                            VARIANT_MAX_BYTES);
    candidate->sources[form] = tuner_new_path(tuner, "nest", extension_of(tuner_file(tuner, unit)));
    return file_write(tuner->arena, candidate->sources[form], text, -1);
}

const char *replay_write(Tuner *tuner, const Subject *subject, const RecipeNest *nest,
                         Candidate *candidate)
{
    const char *problem = write_form(tuner, subject, nest, candidate, 0);
    if (!problem && subject->shortening.steps)
        problem = write_form(tuner, subject, nest, candidate, FORM_SHORT);
    return problem;
}

/* The compiler and its flags, without files. */
static Command compiler_of(const Tuner *tuner, const Subject *subject, const RecipeBuild *wishes,
                           int form)
{
    Arena *arena = tuner->arena;
    const Unit *unit = subject->site.unit;
    const ProjectFile *file = tuner_file(tuner, unit);
    const ReadOptions *options = &file->options;
    const char *compiler = wishes->compiler ? wishes->compiler : options->compiler;
    Command command = process_command(arena, compiler ? compiler : unit->language->compiler, NULL);
    command.directory = options->directory;
    command.timeout = COMPILE_SECONDS;
    if (dialect_of(unit)->add_flags)
        dialect_of(unit)->add_flags(arena, path_folder(arena, file->full_path), &command.arguments);
    for (int i = 0; i < options->flags.count; i++)
        VECTOR_PUSH(arena, &command.arguments, options->flags.items[i]);
    for (int i = 0; i < wishes->flags.count; i++)
        VECTOR_PUSH(arena, &command.arguments, wishes->flags.items[i]);
    if (form & FORM_EXACT)
        tuner_add_exact_flags(arena, wishes, &command.arguments);
    return command;
}

/* The rest of the nest's file may name things that live in other files, but none of it runs. */
static void add_files(Arena *arena, Command *command, const RecipeBuild *wishes, const char *source,
                      const char *driver, const char *program)
{
    const char *const words[] = {"-w",   source, "-x",    "none",
                                 driver, "-o",   program, "-Wl,--unresolved-symbols=ignore-all",
                                 "-lm",  "-lrt"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        VECTOR_PUSH(arena, &command->arguments, words[i]);
    for (int i = 0; i < wishes->libraries.count; i++)
        VECTOR_PUSH(arena, &command->arguments, wishes->libraries.items[i]);
}

static void add_option(Arena *arena, Command *command, const char *option, const char *value)
{
    if (value) {
        VECTOR_PUSH(arena, &command->arguments, option);
        VECTOR_PUSH(arena, &command->arguments, value);
    }
}

/* The last step proves that the compiler takes the result. */
void replay_precompile(Tuner *tuner, Subject *subject)
{
    if (subject->prefix)
        return;
    Arena *arena = tuner->arena;
    const char *source = subject->original.sources[0];
    const char *text = file_read(arena, source, NULL);
    const char *end = text ? strstr(text, DIALECT_PREFIX_END) : NULL;
    const char *header = tuner_new_path(tuner, "prefix", ".h");
    subject->prefix = "";
    if (!end || file_write(arena, header, text, end - text + (gssize)strlen(DIALECT_PREFIX_END)))
        return;
    const char *const steps[][6] = {
        {"-w", "-xc++-header", header, "-o", arena_printf(arena, "%s.gch", header)},
        {"-w", "-fsyntax-only", "-include", header, source}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        Command command = compiler_of(tuner, subject, &subject->original.wishes, 0);
        for (const char *const *word = steps[i]; *word; word++)
            VECTOR_PUSH(arena, &command.arguments, *word);
        ProcessResult result = process_run(arena, &command);
        if (!process_succeeded(&result))
            return;
    }
    subject->prefix = header;
}

/* A header that is compiled ahead holds only under the flags that it was compiled with. */
static bool can_use_prefix(const Subject *subject, const Candidate *candidate, int form)
{
    return subject->prefix && *subject->prefix && !(form & FORM_EXACT) &&
           candidate->wishes.flags.count == subject->original.wishes.flags.count &&
           g_strcmp0(candidate->wishes.compiler, subject->original.wishes.compiler) == 0;
}

Command replay_compiler(Tuner *tuner, const Subject *subject, Candidate *candidate, int form)
{
    Command command = compiler_of(tuner, subject, &candidate->wishes, form);
    if (can_use_prefix(subject, candidate, form))
        add_option(tuner->arena, &command, "-include", subject->prefix);
    candidate->programs[form] = tuner_new_path(tuner, "replay", "");
    add_files(tuner->arena, &command, &candidate->wishes, candidate->sources[form & FORM_SHORT],
              tuner->driver_object, candidate->programs[form]);
    return command;
}

static Background *start_build(Tuner *tuner, const Subject *subject, Candidate *candidate, int form)
{
    if (candidate->programs[form])
        return NULL;
    Command command = replay_compiler(tuner, subject, candidate, form);
    command.timeout *= 3;
    return background_start(tuner->arena, &command);
}

static const char *finish_build(Background *background, Candidate *candidate, int form)
{
    const char *problem = background ? background_finish(background, NULL) : NULL;
    if (problem)
        candidate->programs[form] = NULL;
    return problem;
}

const char *replay_build(Tuner *tuner, Subject *subject, Candidate *candidate, int form)
{
    Background *original = start_build(tuner, subject, &subject->original, form);
    const char *problem =
        finish_build(start_build(tuner, subject, candidate, form), candidate, form);
    const char *other = finish_build(original, &subject->original, form);
    return other ? other : problem;
}

Command replay_driver(const Tuner *tuner, const Subject *subject, const ReplayOrder *order)
{
    Arena *arena = tuner->arena;
    Command command = process_command(arena, order->candidate->programs[order->form], NULL);
    add_option(arena, &command, "-c", order->expected);
    add_option(arena, &command, "-o", order->results);
    if (order->form == replay_ranking_form(subject))
        add_option(arena, &command, "-s",
                   arena_printf(arena, "%g", repeat_seconds / sqrt(subject->sample_count)));
    add_option(arena, &command, "-l", arena_printf(arena, "%g", order->limit));
    if (order->form != replay_ranking_form(subject))
        VECTOR_PUSH(arena, &command.arguments, "-a");
    if (tuner->options->flushes_caches)
        VECTOR_PUSH(arena, &command.arguments, "-f");
    VECTOR_PUSH(arena, &command.arguments, order->sample->input);
    if (tuner->context->threads > 0)
        VECTOR_PUSH(arena, &command.environment,
                    arena_printf(arena, "OMP_NUM_THREADS=%d", tuner->context->threads));
    const StringList *wished = &order->candidate->wishes.environment;
    for (int i = 0; i < wished->count; i++)
        VECTOR_PUSH(arena, &command.environment, wished->items[i]);
    command.timeout = 60 + (20 * order->limit);
    return command;
}

Measurement replay_read(Arena *arena, const ProcessResult *result, double limit)
{
    if (result->end == PROCESS_KILLED && result->status == SIGPROF)
        return (Measurement){.end = TRIAL_TIMED_OUT, .cost = limit, .was_cut = true};
    if (!process_succeeded(result))
        return measurement_failure(
            result->end == PROCESS_TIMED_OUT ? TRIAL_TIMED_OUT : TRIAL_CRASHED,
            arena_printf(arena, "its replay %s%s%s", process_describe_end(arena, result),
                         *result->errors ? ": " : "", result->errors));
    char *rest = NULL;
    Measurement measurement = {.cost = fmax(g_ascii_strtod(result->output, &rest), 1e-9)};
    measurement.compared = g_ascii_strtoll(rest, &rest, 10);
    measurement.differing = g_ascii_strtoll(rest, &rest, 10);
    measurement.error = g_ascii_strtod(rest, NULL);
    return measurement;
}

static Measurement run_driver(const Tuner *tuner, const Subject *subject, const ReplayOrder *order)
{
    Command command = replay_driver(tuner, subject, order);
    ProcessResult result = process_run(tuner->arena, &command);
    return replay_read(tuner->arena, &result, order->limit);
}

void replay_add(ReplaySum *sum, const Sample *sample, const Measurement *call, double original)
{
    double cost = sample->weight * call->cost / original;
    sum->costs[sample->workload] += cost;
    sum->weights[sample->workload] += sample->weight;
    sum->all.cost += cost;
    sum->all.compared += call->compared;
    sum->all.differing += call->differing;
    sum->all.error = fmax(sum->all.error, call->error);
}

Measurement replay_total(const ReplaySum *sum)
{
    Measurement total = sum->all;
    for (int i = 0; i < TUNE_MAX_WORKLOADS; i++)
        if (sum->costs[i] > tolerated_loss * sum->weights[i])
            total.cost = fmax(total.cost, sum->costs[i] / sum->weights[i]);
    return total;
}

static double hang_seconds(const Sample *sample)
{
    return 2 + (hang_factor * sample->seconds);
}

/* A long call has been timed, and its results saved, by the capture. Its replay only has to start.
 */
static const char *run_original(Tuner *tuner, Subject *subject, int form, int index)
{
    Baseline *baseline = &subject->baselines[form];
    const Sample *sample = &subject->samples[index];
    bool is_known = form == 0 && sample->seconds > long_call_seconds && !tuner->options->captured;
    ReplayOrder order = {.candidate = &subject->original,
                         .form = form,
                         .sample = sample,
                         .expected = form == 0 ? sample->output : NULL,
                         .results = form == 0 ? NULL : tuner_new_path(tuner, "results", ""),
                         .limit = is_known ? 0.05 : hang_seconds(sample)};
    Measurement run = run_driver(tuner, subject, &order);
    is_known &= run.was_cut;
    if (form == 0 && run.differing > 0) {
        order.results = tuner_new_path(tuner, "results", "");
        run = run_driver(tuner, subject, &order);
    }
    baseline->results[index] = order.results ? order.results : sample->output;
    baseline->seconds[index] = is_known ? sample->seconds : run.cost;
    if (run.end != TRIAL_MEASURED && !is_known)
        return run.detail ? run.detail : "its replay does not end";
    return run.error > faithful_error ? "its replay does not give what the program gave" : NULL;
}

static const Baseline *baseline_of(Tuner *tuner, Subject *subject, int form)
{
    Baseline *baseline = &subject->baselines[form];
    if (baseline->is_ready)
        return baseline;
    baseline->problem = NULL;
    for (int i = 0; i < subject->sample_count && !baseline->problem; i++)
        baseline->problem = run_original(tuner, subject, form, i);
    baseline->is_ready = !process_is_interrupted();
    return baseline;
}

Measurement replay_measure(Tuner *tuner, Subject *subject, const Candidate *candidate, int form,
                           double limit)
{
    const Baseline *baseline = baseline_of(tuner, subject, form);
    if (baseline->problem)
        return measurement_failure(TRIAL_CRASHED, baseline->problem);
    ReplaySum sum = {0};
    for (int i = 0; i < subject->sample_count; i++) {
        const Sample *sample = &subject->samples[i];
        double unit = baseline->seconds[i] / sample->weight;
        ReplayOrder order = {.candidate = candidate,
                             .form = form,
                             .sample = sample,
                             .expected = baseline->results[i],
                             .limit = limit > 0 ? 0.1 + (fmax(limit - sum.all.cost, 0) * unit)
                                                : hang_seconds(sample)};
        Measurement one = run_driver(tuner, subject, &order);
        if (one.end != TRIAL_MEASURED) {
            one.cost = sum.all.cost + (one.cost / unit);
            return one;
        }
        replay_add(&sum, sample, &one, baseline->seconds[i]);
    }
    return replay_total(&sum);
}

static bool read_slots(const char *path, Slot *slots, int count)
{
    SampleHeader header;
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool is_read = fread(&header, sizeof header, 1, file) == 1 && header.slot_count == count &&
                   fread(slots, sizeof *slots, (size_t)count, file) == (size_t)count;
    fclose(file);
    return is_read;
}

/* A compiler may keep a copy of a routine for each of several constants. The replay has one copy,
 * so it knows only what all samples share. */
static const Slot *common_slots(Arena *arena, const Subject *subject)
{
    int count = subject->interface.variables.count;
    Slot *slots = ARENA_ARRAY(arena, Slot, count);
    Slot *other = ARENA_ARRAY(arena, Slot, count);
    for (int i = 0; i < subject->sample_count; i++) {
        if (!read_slots(subject->samples[i].input, i == 0 ? slots : other, count))
            return NULL;
        for (int k = 0; i > 0 && k < count; k++)
            if (memcmp(&slots[k], &other[k], sizeof *slots) != 0)
                slots[k].flags &= ~DATA_CONSTANT;
    }
    return slots;
}

static const char *open_replay(Tuner *tuner, Subject *subject)
{
    subject->slots = common_slots(tuner->arena, subject);
    if (!subject->slots)
        return "its saved data cannot be read";
    if (subject->sample_count == 1)
        subject->shortening = shorten_find(&subject->site, &subject->interface, subject->slots,
                                           subject->samples[0].seconds);
    int form = replay_ranking_form(subject);
    const char *problem = replay_write(tuner, subject, &subject->result->nest, &subject->original);
    if (problem)
        return problem;
    problem = replay_build(tuner, subject, &subject->original, form);
    if (problem)
        return arena_printf(tuner->arena, "its replay does not build: %s", problem);
    return baseline_of(tuner, subject, form)->problem;
}

void replay_open(Tuner *tuner, Subject *subject)
{
    subject->result->not_replayed = open_replay(tuner, subject);
    if (subject->result->not_replayed)
        subject->sample_count = 0;
}

static const char *copy_file(Arena *arena, const char *from, const char *folder, const char *name)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, NULL);
    if (!file)
        return arena_printf(arena, "cannot read %s", from);
    return file_write(arena, path_join(arena, folder, name), g_mapped_file_get_contents(file),
                      (gssize)g_mapped_file_get_length(file));
}

static const char *reproducer_script(const Tuner *tuner, const Subject *subject,
                                     const Candidate *candidate, const char *const *sources)
{
    Arena *arena = tuner->arena;
    GString *script = arena_string(arena);
    g_string_append(script,
                    "#!/bin/sh\n# Each line printed for the variant holds: seconds, elements "
                    "compared, elements that differ, largest error.\n");
    for (int i = 0; i < candidate->settings.count; i++)
        g_string_append_printf(
            script, "# --set %s=%s\n", candidate->settings.items[i].name,
            g_strdelimit(arena_strdup(arena, candidate->settings.items[i].value), "\r\n", ' '));
    g_string_append(script, "set -e\ncd \"$(dirname \"$0\")\"\ncc -D_GNU_SOURCE -c driver.c\n");
    for (int i = 0; i < 2; i++) {
        Command command = compiler_of(tuner, subject, &candidate->wishes, FORM_EXACT);
        add_files(arena, &command, &candidate->wishes, sources[i], "driver.o",
                  i ? "variant" : "original");
        g_string_append_printf(script, "%s\n", process_describe(arena, &command));
    }
    g_string_append(script, "for call in call-*.in; do\n"
                            "    ./original -o expected \"$call\" >/dev/null\n"
                            "    ./variant -a -c expected \"$call\"\n"
                            "done\n");
    return script->str;
}

const char *replay_save_reproducer(Tuner *tuner, const Subject *subject, const Candidate *candidate,
                                   int form)
{
    Arena *arena = tuner->arena;
    const char *folder = path_join(arena, tuner->options->output,
                                   arena_printf(arena, "difference-%d", subject->nest + 1));
    const char *extension = extension_of(tuner_file(tuner, subject->site.unit));
    const char *const names[] = {arena_printf(arena, "original%s", extension),
                                 arena_printf(arena, "variant%s", extension)};
    folder_remove(folder);
    const char *problem = tuner_write_runtime(arena, folder);
    for (int i = 0; i < 2 && !problem; i++)
        problem = copy_file(arena, (i ? candidate : &subject->original)->sources[form & FORM_SHORT],
                            folder, names[i]);
    for (int i = 0; i < subject->sample_count && !problem; i++)
        problem = copy_file(arena, subject->samples[i].input, folder,
                            arena_printf(arena, "call-%d.in", i + 1));
    if (!problem)
        problem = file_write(arena, path_join(arena, folder, "run.sh"),
                             reproducer_script(tuner, subject, candidate, names), -1);
    return problem ? problem : folder;
}
