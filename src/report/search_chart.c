/* One nest's search on a page. */
#include "report/search_chart.h"

#include "report/page.h"
#include "report/words.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 720, HEIGHT = 200, LEFT = 44, RIGHT = 16, TOP = 10, BOTTOM = 22, TICKS = 4 };

typedef struct {
    double seconds, speedup; /* at the right and the top edge */
} Scale;

static double x_of(Scale scale, double seconds)
{
    return LEFT + (seconds / scale.seconds * (WIDTH - LEFT - RIGHT));
}

static double y_of(Scale scale, double speedup)
{
    return HEIGHT - BOTTOM - (speedup / scale.speedup * (HEIGHT - TOP - BOTTOM));
}

static double speedup_of(const Trial *trial)
{
    return trial->end == TRIAL_MEASURED && isfinite(trial->speedup) ? trial->speedup : 0;
}

/* An end for an axis that makes its ticks round numbers. */
static double round_up(double value)
{
    double unit = pow(10, floor(log10(value / TICKS))) / 2;
    return TICKS * unit * ceil(value / TICKS / unit);
}

static const char *settings_text(Arena *arena, const Settings *settings)
{
    GString *text = arena_string(arena);
    for (int i = 0; i < settings->count; i++) {
        const char *name = settings->items[i].name, *dot = strchr(name, '.');
        g_string_append_printf(text, "%s%s=%s", i ? " " : "", dot ? dot + 1 : name,
                               settings->items[i].value);
    }
    return settings->count > 0 ? text->str : "defaults";
}

static void add_axes(Scale scale, GString *page)
{
    for (int i = 0; i <= TICKS; i++) {
        double speedup = scale.speedup * i / TICKS, seconds = scale.seconds * i / TICKS;
        page_printf(page,
                    "<path class=\"axis\" d=\"M%d %.1fH%d\"/>"
                    "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%gx</text>"
                    "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g s</text>\n",
                    LEFT, y_of(scale, speedup), WIDTH - RIGHT, LEFT - 6, y_of(scale, speedup) + 4,
                    speedup, x_of(scale, seconds), HEIGHT - 4, seconds);
    }
}

static void add_progress(Arena *arena, const NestResult *nest, GString *page)
{
    Scale scale = {1, 1};
    for (int i = 0; i < nest->trials.count; i++)
        scale = (Scale){fmax(scale.seconds, nest->trials.items[i].at),
                        fmax(scale.speedup, speedup_of(&nest->trials.items[i]))};
    scale = (Scale){round_up(scale.seconds), round_up(scale.speedup)};
    page_printf(page,
                "<svg width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" role=\"img\" "
                "aria-label=\"Speedup of each trial, and the best so far\">\n",
                WIDTH, HEIGHT, WIDTH, HEIGHT);
    add_axes(scale, page);
    double best = 1;
    page_printf(page, "<path class=\"best\" d=\"M%d %.1f", LEFT, y_of(scale, best));
    for (int i = 0; i < nest->trials.count; i++) {
        best = fmax(best, speedup_of(&nest->trials.items[i]));
        page_printf(page, "H%.1fV%.1f", x_of(scale, nest->trials.items[i].at), y_of(scale, best));
    }
    page_printf(page, "\"/>\n");
    for (int i = 0; i < nest->trials.count; i++) {
        const Trial *trial = &nest->trials.items[i];
        page_printf(page,
                    "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"3\"><title>%s: %s</title>"
                    "</circle>\n",
                    trial->end == TRIAL_MEASURED ? "mark" : "failed", x_of(scale, trial->at),
                    y_of(scale, speedup_of(trial)), words_trial_end(trial->end),
                    settings_text(arena, &trial->settings));
    }
    page_printf(page, "</svg>\n");
}

typedef struct {
    const char *value;
    double best;
} Effect;

typedef VECTOR(Effect) Effects;

/* The best speedup with each value of one parameter. */
static Effects find_effects(Arena *arena, const NestResult *nest, const char *name)
{
    Effects effects = {0};
    for (int i = 0; i < nest->trials.count; i++) {
        const Trial *trial = &nest->trials.items[i];
        for (int j = 0; j < trial->settings.count && speedup_of(trial) > 0; j++) {
            const Setting *setting = &trial->settings.items[j];
            if (strcmp(setting->name, name) != 0)
                continue;
            int k = 0;
            while (k < effects.count && strcmp(effects.items[k].value, setting->value) != 0)
                k++;
            if (k == effects.count)
                VECTOR_PUSH(arena, &effects, (Effect){setting->value, 0});
            effects.items[k].best = fmax(effects.items[k].best, speedup_of(trial));
        }
    }
    return effects;
}

static void add_effects(Arena *arena, const NestResult *nest, GString *page)
{
    if (nest->best.count == 0)
        return;
    page_printf(page, "<table>\n<tr><th>Parameter</th><th>Chosen</th>"
                      "<th>Best speedup with each value</th></tr>\n");
    for (int i = 0; i < nest->best.count; i++) {
        const Setting *setting = &nest->best.items[i];
        Effects effects = find_effects(arena, nest, setting->name);
        page_printf(page, "<tr><td>%s</td><td>%s</td><td>", setting->name, setting->value);
        for (int j = 0; j < effects.count; j++)
            page_printf(page, "%s <span class=\"faint\">%.2fx</span> &emsp;",
                        effects.items[j].value, effects.items[j].best);
        page_printf(page, "</td></tr>\n");
    }
    page_printf(page, "</table>\n");
}

static void add_trials(Arena *arena, const NestResult *nest, GString *page)
{
    page_printf(page, "<details><summary>%d trial%s</summary>\n<table>\n", nest->trials.count,
                nest->trials.count == 1 ? "" : "s");
    for (int i = 0; i < nest->trials.count; i++) {
        const Trial *trial = &nest->trials.items[i];
        if (trial->end == TRIAL_MEASURED)
            page_printf(page, "<tr><td class=\"number\">%.2fx</td>", trial->speedup);
        else
            page_printf(page, "<tr><td class=\"number bad\">%s</td>", words_trial_end(trial->end));
        page_printf(page, "<td><code>%s</code></td><td class=\"faint\">%s</td></tr>\n",
                    settings_text(arena, &trial->settings), trial->detail ? trial->detail : "");
    }
    page_printf(page, "</table>\n</details>\n");
}

void search_chart_add(Arena *arena, const NestResult *nest, GString *page)
{
    if (nest->not_replayed)
        page_printf(page, "<p class=\"faint\">Tuned by whole runs: %s</p>\n", nest->not_replayed);
    else if (!nest->is_kept)
        page_printf(page, "<p class=\"faint\">Trials time the nest alone. No gain below was "
                          "confirmed in the program.</p>\n");
    add_progress(arena, nest, page);
    add_effects(arena, nest, page);
    add_trials(arena, nest, page);
}
