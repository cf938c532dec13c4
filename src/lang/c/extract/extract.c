/* Moves tuned code into functions of its own, and checks the result; see moved.h. */
#include "lang/c/extract/extract.h"

#include "il/build.h"
#include "lang/c/bind/bindings.h"
#include "lang/c/details.h"
#include "lang/c/extract/moved.h"
#include "lang/c/print/print.h"

#include <string.h>

void moved_fail(Moved *moved, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!moved->extraction->why_not)
        moved->extraction->why_not =
            arena_vprintf(moved->extraction->site.unit->arena, format, arguments);
    va_end(arguments);
}

static const char *failure(const Unit *unit)
{
    return ((const UnitDetails *)unit->details)->is_cpp ? "false" : "0";
}

static void print_body(Moved *moved, const Tokens *file)
{
    Extraction *extraction = moved->extraction;
    const Site *site = &extraction->site;
    const Unit *unit = site->unit;
    const UnitDetails *details = unit->details;
    const RoutineDetails *own = site->routine->details;
    const Span *pragmas =
        g_hash_table_lookup(details->pragmas, GINT_TO_POINTER(stmt_place(site->stmt).begin));
    if (pragmas)
        extraction->plain.begin = source_line_span(unit->source, span_line(*pragmas)).begin;
    extraction->why_not = moved_text_obstacle(extraction, file);
    for (int i = 0; i < own->skipped_pragmas.count; i++)
        if (own->skipped_pragmas.items[i].end >= extraction->plain.begin &&
            own->skipped_pragmas.items[i].begin < extraction->plain.end)
            moved_fail(moved, "another build has pragmas in it");
    Expr *result = build_expr(unit->arena, EXPR_LITERAL, &type_boolean, NULL, 0);
    result->as.text = failure(unit);
    Stmt *give_up = build_stmt(unit->arena, STMT_JUMP);
    give_up->as.jump = (Jump){JUMP_RETURN, .value = result};
    moved->body = extraction_body(unit, site->stmt, give_up);
    GString *text = arena_string(moved->arena);
    moved->step = c_print_apart(site, moved->body, give_up, text);
    moved->text = text->str;
}

/* In the user's function the returns would not compile. Blanks keep all else in its place. */
static const char *text_in_place(const Moved *moved)
{
    const char *statement =
        arena_printf(moved->arena, "return %s;", failure(moved->extraction->site.unit));
    GString *text = arena_string(moved->arena);
    g_string_printf(text, "{\n%s}\n", moved->text);
    g_string_replace(text, statement,
                     arena_printf(moved->arena, "%*s", (int)strlen(statement), ";"), 0);
    return text->str;
}

static LineSplices copy_splices(Arena *arena, const LineSplices *top)
{
    LineSplices splices = {0};
    for (int i = 0; i < top->count; i++)
        VECTOR_PUSH(arena, &splices, top->items[i]);
    return splices;
}

static bool is_in(const LineSplice *splice, int offset)
{
    return splice->at <= offset && offset < splice->at + (int)strlen(splice->text);
}

/* `firsts` has the index of each one's first splice, and then their count. An error that lies in
 * none of those may be due to any of them. */
static void parse_text(Parse *parse, const Unit *unit, Moved *all, const int *firsts, int count)
{
    Arena *arena = all->arena;
    const UnitDetails *details = unit->details;
    parse->is_cpp = details->is_cpp;
    parse->clang = libclang_load(arena, &(Diag){0});
    parse->tokens = tokens_scan(arena, splices_apply(arena, unit->source, &parse->splices));
    const ClangErrors errors =
        c_parse_again(parse->clang, parse->tokens.source, &details->bindings->call, false);
    for (int e = 0; e < errors.count; e++) {
        const ClangError *error = &errors.items[e];
        int owner = -1;
        for (int i = 0; i < count; i++)
            for (int k = firsts[i]; k < firsts[i + 1]; k++)
                owner = is_in(&parse->splices.items[k], error->offset) ? i : owner;
        for (int i = 0; i < count; i++)
            if (i == owner || error->is_fatal || (owner < 0 && !error->is_optional))
                moved_fail(&all[i], "a function of its own would not compile: %s", error->message);
    }
}

static void plan_all(const Unit *unit, const LineSplices *top, Moved *all, int count)
{
    Arena *arena = all->arena;
    const Tokens file = tokens_scan(arena, unit->source);
    Parse parse = {.splices = copy_splices(arena, top)};
    int *firsts = ARENA_ARRAY(arena, int, count + 1);
    for (int i = 0; i < count; i++) {
        print_body(&all[i], &file);
        const Span plain = all[i].extraction->plain;
        firsts[i] = parse.splices.count;
        if (!all[i].extraction->why_not)
            VECTOR_PUSH(arena, &parse.splices,
                        (LineSplice){plain.begin, plain.end, .text = text_in_place(&all[i])});
    }
    firsts[count] = parse.splices.count;
    if (firsts[count] > firsts[0])
        parse_text(&parse, unit, all, firsts, count);
    for (int i = 0; i < count; i++) {
        Moved *moved = &all[i];
        if (moved->extraction->why_not)
            continue;
        const int begin = parse.splices.items[firsts[i]].at + (int)strlen("{\n");
        moved->range = (Span){parse.tokens.source, begin, begin + (int)strlen(moved->text)};
        moved_scan(moved, &parse);
        if (!moved->extraction->why_not)
            moved_pass_variables(moved, &parse);
        if (!moved->extraction->why_not)
            moved_lay_out(moved, &parse, &file);
    }
}

static bool is_subset(GHashTable *some, GHashTable *all)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, some);
    for (void *key = NULL; g_hash_table_iter_next(&each, &key, NULL);)
        if (!g_hash_table_contains(all, key))
            return false;
    return true;
}

/* `routine` is where the parse has the new function. */
static void compare(Moved *moved, const Parse *parse, const LineSplice *routine)
{
    const char *last = g_strrstr(routine->text, "return ");
    const char *first = strchr(routine->text, '{') + 1;
    for (int i = 0; i <= moved->before.count; i++)
        first = strchr(first, '\n') + 1;
    Extraction own = *moved->extraction;
    Moved again = {moved->arena, &own,
                   .range = {parse->tokens.source, routine->at + (int)(first - routine->text),
                             routine->at + (int)(last - routine->text)}};
    moved_scan(&again, parse);
    if (own.why_not || !is_subset(again.globals, moved->globals) ||
        !is_subset(moved->globals, again.globals))
        moved_fail(moved, "in a function of its own, a name in it would mean something else");
    for (int i = 0; i < again.outers.count; i++) {
        const Outer *outer = &again.outers.items[i];
        const char *type = g_hash_table_lookup(moved->types, outer->name);
        if (type && !g_str_equal(type, moved_type(parse, outer->cursor)))
            moved_fail(moved, "in a function of its own, '%s' would have another type",
                       outer->name);
    }
}

static void check_all(const Unit *unit, const LineSplices *top, Moved *all, int count)
{
    Arena *arena = all->arena;
    Parse parse = {.splices = copy_splices(arena, top)};
    int *firsts = ARENA_ARRAY(arena, int, count + 1);
    for (int i = 0; i < count; i++) {
        const Extraction *own = all[i].extraction;
        firsts[i] = parse.splices.count;
        if (own->why_not)
            continue;
        const char *place =
            arena_printf(arena, "%s%s%s", own->test, span_text(arena, own->plain), own->close);
        VECTOR_PUSH(arena, &parse.splices, own->routine);
        VECTOR_PUSH(arena, &parse.splices,
                    (LineSplice){own->plain.begin, own->plain.end, .text = place});
        if (own->declaration.text)
            VECTOR_PUSH(arena, &parse.splices, own->declaration);
    }
    firsts[count] = parse.splices.count;
    if (firsts[count] > firsts[0])
        parse_text(&parse, unit, all, firsts, count);
    for (int i = 0; i < count; i++)
        if (!all[i].extraction->why_not)
            compare(&all[i], &parse, &parse.splices.items[firsts[i]]);
}

void c_extract(const Unit *unit, const LineSplices *top, Extraction *extractions, int count)
{
    Arena *arena = arena_new();
    Moved *all = ARENA_ARRAY(arena, Moved, count);
    for (int i = 0; i < count; i++)
        all[i] = (Moved){arena, .extraction = &extractions[i]};
    plan_all(unit, top, all, count);
    check_all(unit, top, all, count);
    for (int i = 0; i < count; i++) {
        Extraction *own = &extractions[i];
        const char **texts[] = {&own->test, &own->close, &own->declaration.text,
                                &own->routine.text};
        for (size_t k = 0; k < G_N_ELEMENTS(texts); k++)
            *texts[k] = *texts[k] ? arena_strdup(own->site.unit->arena, *texts[k]) : NULL;
    }
    arena_free(arena);
}
