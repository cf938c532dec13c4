/* Who calls whom with what, in the files of a program. */
#include "lang/fortran/calls.h"

#include "lang/fortran/read/body.h"

#include <string.h>

/* A position in one of a routine's statements. */
typedef struct {
    CallGraph *graph;
    Caller *caller;
    Scope *scope;
} Reading;

CallGraph calls_new(Arena *arena)
{
    return (CallGraph){
        .arena = arena, .callees = arena_string_table(arena), .links = arena_string_table(arena)};
}

static bool add_name(Arena *arena, StringList *names, const char *name)
{
    for (int i = 0; i < names->count; i++)
        if (g_str_equal(names->items[i], name))
            return false;
    VECTOR_PUSH(arena, names, name);
    return true;
}

bool calls_link(CallGraph *graph, const char *name, const char *target)
{
    StringList *targets = g_hash_table_lookup(graph->links, name);
    if (!targets) {
        targets = ARENA_NEW(graph->arena, StringList);
        g_hash_table_insert(graph->links, (void *)name, targets);
    }
    return add_name(graph->arena, targets, target);
}

StringList calls_meanings(const CallGraph *graph, const char *name)
{
    StringList names = {0};
    VECTOR_PUSH(graph->arena, &names, name);
    for (int i = 0; i < names.count; i++) {
        const StringList *targets = g_hash_table_lookup(graph->links, names.items[i]);
        for (int k = 0; targets && k < targets->count; k++)
            add_name(graph->arena, &names, targets->items[k]);
    }
    return names;
}

CalleeList calls_callees(const CallGraph *graph, const char *name)
{
    const StringList names = calls_meanings(graph, name);
    CalleeList all = {0};
    for (int i = 0; i < names.count; i++) {
        const CalleeList *named = g_hash_table_lookup(graph->callees, names.items[i]);
        for (int k = 0; named && k < named->count; k++)
            VECTOR_PUSH(graph->arena, &all, named->items[k]);
    }
    return all;
}

static const char *name_at(Arena *arena, const char *text)
{
    return arena_strndup(arena, text, (size_t)(line_skip_name(text) - text));
}

/* designator: name { ( ... ) | % name }. Returns its end, and in *last where its last name is. */
static const char *skip_designator(const char *text, const char **last)
{
    *last = text;
    for (text = line_skip_name(text); *text == '(' || *text == '%';)
        if (*text == '%')
            text = line_skip_name(*last = text + 1);
        else
            text = line_skip_group(text);
    return text;
}

static Entity *entity_at(const Reading *reading, const char *text)
{
    g_autofree char *key = g_strndup(text, (gsize)(line_skip_name(text) - text));
    return scope_find(reading->scope, key, &(bool){false});
}

static bool is_variable(const Entity *entity)
{
    return entity && entity->symbol.kind <= SYMBOL_GLOBAL &&
           (entity->kind == ENTITY_DATA || entity->kind == ENTITY_UNSEEN) && !entity->is_generic;
}

static Actual actual_between(const Reading *reading, const char *text, const char *end)
{
    Arena *arena = reading->graph->arena;
    Actual actual = {0};
    const char *after = line_skip_name(text), *last = NULL;
    if (after > text && after[0] == '=' && after[1] != '=') {
        actual.keyword = name_at(arena, text);
        after = line_skip_name(text = after + 1);
    }
    Entity *root = after > text ? entity_at(reading, text) : NULL;
    if (root && skip_designator(text, &last) == end &&
        (is_variable(root) || (root->symbol.kind == SYMBOL_ROUTINE && after == end))) {
        actual.root = root;
        actual.parts = arena_strndup(arena, after, (size_t)(end - after));
        actual.last = name_at(arena, last);
    }
    return actual;
}

/* `text` starts the designator, whose last name is the routine's. */
static void add_call(const Reading *reading, const char *text, const char *last, bool is_users)
{
    Arena *arena = reading->graph->arena;
    Call call = {.name = name_at(arena, last), .is_bound = last > text, .is_users = is_users};
    if (call.is_bound) {
        const char *object = arena_strndup(arena, text, (size_t)(last - 1 - text));
        VECTOR_PUSH(arena, &call.actuals, actual_between(reading, object, strchr(object, '\0')));
    }
    for (const char *at = line_skip_name(last); *at == '(' || *at == ',';) {
        const char *begin = at + 1;
        at = line_find(begin, ",");
        VECTOR_PUSH(arena, &call.actuals, actual_between(reading, begin, at));
        if (*at != ',')
            break;
    }
    VECTOR_PUSH(arena, &reading->caller->calls, call);
}

/* The statement that a logical IF or a WHERE controls. */
static const char *action_of(const char *text)
{
    while (!line_assignment(text) && line_starts_with_any(text, "if( where( forall("))
        text = line_skip_group(line_skip_name(text));
    return text;
}

static void read_statement(const Reading *reading, const char *text)
{
    const char *action = action_of(text);
    const bool assigns = line_assignment(action) != NULL;
    const char *called = assigns ? NULL : line_after(action, "call");
    const bool reads = !assigns && line_after(action, "read");
    const char *counter = assigns ? NULL : fortran_after_do(text, &(int){0});
    for (const char *at = counter ? counter : text; *at; at = MAX(at + 1, line_skip_name(at))) {
        at = at == action && called ? called : at;
        if (!g_ascii_isalpha(*at) || (at > text && at[-1] == '%'))
            continue;
        Entity *entity = entity_at(reading, at);
        const char *last = NULL;
        skip_designator(at, &last);
        if (is_variable(entity))
            g_hash_table_add(reading->caller->used, entity);
        if (is_variable(entity) &&
            (at == counter || (at == action && assigns) || (reads && at > action)))
            g_hash_table_add(reading->caller->written, entity);
        const bool is_data = last == at && entity && entity->rank;
        if (at == called || (*line_skip_name(last) == '(' && !is_data))
            add_call(reading, at, last,
                     at == called || (entity && entity->kind == ENTITY_PROCEDURE));
    }
}

/* name ( dummies ), after the keyword */
static void add_callee(CallGraph *graph, Caller *body, const char *text)
{
    Arena *arena = graph->arena;
    const Reading reading = {graph, body, body->scope};
    Callee *callee = ARENA_NEW(arena, Callee);
    *callee = (Callee){.name = name_at(arena, text), .body = body};
    for (const char *at = line_skip_name(text); *at == '(' || *at == ',';
         at = line_find(at + 1, ","))
        VECTOR_PUSH(arena, &callee->dummies, entity_at(&reading, at + 1));
    CalleeList *named = g_hash_table_lookup(graph->callees, callee->name);
    if (!named) {
        named = ARENA_NEW(arena, CalleeList);
        g_hash_table_insert(graph->callees, (void *)callee->name, named);
    }
    VECTOR_PUSH(arena, named, callee);
}

static void add_routine(CallGraph *graph, const Unit *unit, Scope *scope)
{
    Arena *arena = graph->arena;
    const UnitDetails *details = unit->details;
    const LogicalLine *lines = details->scanned->lines.items;
    Caller *caller = ARENA_NEW(arena, Caller);
    *caller = (Caller){.unit = unit,
                       .scope = scope,
                       .used = arena_pointer_table(arena),
                       .written = arena_pointer_table(arena)};
    VECTOR_PUSH(arena, &graph->callers, caller);
    g_autofree char *name = g_ascii_strdown(scope->owner->symbol.name, -1);
    const char *keyword = scope->result ? "function" : "subroutine";
    const char *header =
        strstr(lines[scope->header].text, arena_printf(arena, "%s%s", keyword, name));
    if (header)
        add_callee(graph, caller, header + strlen(keyword));
    for (int i = scope->header; i < scope->end; i++) {
        const LogicalLine *line = &lines[i];
        const char *entry = line_after(line_keywords(line), "entry");
        const Reading reading = {graph, caller, details_scope_at(details, scope, line)};
        if (entry)
            add_callee(graph, caller, entry);
        else if (line->kind <= LINE_CONDITIONAL &&
                 (i >= scope->first_statement || line_assignment(line->text + line->start)))
            read_statement(&reading, line->text + line->start);
    }
}

/* name => designator {, name}: a pointer, an ASSOCIATE name, a renaming or a binding. */
static void link_arrows(CallGraph *graph, const char *text)
{
    Arena *arena = graph->arena;
    for (const char *arrow = text; (arrow = strstr(arrow, "=>")); arrow++) {
        const char *begin = arrow, *last = NULL;
        for (int depth = 0; begin > text && (depth || begin[-1] == ')'); begin--)
            depth += (begin[-1] == ')') - (begin[-1] == '(');
        while (begin > text && line_is_name_letter(begin[-1]))
            begin--;
        if (begin == text && line_after(text, "procedure") && !line_assignment(text))
            begin += strlen("procedure");
        const char *at = arrow + 1;
        do {
            at = skip_designator(at + 1, &last);
            if (!line_after(last, "null("))
                calls_link(graph, name_at(arena, begin), name_at(arena, last));
        } while (*at == ',' && line_after(text, "generic"));
    }
}

/* A routine's name in an interface block, from a PROCEDURE statement or from a header. */
static void link_specifics(CallGraph *graph, const char *generic, const char *text)
{
    static const char *const keywords[] = {"procedure::", "procedure", "subroutine", "function"};
    const char *at = NULL;
    for (size_t i = 0; !at && i < G_N_ELEMENTS(keywords); i++)
        if ((at = strstr(text, keywords[i])))
            at += strlen(keywords[i]);
    for (; at; at = line_after(line_skip_name(at), ","))
        calls_link(graph, generic, name_at(graph->arena, at));
}

void calls_add_unit(CallGraph *graph, const Unit *unit)
{
    const UnitDetails *details = unit->details;
    const char *generic = "";
    for (int i = 0; i < details->scanned->lines.count; i++) {
        const LogicalLine *line = &details->scanned->lines.items[i];
        const char *text = line_keywords(line), *opened = line_after(text, "interface");
        link_arrows(graph, line->text + line->start);
        if (opened || line_after(text, "endinterface"))
            generic = opened ? name_at(graph->arena, opened) : "";
        else if (*generic)
            link_specifics(graph, generic, text);
    }
    for (int i = 0; i < details->routines.count; i++)
        add_routine(graph, unit, details->routines.items[i]);
}
