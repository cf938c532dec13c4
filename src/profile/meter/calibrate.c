/* Deduces an engine's model from probe expressions.
 *
 * f(A) + f(B) fills one array and is one region of computing if f combines with +, and three if
 * not. An f that fills none by itself is no instruction at all. A slice is copied if taking it
 * fills an array or shows a region of copying. */
#include "profile/meter/meter.h"

#include "base/files.h"
#include "project/interpreted.h"

#include <string.h>

enum { PROBE_SECONDS = 300, SIDE = 1000 };

typedef struct {
    const char *name;
    const char *form; /* of X and Y */
} Instruction;

static const Instruction instructions[] = {
    {"plus", "X + Y"},      {"minus", "X - Y"},   {"times", "X .* Y"},      {"rdivide", "X ./ Y"},
    {"ldivide", "X .\\ Y"}, {"power", "X .^ Y"},  {"uplus", "+X"},          {"uminus", "-X"},
    {"transpose", "X.'"},   {"ctranspose", "X'"}, {"atan2", "atan2(X, Y)"}, {"mod", "mod(X, Y)"},
    {"rem", "rem(X, Y)"},   {"max", "max(X, Y)"}, {"min", "min(X, Y)"},
};

static const char *const functions[] = {
    "abs",    "acos", "asin",  "asinh", "atan",  "atanh", "ceil", "cos",  "cosh",  "cumprod",
    "cumsum", "exp",  "expm1", "fix",   "floor", "gamma", "imag", "log",  "log10", "log1p",
    "log2",   "pow2", "real",  "round", "sign",  "sin",   "sinh", "sqrt", "tan",   "tanh"};

enum { OPERATORS = G_N_ELEMENTS(instructions), INSTRUCTIONS = OPERATORS + G_N_ELEMENTS(functions) };

static const char *const slices[SLICE_KINDS] = {
    [SLICE_CONTIGUOUS] = "A(2:end)",          [SLICE_STRIDED] = "A(1:2:end)",
    [SLICE_REVERSED] = "A(end:-1:1)",         [SLICE_INDEXED] = "A(list)",
    [SLICE_INTERIOR] = "A(2:end-1, 2:end-1)",
};

static const char *name_of(int instruction)
{
    return instruction < OPERATORS ? instructions[instruction].name
                                   : functions[instruction - OPERATORS];
}

static const char *spell(Arena *arena, int instruction, const char *x, const char *y)
{
    if (instruction >= OPERATORS)
        return arena_printf(arena, "%s(%s)", name_of(instruction), x);
    GString *text = g_string_append(arena_string(arena), instructions[instruction].form);
    g_string_replace(text, "X", x, 0);
    g_string_replace(text, "Y", y, 0);
    return arena_printf(arena, "(%s)", text->str);
}

static void add_probe(GString *script, int *count, const char *expression)
{
    g_string_append_printf(
        script, "first = whet_meter('start', base + %d); whet_meter('stop', base + %d, %s);\n",
        *count, *count, expression);
    ++*count;
}

/* A round on small arrays comes first, with numbers below 0, so that loading and compiling do not
 * count. The values keep every function real. */
static const char *write_probes(Arena *arena, int *count)
{
    GString *script = arena_string(arena);
    g_string_printf(script,
                    "for side = [4, %d]\nbase = side - %d;\n"
                    "A = 0.25 + rand(side) / 2; B = A.'; list = randperm(numel(A));\n",
                    SIDE, SIDE);
    for (int i = 0; i < INSTRUCTIONS; i++) {
        add_probe(script, count, spell(arena, i, "A", "B"));
        add_probe(
            script, count,
            arena_printf(arena, "%s + %s", spell(arena, i, "A", "B"), spell(arena, i, "B", "A")));
    }
    for (SliceKind kind = 0; kind < SLICE_KINDS; kind++)
        add_probe(script, count, slices[kind]);
    return g_string_append(script, "end\n")->str;
}

static int count_regions(const Reading *reading, Work work)
{
    int count = 0;
    for (int i = 0; i < reading->regions.count; i++)
        count += reading->regions.items[i] == work;
    return count;
}

static const char *deduce(Arena *arena, const Reading *readings, EngineModel *model)
{
    static const double array = (double)SIDE * SIDE * sizeof(double);
    if (readings[0].filled < array / 2)
        return "the engine's page faults do not show the arrays that it fills, so nothing can be "
               "deduced";
    for (int i = 0; i < INSTRUCTIONS; i++, readings += 2)
        if (readings[0].filled > array / 2 && readings[1].filled < 1.5 * array &&
            count_regions(&readings[1], WORK_COMPUTE) < 3)
            VECTOR_PUSH(arena, &model->combinable, name_of(i));
    for (SliceKind kind = 0; kind < SLICE_KINDS; kind++)
        model->copies[kind] =
            readings[kind].filled > array / 4 || count_regions(&readings[kind], WORK_COPY) > 0;
    return NULL;
}

static void show_evidence(const Reading *readings, int count, Diag *diag)
{
    int copies = 0, computations = 0;
    for (int i = 0; i < count; i++) {
        copies += count_regions(&readings[i], WORK_COPY);
        computations += count_regions(&readings[i], WORK_COMPUTE);
    }
    diag_remark(diag, NOWHERE, "%d probes showed %d regions of computing and %d of copying", count,
                computations, copies);
}

const char *meter_calibrate(Arena *arena, MeterEngine engine, EngineModel *model, Diag *diag)
{
    const char *problem = NULL, *folder = folder_temporary(arena, &problem);
    const char *program =
        strchr(engine.program, '/')
            ? arena_defer(arena, g_canonicalize_filename(engine.program, NULL), g_free)
            : engine.program;
    Command command = interpreted_by_matlab(engine.program)
                          ? process_command(arena, program, "-batch", "probes", NULL)
                          : process_command(arena, program, "--quiet", "--norc", "--no-history",
                                            "--no-window-system", "probes.m", NULL);
    int count = 0;
    command.timeout = PROBE_SECONDS;
    if (problem || (problem = file_write(arena, path_join(arena, folder, "probes.m"),
                                         write_probes(arena, &count), -1)))
        return problem;
    Sandbox *sandbox = sandbox_open(
        arena, &(SandboxOrder){folder, .is_unconfined = engine.is_unconfined}, &problem);
    if (!sandbox)
        return problem;
    sandbox_confine(arena, sandbox, &command);
    Metered metered = meter_run(arena, sandbox, NULL, command, count, diag);
    if (metered.problem)
        return metered.problem;
    if (metered.has_regions)
        show_evidence(metered.readings, count, diag);
    *model = (EngineModel){.name = path_name(engine.program), .source = "whet explain --calibrate"};
    return deduce(arena, metered.readings, model);
}
