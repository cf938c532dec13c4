/* Writing and building a nest as a program of its own. */
#include "tune/replay/compile.h"

#include "base/background.h"
#include "base/files.h"
#include "tune/replay/outline.h"

#include <string.h>

enum { COMPILE_SECONDS = 30, VARIANT_MAX_BYTES = 200 * 1000 };

/* A header is compiled as the file that includes it. */
const char *replay_extension(const ProjectFile *file)
{
    const char *dot = strrchr(file->options.includer ? file->options.includer : file->path, '.');
    return dot ? dot : "";
}

static const char *write_form(Tuner *tuner, const TuneTarget *target, const RecipeNest *nest,
                              Candidate *candidate, int form)
{
    Arena *arena = nest->unit->arena;
    Unit *unit = unit_fork(arena, nest->unit);
    const ReadOptions *options = &tuner_file(tuner, unit)->options;
    Outline outline = {.original = &target->site,
                       .interface = &target->replay.interface,
                       .slots = target->replay.slots,
                       .variant = unit_find_handle(unit, nest->handle)};
    if (options->includer)
        outline.includer =
            file_read(arena, path_absolute(arena, options->directory, options->includer), NULL);
    if (!outline.variant.stmt)
        return "the recipe has merged the nest with code around it";
    if (form & FORM_SHORT)
        outline.variant = shorten_apply(&outline.variant, &target->replay.shortening);
    const char *text = (unit->rules.has_pointers ? outline_c : outline_fortran)(arena, &outline);
    if (!text)
        return "it cannot be taken out of its routine";
    if (strlen(text) > (size_t)unit->source->size + VARIANT_MAX_BYTES)
        return arena_printf(tuner->arena, "its text is over the limit of %d bytes",
                            VARIANT_MAX_BYTES);
    candidate->sources[form] =
        tuner_new_path(tuner, "nest", replay_extension(tuner_file(tuner, unit)));
    return file_write(tuner->arena, candidate->sources[form], text, -1);
}

const char *replay_write(Tuner *tuner, const TuneTarget *target, const RecipeNest *nest,
                         Candidate *candidate)
{
    const char *problem = write_form(tuner, target, nest, candidate, 0);
    if (!problem && target->replay.shortening.steps)
        problem = write_form(tuner, target, nest, candidate, FORM_SHORT);
    return problem;
}

/* The compiler and its flags, without files. */
static Command compiler_of(const Tuner *tuner, const TuneTarget *target,
                           const RecipeBuild *build_options, int form)
{
    Arena *arena = tuner->arena;
    const Unit *unit = target->site.unit;
    const ProjectFile *file = tuner_file(tuner, unit);
    const ReadOptions *options = &file->options;
    const char *compiler = build_options->compiler ? build_options->compiler : options->compiler;
    Command command = process_command(arena, compiler ? compiler : unit->language->compiler, NULL);
    command.directory = options->directory;
    sandbox_guard(arena, project_sandbox(tuner->project), &command);
    command.timeout = COMPILE_SECONDS;
    const char *const for_c[] = {"-iquote", path_folder(arena, file->full_path),
                                 "-fno-access-control"};
    for (size_t i = 0; unit->rules.has_pointers && i < G_N_ELEMENTS(for_c); i++)
        VECTOR_PUSH(arena, &command.arguments, for_c[i]);
    for (int i = 0; i < options->flags.count; i++)
        VECTOR_PUSH(arena, &command.arguments, options->flags.items[i]);
    for (int i = 0; i < build_options->flags.count; i++)
        VECTOR_PUSH(arena, &command.arguments, build_options->flags.items[i]);
    if (form & FORM_EXACT)
        tuner_add_exact_flags(arena, tuner, build_options, &command.arguments);
    return command;
}

/* The rest of the nest's file may name things that live in other files, but none of it runs. The
 * loader refuses a position-independent program with a call that the linker left unresolved. */
static void add_files(Arena *arena, Command *command, const RecipeBuild *build_options,
                      const char *source, const char *driver, const char *program)
{
    const char *const words[] = {"-w",      source, "-x",    "none",
                                 driver,    "-o",   program, "-Wl,--unresolved-symbols=ignore-all",
                                 "-no-pie", "-lm",  "-lrt"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        VECTOR_PUSH(arena, &command->arguments, words[i]);
    for (int i = 0; i < build_options->libraries.count; i++)
        VECTOR_PUSH(arena, &command->arguments, build_options->libraries.items[i]);
}

/* The last step proves that the compiler takes the result. */
void replay_precompile(Tuner *tuner, TuneTarget *target)
{
    if (target->replay.prefix)
        return;
    Arena *arena = tuner->arena;
    const char *source = target->original.sources[0];
    const char *text = file_read(arena, source, NULL);
    const char *end = text ? strstr(text, OUTLINE_PREFIX_END) : NULL;
    const char *header = tuner_new_path(tuner, "prefix", ".h");
    target->replay.prefix = "";
    if (!end || file_write(arena, header, text, end - text + (gssize)strlen(OUTLINE_PREFIX_END)))
        return;
    const char *const steps[][6] = {
        {"-w", "-xc++-header", header, "-o", arena_printf(arena, "%s.gch", header)},
        {"-w", "-fsyntax-only", "-include", header, source}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        Command command = compiler_of(tuner, target, &target->original.build_options, 0);
        for (const char *const *word = steps[i]; *word; word++)
            VECTOR_PUSH(arena, &command.arguments, *word);
        ProcessResult result = process_run(arena, &command);
        if (!process_succeeded(&result))
            return;
    }
    target->replay.prefix = header;
}

/* A header that is compiled ahead holds only under the flags that it was compiled with. */
static bool can_use_prefix(const TuneTarget *target, const Candidate *candidate, int form)
{
    return target->replay.prefix && *target->replay.prefix && !(form & FORM_EXACT) &&
           candidate->build_options.flags.count == target->original.build_options.flags.count &&
           g_strcmp0(candidate->build_options.compiler, target->original.build_options.compiler) ==
               0;
}

Command replay_compiler(Tuner *tuner, const TuneTarget *target, Candidate *candidate, int form)
{
    Command command = compiler_of(tuner, target, &candidate->build_options, form);
    if (can_use_prefix(target, candidate, form)) {
        VECTOR_PUSH(tuner->arena, &command.arguments, "-include");
        VECTOR_PUSH(tuner->arena, &command.arguments, target->replay.prefix);
    }
    candidate->programs[form] = tuner_new_path(tuner, "replay", "");
    add_files(tuner->arena, &command, &candidate->build_options,
              candidate->sources[form & FORM_SHORT], tuner->driver_object,
              candidate->programs[form]);
    return command;
}

Command replay_exact_compiler(const Tuner *tuner, const TuneTarget *target,
                              const RecipeBuild *build_options, const char *source,
                              const char *program)
{
    Command command = compiler_of(tuner, target, build_options, FORM_EXACT);
    add_files(tuner->arena, &command, build_options, source, "driver.o", program);
    return command;
}

static Background *start_build(Tuner *tuner, const TuneTarget *target, Candidate *candidate,
                               int form)
{
    if (candidate->programs[form])
        return NULL;
    Command command = replay_compiler(tuner, target, candidate, form);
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

const char *replay_build(Tuner *tuner, TuneTarget *target, Candidate *candidate, int form)
{
    Background *original = start_build(tuner, target, &target->original, form);
    const char *problem =
        finish_build(start_build(tuner, target, candidate, form), candidate, form);
    const char *other = finish_build(original, &target->original, form);
    return other ? other : problem;
}
