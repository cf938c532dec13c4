/* Reads OpenMP's loop directives from their text, whose clauses are the same in every language. A
 * new directive is an opaque statement before the one that it applies to. */
#include "lang/directives.h"

#include "base/wordlist.h"
#include "il/build.h"
#include "lang/fortran/fortran.h"

#include <string.h>

#define FORM_NEW_DIRECTIVE "the directive omp "

bool directives_is_line(const Stmt *stmt)
{
    return stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_DIRECTIVE);
}

bool directives_is_construct(const Stmt *stmt)
{
    return stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_CONSTRUCT) &&
           stmt->as.opaque.bodies.count == 1;
}

/* The groups of a match, of which there are always `count`; NULL if there is no match. */
static const char **match(Arena *arena, const char *text, const char *pattern, int count)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (!text || !g_regex_match(regex, text, 0, &found))
        return NULL;
    const char **groups = ARENA_ARRAY(arena, const char *, count);
    for (int i = 0; i < count; i++) {
        g_autofree char *group = g_match_info_fetch(found, i);
        groups[i] = arena_strdup(arena, group ? group : "");
    }
    return groups;
}

static const char *text_of(const Unit *unit, const Stmt *stmt)
{
    return unit->language->directive ? unit->language->directive(unit, stmt) : NULL;
}

/* What follows END DO or END PARALLEL DO in such a line; else NULL. */
static const char *after_end(const Unit *unit, const Stmt *stmt)
{
    const char **end = directives_is_line(stmt) ? match(unit->arena, text_of(unit, stmt),
                                                        "^omp\\s*end\\s*(?:parallel\\s*)?do(.*)", 2)
                                                : NULL;
    return end ? end[1] : NULL;
}

Site directives_group(const Site *loop)
{
    const Site block = site_above(loop, 1);
    const int index = loop->route.items[loop->route.count - 1];
    if (block.stmt->kind != STMT_BLOCK || index == 0 ||
        !directives_is_line(stmt_child(block.stmt, index - 1)))
        return *loop;
    const bool has_end = index + 1 < stmt_child_count(block.stmt) &&
                         after_end(loop->unit, stmt_child(block.stmt, index + 1));
    return unit_group(&block, index - 1, 2 + has_end);
}

const Stmt *directives_loop(const Stmt *group)
{
    const bool has_line = group->kind == STMT_BLOCK && stmt_child_count(group) > 1 &&
                          directives_is_line(stmt_child(group, 0));
    const Stmt *loop = has_line ? stmt_child(group, 1) : group;
    return loop->kind == STMT_LOOP && loop->is_directed ? loop : NULL;
}

static bool is_preprocessor_line(const Stmt *stmt)
{
    return stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_PREPROCESSOR);
}

bool directives_has_neighbour(const Site *group)
{
    static const char apart[] = "^omp\\s*(end|barrier|flush|parallel(?!\\s*(do|loop)))";
    const int count = stmt_child_count(group->stmt);
    if (group->stmt->kind != STMT_BLOCK)
        return false;
    int level = group->path.count - 1; /* a recipe may have grouped it already */
    while (level > 1 && stmt_child_count(group->path.items[level - 1]) == 1 &&
           group->path.items[level - 1]->kind == STMT_BLOCK)
        level--;
    const Stmt *block = group->path.items[level - 1];
    const int index = group->route.items[level];
    if (block->kind != STMT_BLOCK)
        return false;
    const Stmt *before = index > 0 ? stmt_child(block, index - 1) : NULL;
    if (before && (is_preprocessor_line(before) ||
                   (directives_is_line(before) &&
                    !match(group->unit->arena, text_of(group->unit, before), apart, 1))))
        return true;
    return count == 2 && index + 1 < stmt_child_count(block) &&
           is_preprocessor_line(stmt_child(block, index + 1));
}

static const Stmt *undirect(const Stmt *stmt, void *arena)
{
    if (!stmt->is_directed)
        return NULL;
    Stmt *plain = stmt_copy(arena, stmt);
    plain->is_directed = false;
    if (plain->kind == STMT_LOOP)
        plain->as.loop.worth = NULL;
    return stmt_map(arena, plain, undirect, arena);
}

const Stmt *directives_strip(Arena *arena, const Stmt *stmt)
{
    return stmt_map(arena, stmt, undirect, arena);
}

static bool read_privates(Arena *arena, const char *list, StringList *names)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word; word++) {
        if (!g_regex_match_simple("^\\w+$", g_strstrip(*word), G_REGEX_RAW, 0))
            return false;
        VECTOR_PUSH(arena, names, arena_strdup(arena, *word));
    }
    return true;
}

static bool read_clause(Arena *arena, const char *written, const char *argument,
                        Worksharing *sharing)
{
    g_autofree char *name = g_ascii_strdown(written, -1);
    if (g_str_equal(name, "private"))
        return read_privates(arena, argument, &sharing->privates);
    if (g_str_equal(name, "schedule"))
        return match(arena, argument, "^\\s*static\\s*$", 1);
    if (g_str_equal(name, "collapse")) {
        sharing->loops = (int)g_ascii_strtoll(argument, NULL, 10);
        return match(arena, argument, "^\\s*[1-9]\\s*$", 1);
    }
    if (g_str_equal(name, "nowait")) {
        sharing->waits = false;
        return !sharing->starts_threads;
    }
    if (g_str_equal(name, "default")) /* `none` only asks the compiler to check the lists */
        return match(arena, argument, "^\\s*(shared|none)\\s*$", 1);
    sharing->reduces |= g_str_equal(name, "reduction");
    sharing->for_team = arena_printf(arena, "%s %s(%s)", sharing->for_team, written, argument);
    return sharing->starts_threads && !match(arena, argument, "^\\s*(inscan|task)\\s*,", 1) &&
           wordlist_has("shared firstprivate copyin reduction if num_threads proc_bind", name);
}

/* Returns the text from the first clause on that is not understood; NULL if all are. */
static const char *read_clauses(Arena *arena, const char *text, Worksharing *sharing)
{
    static const char pattern[] = "^[\\s,]*(\\w+)\\s*(\\(((?:[^()]++|(?2))*)\\))?";
    while (text[strspn(text, " \t\r")]) {
        const char **clause = match(arena, text, pattern, 4);
        if (!clause || !read_clause(arena, clause[1], clause[3], sharing))
            return g_strstrip(arena_strdup(arena, clause ? clause[0] : text));
        text += strlen(clause[0]);
    }
    return NULL;
}

Worksharing directives_read(const Unit *unit, const Stmt *group)
{
    Arena *arena = unit->arena;
    const Stmt *loop = directives_loop(group), *line = loop == group ? loop : stmt_child(group, 0);
    const char **words =
        match(arena, text_of(unit, line), "^omp\\s*(parallel\\s*)?(?:for\\b|do)(.*)", 3);
    if (!words)
        return (Worksharing){
            .refusal = refusal_new(arena, loop->span, "directed",
                                   "the directive on this loop is not a plain OpenMP worksharing "
                                   "loop, so the loop stays as it is")};
    Worksharing sharing = {.starts_threads = *words[1], .waits = true, .loops = 1, .for_team = ""};
    const char *unknown = read_clauses(arena, words[2], &sharing);
    if (!unknown && loop != group && stmt_child_count(group) > 2)
        unknown = read_clauses(arena, after_end(unit, stmt_child(group, 2)), &sharing);
    if (unknown)
        sharing.refusal = refusal_new(arena, loop->span, "directed",
                                      "'%s' in your directive ties it to this loop", unknown);
    if (loop != group)
        sharing.uses = line->as.opaque.parts;
    else if (loop->as.loop.worth)
        sharing.uses = loop->as.loop.worth->operands;
    return sharing;
}

static Stmt *new_line(const Unit *unit, const char *text)
{
    Stmt *line = build_stmt(unit->arena, STMT_OPAQUE);
    line->as.opaque.form = arena_printf(unit->arena, FORM_NEW_DIRECTIVE "%s", text);
    return line;
}

/* Fortran closes a construct with a line of its own. */
static const Stmt *enclose(const Unit *unit, const Stmt *opening, Stmt *stmt, const char *end)
{
    stmt->is_directed = true;
    const Stmt *items[] = {opening, stmt,
                           unit->language == &language_fortran ? new_line(unit, end) : NULL};
    return build_sequence(unit->arena, items, G_N_ELEMENTS(items));
}

const Stmt *directives_parallel(const Unit *unit, const char *clauses, ExprList uses, Stmt *block)
{
    Stmt *opening = new_line(unit, arena_printf(unit->arena, "parallel%s", clauses));
    opening->as.opaque.parts = uses;
    return enclose(unit, opening, block, "end parallel");
}

const Stmt *directives_share(const Unit *unit, Stmt *loop)
{
    const char *text =
        unit->language == &language_fortran ? "do schedule(static)" : "for schedule(static) nowait";
    return enclose(unit, new_line(unit, text), loop, "end do nowait");
}

const Stmt *directives_barrier(const Unit *unit)
{
    return new_line(unit, "barrier");
}

const char *directives_text(const Stmt *stmt)
{
    return stmt->kind == STMT_OPAQUE && g_str_has_prefix(stmt->as.opaque.form, FORM_NEW_DIRECTIVE)
               ? stmt->as.opaque.form + strlen(FORM_NEW_DIRECTIVE)
               : NULL;
}

typedef struct {
    Arena *arena;
    bool drops_lines;
} Opening;

/* What a construct assigns may be its own copy, so it counts as code that may not run. */
static const Stmt *open_construct(const Stmt *stmt, void *context)
{
    const Opening *opening = context;
    Arena *arena = opening->arena;
    if (opening->drops_lines && (directives_is_line(stmt) || directives_text(stmt)))
        return build_sequence(arena, NULL, 0);
    if (!directives_is_construct(stmt))
        return NULL;
    return build_if(arena, build_variable(arena, symbol_fresh(arena, "runs", &type_boolean)),
                    stmt_map(arena, stmt_child(stmt, 0), open_construct, context), NULL);
}

Site directives_opened(const Site *site, bool drops_lines)
{
    Arena *arena = site->unit->arena;
    Unit *fork = unit_fork(arena, site->unit);
    Routine *routine = fork->routines.items + (site->routine - site->unit->routines.items);
    routine->body = stmt_map(arena, routine->body, open_construct, &(Opening){arena, drops_lines});
    const Site body = site_of_routine(fork, routine);
    return site_find(&body, site->stmt);
}
