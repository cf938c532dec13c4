/* Setting up runtime/matlab/whet_meter.m, and reading what it wrote. */
#include "profile/meter/meter.h"

#include "base/embedded.h"
#include "base/files.h"

#include <unistd.h>

static const EmbeddedFile runtime[] = {
#include "meter_runtime.inc"
};

static void add_to_path(Arena *arena, const char *variable, const char *folder,
                        StringList *environment)
{
    const char *others = g_getenv(variable);
    VECTOR_PUSH(arena, environment,
                arena_printf(arena, "%s=%s%s%s", variable, folder, others ? ":" : "",
                             others ? others : ""));
}

const char *meter_open(Arena *arena, const char *folder, StringList *environment)
{
    add_to_path(arena, "OCTAVE_PATH", folder, environment);
    add_to_path(arena, "MATLABPATH", folder, environment);
    VECTOR_PUSH(arena, environment, arena_printf(arena, "WHET_METER=%s/readings", folder));
    VECTOR_PUSH(arena, environment, "MALLOC_MMAP_THRESHOLD_=32768");
    return file_write(arena, path_join(arena, folder, runtime->name), runtime->text, -1);
}

Reading *meter_read(Arena *arena, const char *folder, int count)
{
    Reading *readings = ARENA_ARRAY(arena, Reading, count);
    const char *text = file_read(arena, path_join(arena, folder, "readings"), NULL);
    g_auto(GStrv) words = g_strsplit_set(text ? text : "", " \n", -1);
    for (char **word = words; word[0] && word[1] && word[2]; word += 3) {
        int64_t number = g_ascii_strtoll(word[1], NULL, 10);
        double amount = g_ascii_strtod(word[2], NULL);
        if (number < 0 || number >= count)
            continue;
        readings[number].is_taken = true;
        if (g_str_equal(word[0], "stop"))
            readings[number].measured = amount * (double)sysconf(_SC_PAGESIZE);
        else
            readings[number].expected += amount;
    }
    return readings;
}
