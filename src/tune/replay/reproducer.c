/* A folder that shows, without whet, how a variant differs from the original. */
#include "tune/replay/reproducer.h"

#include "base/files.h"
#include "tune/replay/compile.h"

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
        Command command = replay_exact_compiler(tuner, subject, &candidate->wishes, sources[i],
                                                i ? "variant" : "original");
        g_string_append_printf(script, "%s\n", process_describe(arena, &command));
    }
    g_string_append(script, "for call in call-*.in; do\n"
                            "    ./original -o expected \"$call\" >/dev/null\n"
                            "    ./variant -a -c expected \"$call\"\n"
                            "done\n");
    return script->str;
}

const char *reproducer_save(Tuner *tuner, const Subject *subject, const Candidate *candidate,
                            int form)
{
    Arena *arena = tuner->arena;
    const char *folder = path_join(arena, tuner->options->output,
                                   arena_printf(arena, "difference-%d", subject->nest + 1));
    const char *extension = replay_extension(tuner_file(tuner, subject->site.unit));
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
