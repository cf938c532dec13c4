/* A program for a routine that has none. */
#include "tune/generated_main.h"

#include "lang/language.h"
#include "project/runtime.h"

#include <string.h>

static const char helpers[] =
    "#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "static uint64_t whet_state = 1;\n"
    "static double whet_random(void) {\n"
    "    whet_state = whet_state * 6364136223846793005u + 1442695040888963407u;\n"
    "    return 0.5 + (double)(whet_state >> 11) / 9007199254740992.0;\n"
    "}\n"
    "static void *whet_allocate(size_t size) {\n"
    "    void *memory = malloc(size + 1);\n"
    "    if (!memory) { fputs(\"the kernel's arrays do not fit in memory\\n\", stderr); exit(1); "
    "}\n"
    "    return memory;\n"
    "}\n"
    "static void whet_flush(void) {\n"
    "    static volatile char filler[128 << 20];\n"
    "    for (size_t i = 0; i < sizeof filler; i += 64) filler[i]++;\n"
    "}\n"
    "#define random whet_random()\n";

typedef struct {
    const char *name, *length, *value; /* length is NULL for a scalar */
    const char *type;                  /* of the scalar, or of an element */
} Argument;

typedef struct {
    Arena *arena;
    const char *name, *calls;
    VECTOR(Argument) arguments; /* in the spec's order, in which they are computed */
    const Unit *unit;
    const Routine *routine;
} Kernel;

static const char *group(Arena *arena, const GMatchInfo *match, int number)
{
    char *text = arena_defer(arena, g_match_info_fetch(match, number), g_free);
    return text && *g_strstrip(text) ? text : NULL;
}

static const char *parse_argument(Kernel *kernel, const char *text)
{
    Arena *arena = kernel->arena;
    g_autoptr(GRegex) form = g_regex_new("^\\s*(\\w+)\\s*(?:\\[(.+?)\\])?\\s*=\\s*(\\S.*)$",
                                         G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, text, 0, &match))
        return arena_printf(arena, "'%s' is neither NAME = VALUE nor NAME[LENGTH] = VALUE", text);
    VECTOR_PUSH(
        arena, &kernel->arguments,
        (Argument){group(arena, match, 1), group(arena, match, 2), group(arena, match, 3), NULL});
    return NULL;
}

static const char *parse(Kernel *kernel, const char *spec)
{
    Arena *arena = kernel->arena;
    g_autoptr(GRegex) form =
        g_regex_new("^\\s*(\\w+)\\s*\\((.*)\\)\\s*(?:\\*\\s*([1-9]\\d{0,8}))?\\s*$",
                    G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, spec, 0, &match))
        return "it should look like 'scale(n = 1000, x[n] = random)'";
    kernel->name = group(arena, match, 1);
    kernel->calls = group(arena, match, 3);
    const char *problem = NULL;
    for (const char *rest = group(arena, match, 2); rest && *rest && !problem;) {
        size_t size = 0;
        for (int depth = 0; rest[size] && (depth > 0 || rest[size] != ','); size++)
            depth += (rest[size] == '(') - (rest[size] == ')');
        problem = parse_argument(kernel, arena_strndup(arena, rest, size));
        rest += size + (rest[size] == ',');
    }
    return problem;
}

static const char *c_type(Arena *arena, const Type *type)
{
    if (type->kind == TYPE_INTEGER)
        return arena_printf(arena, "%sint%d_t", type->is_unsigned ? "u" : "", 8 * type->size);
    if (type->kind != TYPE_REAL || type->size > (int)sizeof(double))
        return NULL;
    return type->size == sizeof(float) ? "float" : "double";
}

static Argument *argument_for(const Kernel *kernel, const Symbol *parameter)
{
    for (int i = 0; i < kernel->arguments.count; i++) {
        const char *name = kernel->arguments.items[i].name;
        if ((kernel->unit->rules.ignores_case ? g_ascii_strcasecmp(name, parameter->name)
                                              : strcmp(name, parameter->name)) == 0)
            return &kernel->arguments.items[i];
    }
    return NULL;
}

static const Type *element_of(const Type *type)
{
    if (type->kind == TYPE_POINTER && type->element && type->element->kind == TYPE_ARRAY)
        return type->element->element;
    return type->element ? type->element : type;
}

static const char *match_parameter(const Kernel *kernel, const Symbol *parameter)
{
    Arena *arena = kernel->arena;
    const char *name = parameter->name;
    Argument *argument = argument_for(kernel, parameter);
    if (!argument)
        return arena_printf(arena, "it gives no value for '%s'", name);
    bool is_array = parameter->type->element != NULL;
    if (is_array != (argument->length != NULL))
        return arena_printf(arena, "'%s' %s", name,
                            is_array ? "needs a length" : "is not an array");
    argument->type = c_type(arena, element_of(parameter->type));
    if (!argument->type)
        return arena_printf(arena, "'%s' is not an integer, a real or a plain array of them", name);
    return NULL;
}

/* A name that is no parameter is a size for the others to use. */
static const char *match(Kernel *kernel, const UnitList *units)
{
    for (int i = 0; i < units->count && !kernel->routine; i++) {
        kernel->unit = units->items[i];
        kernel->routine = unit_routine(kernel->unit, kernel->name);
    }
    if (!kernel->routine)
        return arena_printf(kernel->arena, "no file defines '%s'", kernel->name);
    const char *problem = NULL;
    for (int i = 0; i < kernel->routine->parameters.count && !problem; i++)
        problem = match_parameter(kernel, kernel->routine->parameters.items[i]);
    for (int i = 0; i < kernel->arguments.count && !problem; i++) {
        Argument *argument = &kernel->arguments.items[i];
        if (!argument->type && argument->length)
            problem = arena_printf(kernel->arena, "'%s' is not a parameter of '%s'", argument->name,
                                   kernel->name);
        if (!argument->type)
            argument->type = "long";
    }
    return problem;
}

static bool is_cpp(const Kernel *kernel)
{
    return kernel->unit->language == language_of_path("kernel.cpp");
}

static void write_prototype(const Kernel *kernel, const char *result, GString *out)
{
    const Routine *routine = kernel->routine;
    const Source *source = routine->span.source;
    bool has_c_name =
        is_cpp(kernel) && g_strrstr_len(source->text, routine->body->span.begin, "extern \"C\"");
    g_string_append_printf(out, "%s%s %s(", has_c_name ? "extern \"C\" " : "", result,
                           kernel->name);
    for (int i = 0; i < routine->parameters.count; i++) {
        const Symbol *parameter = routine->parameters.items[i];
        const Argument *argument = argument_for(kernel, parameter);
        bool is_address = argument->length || kernel->unit->rules.arguments_by_reference;
        g_string_append_printf(out, "%s%s%s %s", i ? ", " : "",
                               element_of(parameter->type)->is_const ? "const " : "",
                               argument->type, is_address ? "*" : "");
    }
    g_string_append_c(out, ')');
    g_autofree char *lower = g_ascii_strdown(kernel->name, -1);
    if (kernel->unit->rules.ignores_case)
        g_string_append_printf(out, " __asm__(\"%s_\")", lower);
    g_string_append(out, ";\n");
}

static void write_start(const Argument *argument, GString *out)
{
    const char *name = argument->name;
    const char *type = argument->type;
    if (!argument->length) {
        g_string_append_printf(out, "%s %s = (%s)(%s);\n", type, name, type, argument->value);
        return;
    }
    g_string_append_printf(out, "long whet_length_%s = %s;\n", name, argument->length);
    g_string_append_printf(out, "size_t whet_size_%s = sizeof(%s) * (size_t)whet_length_%s;\n",
                           name, type, name);
    for (int copy = 0; copy < 2; copy++)
        g_string_append_printf(out, "%s *%s%s = (%s *)whet_allocate(whet_size_%s);\n", type,
                               copy ? "whet_first_" : "", name, type, name);
    g_string_append_printf(
        out, "for (long i = 0; i < whet_length_%s; i++) whet_first_%s[i] = (%s)(%s);\n", name, name,
        type, argument->value);
}

static void write_calls(const Kernel *kernel, bool has_result, bool flushes_caches, GString *out)
{
    g_string_append_printf(out, "for (long whet_call = 0; whet_call < %s; whet_call++) {\n",
                           kernel->calls ? kernel->calls : "10");
    for (int i = 0; i < kernel->arguments.count; i++) {
        const char *name = kernel->arguments.items[i].name;
        if (kernel->arguments.items[i].length)
            g_string_append_printf(out, "memcpy(%s, whet_first_%s, whet_size_%s);\n", name, name,
                                   name);
    }
    g_string_append_printf(out, "%s%s%s(", flushes_caches ? "whet_flush();\n" : "",
                           has_result ? "whet_sum = " : "", kernel->name);
    for (int i = 0; i < kernel->routine->parameters.count; i++) {
        const Argument *argument = argument_for(kernel, kernel->routine->parameters.items[i]);
        bool takes_address = !argument->length && kernel->unit->rules.arguments_by_reference;
        g_string_append_printf(out, "%s%s%s", i ? ", " : "", takes_address ? "&" : "",
                               argument->name);
    }
    g_string_append(out, ");\n}\n");
}

static const char *write_program(const Kernel *kernel, bool flushes_caches)
{
    GString *out = arena_string(kernel->arena);
    const char *result = c_type(kernel->arena, kernel->routine->symbol->type);
    g_string_append(out, helpers);
    write_prototype(kernel, result ? result : "void", out);
    g_string_append(out, "int main(void) {\ndouble whet_sum = 0;\n");
    for (int i = 0; i < kernel->arguments.count; i++)
        write_start(&kernel->arguments.items[i], out);
    write_calls(kernel, result != NULL, flushes_caches, out);
    if (result)
        g_string_append(out, "printf(\"result %.17g\\n\", whet_sum);\n");
    for (int i = 0; i < kernel->arguments.count; i++) {
        const char *name = kernel->arguments.items[i].name;
        if (kernel->arguments.items[i].length)
            g_string_append_printf(out,
                                   "whet_sum = 0;\nfor (long i = 0; i < whet_length_%s; i++) "
                                   "whet_sum += (double)%s[i] * (double)(1 + i %% 61);\n"
                                   "printf(\"%s %%.17g\\n\", whet_sum);\n",
                                   name, name, name);
    }
    g_string_append(out, "return 0;\n}\n");
    return out->str;
}

const char *timer_build(Arena *arena, const UnitList *units, const char *spec, bool flushes_caches,
                        const char *folder, const char **object)
{
    Kernel kernel = {.arena = arena};
    const char *problem = parse(&kernel, spec);
    if (!problem)
        problem = match(&kernel, units);
    if (problem)
        return problem;
    const EmbeddedFile source = {is_cpp(&kernel) ? "timer.cpp" : "timer.c",
                                 write_program(&kernel, flushes_caches)};
    StringList built = {0};
    problem = runtime_build(arena, &(Runtime){&source, 1, RUNTIME_OBJECT, {"-w"}}, folder, &built);
    *object = problem ? NULL : built.items[0];
    return problem;
}
