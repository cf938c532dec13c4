/* Checking a pass's arguments. */
#include "driver/arguments.h"

#include "base/suggest.h"

#include <limits.h>
#include <string.h>

enum { FILTER_ROUTINE, FILTER_LINE, FILTER_LABEL, FILTER_AROUND, FILTER_LOOP, FILTERS };

const PassParameter pass_filter_parameters[FILTERS + 1] = {
    {"routine", ARGUMENT_TEXT, .help = "only in this routine"},
    {"line", ARGUMENT_INTEGER, NULL, 1, INT_MAX, .help = "only the loop that starts on this line"},
    {"label", ARGUMENT_TEXT, .help = "only the loop with this label or construct name"},
    {"around", ARGUMENT_INTEGER, NULL, 1, INT_MAX,
     .help = "only loops that hold a statement from this line"},
    {"loop", ARGUMENT_TEXT, .help = "only loops whose counter has this name"},
};

bool pass_parse_switch(const char *text, bool *is_on)
{
    *is_on = g_strv_contains((const char *const[]){"on", "true", "yes", "1", NULL}, text);
    return *is_on || g_strv_contains((const char *const[]){"off", "false", "no", "0", NULL}, text);
}

const char *pass_parameter_range(Arena *arena, const PassParameter *parameter)
{
    long long least = parameter->least, most = parameter->most;
    switch (parameter->kind) {
    case ARGUMENT_INTEGER:
        return most >= INT_MAX
                   ? arena_printf(arena, "a whole number from %lld up", least)
                   : arena_printf(arena, "a whole number from %lld to %lld", least, most);
    case ARGUMENT_INTEGERS:
        return arena_printf(arena, "up to %d whole numbers from %lld to %lld, joined by ':'",
                            PASS_MAX_INTEGERS, least, most);
    case ARGUMENT_SWITCH:
        return "on or off";
    case ARGUMENT_CHOICE: {
        g_auto(GStrv) choices = g_strsplit(parameter->choices, "|", -1);
        g_autofree char *list = g_strjoinv(", ", choices);
        return arena_printf(arena, "one of %s", list);
    }
    case ARGUMENT_TEXT:
        return "text";
    }
    UNREACHABLE();
}

static bool parse_integers(const PassParameter *parameter, int most, PassValue *value)
{
    g_auto(GStrv) parts = g_strsplit(value->text, ":", -1);
    for (value->count = 0; parts[value->count]; value->count++) {
        gint64 number = 0;
        if (value->count == most ||
            !g_ascii_string_to_signed(parts[value->count], 10, parameter->least, parameter->most,
                                      &number, NULL))
            return false;
        value->integers[value->count] = number;
    }
    return value->count > 0;
}

static bool parse_choice(const PassParameter *parameter, PassValue *value)
{
    g_auto(GStrv) choices = g_strsplit(parameter->choices, "|", -1);
    for (int i = 0; choices[i]; i++) {
        value->integers[0] = i;
        if (strcmp(choices[i], value->text) == 0)
            return true;
    }
    return false;
}

static bool parse_value(const PassParameter *parameter, const char *text, PassValue *value)
{
    *value = (PassValue){.is_set = true, .count = 1, .text = text};
    switch (parameter->kind) {
    case ARGUMENT_INTEGER:
        return parse_integers(parameter, 1, value);
    case ARGUMENT_INTEGERS:
        return parse_integers(parameter, PASS_MAX_INTEGERS, value);
    case ARGUMENT_SWITCH: {
        bool is_on = false;
        bool is_valid = pass_parse_switch(text, &is_on);
        value->integers[0] = is_on;
        return is_valid;
    }
    case ARGUMENT_CHOICE:
        return parse_choice(parameter, value);
    case ARGUMENT_TEXT:
        return *text != '\0';
    }
    UNREACHABLE();
}

static const char *set_value(Arena *arena, const Pass *pass, const PassParameter *parameter,
                             const char *text, PassValue *value)
{
    if (parse_value(parameter, arena_strdup(arena, text), value))
        return NULL;
    return arena_printf(arena, "'%s' of %s takes %s, not '%s'", parameter->name, pass->name,
                        pass_parameter_range(arena, parameter), text);
}

PassCall pass_call_new(Arena *arena, const Pass *pass)
{
    PassCall call = {.pass = pass};
    for (int i = 0; i < pass_parameter_count(pass); i++) {
        const PassParameter *parameter = &pass->parameters[i];
        const char *problem =
            parameter->fallback
                ? set_value(arena, pass, parameter, parameter->fallback, &call.args.values[i])
                : NULL;
        ASSERT(!problem);
    }
    return call;
}

static const char *set_filter(Arena *arena, PassCall *call, int index, const char *text)
{
    PassValue value;
    const char *problem =
        set_value(arena, call->pass, &pass_filter_parameters[index], text, &value);
    if (index == FILTER_ROUTINE)
        call->filter.routine = value.text;
    else if (index == FILTER_LINE)
        call->filter.line = (int)value.integers[0];
    else if (index == FILTER_LABEL)
        call->filter.label = value.text;
    else if (index == FILTER_AROUND)
        call->filter.around = (int)value.integers[0];
    else
        call->filter.loop = value.text;
    return problem;
}

const char *pass_call_set(Arena *arena, PassCall *call, const char *name, const char *text)
{
    const Pass *pass = call->pass;
    StringList names = {0};
    for (int i = 0; i < pass_parameter_count(pass); i++) {
        if (strcmp(pass->parameters[i].name, name) == 0)
            return set_value(arena, pass, &pass->parameters[i], text, &call->args.values[i]);
        VECTOR_PUSH(arena, &names, pass->parameters[i].name);
    }
    for (int i = 0; i < FILTERS; i++) {
        if (strcmp(pass_filter_parameters[i].name, name) == 0)
            return set_filter(arena, call, i, text);
        VECTOR_PUSH(arena, &names, pass_filter_parameters[i].name);
    }
    return arena_printf(arena, "%s has no argument '%s'%s", pass->name, name,
                        suggest_or_list(arena, name, &names));
}

static void describe_argument(GString *out, const char *name, const char *text)
{
    const char *quote = !strpbrk(text, " \t,()=#") ? "" : strchr(text, '"') ? "'" : "\"";
    g_string_append_printf(out, "%s%s=%s%s%s", strchr(out->str, '(') ? ", " : "(", name, quote,
                           text, quote);
}

const char *pass_call_describe(Arena *arena, const PassCall *call, int shift)
{
    GString *out = g_string_append(arena_string(arena), call->pass->name);
    for (int i = 0; i < pass_parameter_count(call->pass); i++) {
        const PassParameter *parameter = &call->pass->parameters[i];
        const PassValue *value = &call->args.values[i];
        if (value->is_set && g_strcmp0(value->text, parameter->fallback) != 0)
            describe_argument(out, parameter->name, value->text);
    }
    const PassFilter *filter = &call->filter;
    if (filter->line && filter->line + shift > 0)
        describe_argument(out, "line", arena_printf(arena, "%d", filter->line + shift));
    if (filter->around && filter->around + shift > 0)
        describe_argument(out, "around", arena_printf(arena, "%d", filter->around + shift));
    if (filter->label)
        describe_argument(out, "label", filter->label);
    if (filter->loop)
        describe_argument(out, "loop", filter->loop);
    return g_string_append(out, strchr(out->str, '(') ? ")" : "")->str;
}
