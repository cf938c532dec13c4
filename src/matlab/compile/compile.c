/* Lowers a statement until its kinds are settled, and writes the C file. */
#include "matlab/compile/lower.h"

#include "base/files.h"
#include "lang/c/print/standalone.h"

#include <string.h>

/* The engine's functions that the runtime calls whatever the loop does. */
static const char *const runtime_calls[] = {
    "feval",     "str2func",   "functions", "typeinfo", "subsref", "subsasgn", "vertcat",  "colon",
    "transpose", "ctranspose", "plus",      "times",    "rdivide", "power",    "mfilename"};

/* A function that is needed for several lists of kinds is numbered. */
static void name_functions(const Lower *lower)
{
    GHashTable *taken = arena_string_table(lower->arena);
    for (int i = 1; i < lower->frames.count; i++) {
        const Frame *frame = lower->frames.items[i];
        char *own =
            g_strdelimit(arena_strdup(lower->arena, frame->routine->symbol->name), ".", '_');
        char *name = arena_printf(lower->arena, "fn_%s", own);
        for (int number = 2; frame->round == lower->round && !g_hash_table_add(taken, name);
             number++)
            name = arena_printf(lower->arena, "fn_%s_%d", own, number);
        frame->symbol->name = name;
    }
}

/* As runtime/matlab/mex/sources.c reads them. */
static void print_checksums(const char *name, const char *at, GString *out)
{
    g_string_append_printf(out, "    {\"%s\", (const uint32_t[]){", name);
    for (int count = 0; *(at += strspn(at, " \t\r\n;,"));) {
        if (*at == '%' || *at == '#') {
            at += strcspn(at, "\n");
            continue;
        }
        uint32_t sum = 2166136261U;
        bool has_quote = false;
        for (int depth = 0; !strchr(depth > 0 ? "\n" : "\n;,", *at); at++) {
            has_quote |= *at == '"' || *at == '\'';
            if (!has_quote && (*at == '%' || *at == '#'))
                break;
            depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
            if (!strchr(" \t\r", *at))
                sum = (sum ^ (unsigned char)*at) * 16777619U;
        }
        g_string_append_printf(out, "%s0x%08x,", count++ % 7 ? " " : "\n        ", sum | 1);
    }
    g_string_append(out, " 0}},\n");
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void print_callees(const Lower *lower, GString *out)
{
    guint count = 0;
    g_autofree void **names = g_hash_table_get_keys_as_array(lower->files, &count);
    qsort((void *)names, count, sizeof *names, by_text);
    g_string_append(out, "\n/* The plain code runs instead if one of these has been edited. */");
    g_string_append(out, "\nstatic const Callee callees[] = {\n");
    for (int i = 0; i < lower->passages.count; i++)
        print_checksums("", span_text(lower->arena, lower->passages.items[i]), out);
    for (guint i = 0; i < count; i++) {
        const Source *source = g_hash_table_lookup(lower->files, names[i]);
        print_checksums(names[i], source->text, out);
    }
    g_string_append(out, "    {0},\n};\n");
}

static const char *print_code(const Lower *lower)
{
    GString *out = arena_string(lower->arena);
    name_functions(lower);
    g_string_append(out, "#include \"whet_mex.h\"\n");
    g_string_append(out, lower->globals.count + lower->frames.count > 1 ? "\n" : "");
    for (int i = 0; i < lower->globals.count; i++)
        g_string_append_printf(out, "static Value *%s;\n", lower->globals.items[i]->symbol->name);
    for (int has_body = 0; has_body < 2; has_body++)
        for (int i = !has_body; i < lower->frames.count; i++) {
            const Frame *frame = lower->frames.items[i];
            if (frame->round != lower->round)
                continue;
            g_string_append(out, has_body ? "\n" : "");
            c_print_function(&(Routine){.symbol = frame->symbol,
                                        .parameters = frame->parameters,
                                        .body = has_body ? frame->body : NULL},
                             out);
        }
    print_callees(lower, out);
    g_string_append(out, "\nvoid mexFunction(int result_count, mxArray **results, int count, const "
                         "mxArray **arguments)\n{\n    m_run(run, callees, results, count);\n}\n");
    return out->str;
}

/* The checksum keeps a script from running what was compiled from an earlier version of it. */
static const char *keep_text(const Lower *lower, const char *code)
{
    enum { LONGEST_STEM = 32 };
    const Unit *unit = ((const Workspace *)lower->site->routine->details)->unit;
    const char *file = path_name(unit->source->path);
    char *stem = arena_strndup(lower->arena, file, MIN(strcspn(file, "."), LONGEST_STEM));
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, code, -1);
    int line = span_line(lower->site->stmt->span);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    char *name = arena_printf(lower->site->unit->arena, "whet_%s_%d_%.6s", stem, line, sum);
    GHashTable *compiled = ((const MatlabFile *)unit->details)->compiled;
    if (!g_hash_table_contains(compiled, name))
        g_hash_table_insert(
            compiled, arena_strdup(unit->arena, name),
            arena_printf(
                unit->arena,
                "/* Line %d of %s.m, compiled by whet. whet_mex.h explains the operations. */\n%s",
                line, stem, code));
    return name;
}

Compiled compile_site(const Site *site, bool speculates)
{
    Arena *arena = arena_new();
    Symbol run = {.name = "run", .kind = SYMBOL_ROUTINE, .type = &type_void};
    Frame top = {.unit = site->unit, .routine = site->routine, .symbol = &run};
    Lower lower = {arena,
                   site,
                   known_at(site),
                   speculates,
                   .hints = arena_pointer_table(arena),
                   .files = arena_string_table(arena),
                   .has_changed = true,
                   .frame = &top,
                   .unit = site->unit};
    VECTOR_PUSH(arena, &lower.frames, &top);
    if (site->stmt->text == TEXT_VERBATIM)
        calls_note_passage(&lower, site->stmt->span);
    for (size_t i = 0; i < G_N_ELEMENTS(runtime_calls); i++)
        if (calls_is_users(&lower, runtime_calls[i]))
            builtins_trust(&lower, runtime_calls[i]);
    /* Every change makes a kind more general or sets a flag, so the rounds end. */
    while (lower.has_changed && !lower.result.refusal) {
        lower.has_changed = false;
        lower.round++;
        lower.result.functions.count = 0;
        frames_statement(&lower, &top);
    }
    Compiled result =
        lower.result.refusal ? (Compiled){.refusal = lower.result.refusal} : lower.result;
    if (!result.refusal) {
        result.name = keep_text(&lower, print_code(&lower));
        result.may_return = top.has_return;
    }
    arena_free(arena);
    return result;
}
