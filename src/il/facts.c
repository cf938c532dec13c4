/* Reads the user's facts from the text, so that every language states them alike. */
#include "il/facts.h"

#include "base/suggest.h"

#include <string.h>

static const struct {
    const char *name, *form;
    unsigned least, most; /* arguments */
} kinds[] = {
    [FACT_INDEPENDENT] = {"independent", "independent(COUNTER)", 1, 1},
    [FACT_DISJOINT] = {"disjoint", "disjoint(ARRAY, ARRAY, ...)", 2, 64},
    [FACT_RANGE] = {"range", "range(VARIABLE, LEAST, MOST), with whole numbers in order", 3, 3},
    [FACT_PURE] = {"pure", "pure(ROUTINE, ...)", 1, 64},
};

static bool read_range(char *const *words, Fact *fact)
{
    gint64 least = 0, most = 0;
    if (!g_ascii_string_to_signed(words[1], 10, -G_MAXINT64, G_MAXINT64, &least, NULL) ||
        !g_ascii_string_to_signed(words[2], 10, least, G_MAXINT64, &most, NULL))
        return false;
    fact->least = least;
    fact->most = most;
    fact->names.count = 1;
    return true;
}

static bool read_arguments(Arena *arena, const char *text, Fact *fact)
{
    if (*text != '(' || !g_str_has_suffix(text, ")"))
        return false;
    g_auto(GStrv) words = g_strsplit(arena_strndup(arena, text + 1, strlen(text) - 2), ",", -1);
    for (char **word = words; *word; word++) {
        if (!*g_strstrip(*word) || strpbrk(*word, "() \t"))
            return false;
        VECTOR_PUSH(arena, &fact->names, arena_strdup(arena, *word));
    }
    unsigned count = g_strv_length(words);
    return count >= kinds[fact->kind].least && count <= kinds[fact->kind].most &&
           (fact->kind != FACT_RANGE || read_range(words, fact));
}

static const char *parse(Arena *arena, const char *text, Fact *fact)
{
    fact->text = text = g_strstrip(arena_defer(arena, g_utf8_make_valid(text, -1), g_free));
    size_t length = strcspn(text, "( \t");
    const char *name = arena_strndup(arena, text, length), *rest = text + length;
    StringList known = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        VECTOR_PUSH(arena, &known, kinds[i].name);
        if (g_ascii_strcasecmp(name, kinds[i].name) != 0)
            continue;
        fact->kind = (FactKind)i;
        if (read_arguments(arena, rest + strspn(rest, " \t"), fact))
            return NULL;
        return arena_printf(arena, "write this fact as %s", kinds[i].form);
    }
    return arena_printf(arena, "there is no fact '%s'%s", name,
                        suggest_or_list(arena, name, &known));
}

static void keep(Unit *unit, Fact fact)
{
    fact.arena = unit->arena;
    fact.verdicts = arena_string_table(unit->arena);
    VECTOR_PUSH(unit->arena, &unit->facts, arena_copy(unit->arena, &fact, sizeof fact));
}

const char *facts_add(Unit *unit, const char *text, Span span, Span scope)
{
    Fact fact = {.span = span, .scope = scope};
    const char *problem = parse(unit->arena, text, &fact);
    if (!problem)
        keep(unit, fact);
    return problem;
}

static int position(const Unit *unit, const Fact *fact, const char *name)
{
    for (int i = 0; i < fact->names.count; i++)
        if ((unit->rules.ignores_case ? g_ascii_strcasecmp : strcmp)(fact->names.items[i], name) ==
            0)
            return i;
    return -1;
}

typedef struct {
    int after;
    const Stmt *found;
} Search;

static bool find_next(const Stmt *stmt, void *context)
{
    Search *search = context;
    bool is_inert = stmt->kind == STMT_OPAQUE && stmt->as.opaque.is_inert;
    if (!search->found && stmt->span.begin >= search->after && !is_inert &&
        stmt->kind != STMT_BLOCK && stmt->kind != STMT_LABEL)
        search->found = stmt;
    return !search->found;
}

static const Routine *routine_around(const Unit *unit, Span span)
{
    const Routine *innermost = NULL;
    for (int i = 0; i < unit->routines.count; i++) {
        const Routine *routine = &unit->routines.items[i];
        if (span_contains(routine->span, span) &&
            (!innermost || span_contains(innermost->span, routine->span)))
            innermost = routine;
    }
    return innermost;
}

/* `conditional` is where the innermost #if around the directive starts, or -1. */
static const char *add_directive(Unit *unit, Span span, const char *text, int conditional)
{
    const Routine *routine = routine_around(unit, span);
    Fact fact = {.span = span};
    fact.scope = routine ? routine->span : (Span){unit->source, 0, unit->source->size};
    const char *problem = parse(unit->arena, text, &fact);
    if (problem)
        return problem;
    if (conditional >= fact.scope.begin)
        return "a fact cannot stand under #if";
    if (fact.kind == FACT_INDEPENDENT) {
        Search search = {.after = span.end};
        if (routine)
            stmt_walk(routine->body, find_next, &search);
        if (!search.found || search.found->kind != STMT_LOOP ||
            position(unit, &fact, search.found->as.loop.counter->name) < 0)
            return "the next statement is not a counted loop with that counter";
        fact.scope = search.found->span;
    }
    keep(unit, fact);
    return NULL;
}

static bool is_commented_out(const Unit *unit, int offset)
{
    for (int i = 0; i < unit->comments.count; i++)
        if (unit->comments.items[i].begin < offset && offset < unit->comments.items[i].end)
            return true;
    return false;
}

void facts_read(Unit *unit, Diag *diag)
{
    static const char pattern[] = "(?:^(?:\\xef\\xbb\\xbf)?[ \\t]*(?=[#!])|^(?=[c*]))"
                                  "(?|#[ \\t]*(if|endif)|"
                                  "()(?:#[ \\t]*pragma[ \\t]+|[!c*]\\$)whet\\b([^\\r\\n!/]*))";
    const Source *source = unit->source;
    g_autoptr(GRegex) directive =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    VECTOR(int) conditionals = {0};
    VECTOR_PUSH(unit->arena, &conditionals, -1);
    for (g_regex_match_full(directive, source->text, source->size, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        Span span = {.source = source};
        g_match_info_fetch_pos(match, 0, &span.begin, &span.end);
        span.begin += (int)strspn(source->text + span.begin, " \t\xef\xbb\xbf");
        if (is_commented_out(unit, span.begin))
            continue;
        g_autofree char *word = g_match_info_fetch(match, 1);
        g_autofree char *text = g_match_info_fetch(match, 2);
        const char *problem = NULL;
        if (!*word)
            problem = add_directive(unit, span, text, conditionals.items[conditionals.count - 1]);
        else if (g_ascii_strcasecmp(word, "if") == 0)
            VECTOR_PUSH(unit->arena, &conditionals, span.begin);
        else if (conditionals.count > 1)
            conditionals.count--;
        if (problem)
            diag_warning(diag, span, "this directive is ignored: %s", problem);
    }
}

Fact *facts_find(const Unit *unit, FactKind kind, Span where, const char *name, const char *other)
{
    for (int i = 0; i < unit->facts.count && where.source; i++) {
        Fact *fact = unit->facts.items[i];
        int first = fact->kind == kind ? position(unit, fact, name) : -1;
        if (first < 0 || !span_contains(fact->scope, where))
            continue;
        int second = other ? position(unit, fact, other) : INT_MAX;
        if (second >= 0 && second != first)
            return fact;
    }
    return NULL;
}

bool facts_is_judged(const Fact *fact, const char *subject)
{
    return g_hash_table_contains(fact->verdicts, subject);
}

void facts_judge(Fact *fact, const char *subject, const char *contradiction)
{
    char *kept = contradiction ? arena_strdup(fact->arena, contradiction) : NULL;
    g_hash_table_insert(fact->verdicts, arena_strdup(fact->arena, subject), kept);
    if (!fact->contradiction)
        fact->contradiction = kept;
}

bool facts_rely_on(Fact *fact, const char *subject)
{
    const bool holds = !g_hash_table_lookup(fact->verdicts, subject);
    fact->is_relied_on |= holds;
    return holds;
}

json_t *facts_json(const Unit *unit)
{
    json_t *list = json_array();
    for (int i = 0; i < unit->facts.count; i++) {
        const Fact *fact = unit->facts.items[i];
        if (fact->is_relied_on)
            json_array_append_new(list, json_pack("{so si ss}", "file",
                                                  json_text(fact->span.source->path), "line",
                                                  span_line(fact->span), "fact", fact->text));
    }
    return list;
}

void facts_report(const Unit *unit, Diag *diag)
{
    for (int i = 0; i < unit->facts.count; i++) {
        const Fact *fact = unit->facts.items[i];
        if (fact->is_relied_on)
            diag_remark(diag, fact->span, "assumed without proof: %s [assumed]", fact->text);
        if (fact->contradiction)
            diag_warning(diag, fact->span, "%s is rejected: %s [contradicted]", fact->text,
                         fact->contradiction);
        else if (!fact->is_relied_on)
            diag_warning(diag, fact->span,
                         "%s had no effect: nothing that whet looked at depends on it [idle-fact]",
                         fact->text);
    }
}
