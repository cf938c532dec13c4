/* A folder that shows, without whet, how a variant differs from the original. */
#include "tune/replay/reproducer.h"

#include "base/files.h"
#include "base/ledger.h"
#include "tune/replay/compile.h"

static const char *reproducer_script(const Tuner *tuner, const TuneTarget *target,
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
        Command command = replay_exact_compiler(tuner, target, &candidate->build_options,
                                                sources[i], i ? "variant" : "original");
        g_string_append_printf(script, "%s\n", process_describe(arena, &command));
    }
    g_string_append(script, "for call in call-*.in; do\n"
                            "    ./original -o expected \"$call\" >/dev/null\n"
                            "    ./variant -a -c expected \"$call\"\n"
                            "done\n");
    return script->str;
}

const char *reproducer_save(Tuner *tuner, const TuneTarget *target, const Candidate *candidate,
                            int form)
{
    Arena *arena = tuner->arena;
    const char *folder = path_join(arena, tuner->options->output,
                                   arena_printf(arena, "difference-%d", target->nest + 1));
    const char *extension = replay_extension(tuner_file(tuner, target->site.unit));
    const char *const names[] = {arena_printf(arena, "original%s", extension),
                                 arena_printf(arena, "variant%s", extension)};
    Delivery delivery = {.folder = folder};
    tuner_add_runtime(arena, &delivery);
    delivery_add(arena, &delivery, "run.sh", reproducer_script(tuner, target, candidate, names));
    const char *problem = NULL;
    for (int i = 0; i < 2 && !problem; i++)
        problem =
            delivery_add_copy(arena, &delivery, names[i],
                              (i ? candidate : &target->original)->sources[form & FORM_SHORT]);
    for (int i = 0; i < target->replay.sample_count && !problem; i++)
        problem = delivery_add_copy(arena, &delivery, arena_printf(arena, "call-%d.in", i + 1),
                                    target->replay.samples[i].input);
    if (!ledger_exists(arena, folder) || ledger_obstacle(arena, &delivery))
        delivery.folder = path_unused(arena, folder);
    if (!problem)
        problem = ledger_write(arena, &delivery);
    return problem ? problem : delivery.folder;
}
