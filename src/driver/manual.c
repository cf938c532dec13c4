/* The pass reference. */
#include "driver/manual.h"

#include "driver/arguments.h"

#include <string.h>

const char *manual_reach(Reach reach)
{
    switch (reach) {
    case REACH_OUTERMOST:
        return "each outermost loop and, where that is refused, the loops inside it";
    case REACH_INNERMOST:
        return "each innermost loop";
    case REACH_EVERY_LOOP:
        return "every loop, inner ones first";
    case REACH_RUN:
        return "each run of adjacent loops";
    case REACH_NEST:
        return "a recipe's nest as a whole, or else each outermost loop";
    case REACH_STATEMENT:
        return "every statement, inner ones first";
    case REACH_ROUTINE:
        return "a routine or a recipe's nest as a whole";
    case REACH_DIRECTIVE:
        return "each outermost loop under a directive";
    }
    UNREACHABLE();
}

static void add_sketch(GString *out, const char *sketch)
{
    g_autofree char *text = g_strchomp(g_strdup(sketch));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "%s%s\n", **line ? "    " : "", *line);
}

/* Indented, which is a code block in Markdown too. */
static void add_sketches(GString *out, const Pass *pass)
{
    if (!pass->before || !pass->after)
        return;
    g_string_append(out, "\nBefore:\n\n");
    add_sketch(out, pass->before);
    g_string_append(out, "\nAfter:\n\n");
    add_sketch(out, pass->after);
}

void manual_entry(Arena *arena, const Pass *pass, GString *out)
{
    g_string_append_printf(out, "%s: %s\nWorks on %s.\n", pass->name, pass->summary,
                           manual_reach(pass->reach));
    for (int i = 0; i < pass_parameter_count(pass); i++) {
        const PassParameter *parameter = &pass->parameters[i];
        g_string_append_printf(out, "%s  %-12s %s\n  %-12s %s", i ? "" : "\nArguments:\n",
                               parameter->name, parameter->help ? parameter->help : "", "",
                               pass_parameter_range(arena, parameter));
        if (parameter->fallback)
            g_string_append_printf(out, "; default %s", parameter->fallback);
        g_string_append_c(out, '\n');
    }
    add_sketches(out, pass);
}

/* Keeps table bars, subscripts' brackets and operators from being read as markup. */
static const char *escaped(Arena *arena, const char *text)
{
    GString *out = arena_string(arena);
    for (; text && *text; text++)
        g_string_append_printf(out, "%s%c", strchr("|*<\\", *text) ? "\\" : "", *text);
    return out->str;
}

static void add_section(Arena *arena, const Pass *pass, GString *out)
{
    const char *summary = escaped(arena, pass->summary);
    g_string_append_printf(out, "\n## %s\n\n%c%s. Works on %s.\n", pass->name,
                           g_ascii_toupper(summary[0]), summary + 1, manual_reach(pass->reach));
    if (pass_parameter_count(pass) > 0)
        g_string_append(out, "\n| argument | means | takes | default |\n|---|---|---|---|\n");
    for (int i = 0; i < pass_parameter_count(pass); i++) {
        const PassParameter *parameter = &pass->parameters[i];
        g_string_append_printf(
            out, "| `%s` | %s | %s | %s |\n", parameter->name, escaped(arena, parameter->help),
            pass_parameter_range(arena, parameter), escaped(arena, parameter->fallback));
    }
    add_sketches(out, pass);
}

void manual_page(Arena *arena, const PassList *passes, GString *out)
{
    g_string_append(out, "# Passes\n\n"
                         "`whet passes --markdown` writes this page from the pass table. "
                         "[Applying passes](apply.md) says how to\ncall them and aim them.\n\n"
                         "| pass | does |\n|---|---|\n");
    for (int i = 0; i < passes->count; i++)
        g_string_append_printf(out, "| [%s](#%s) | %s |\n", passes->items[i]->name,
                               passes->items[i]->name, escaped(arena, passes->items[i]->summary));
    for (int i = 0; i < passes->count; i++)
        add_section(arena, passes->items[i], out);
}
