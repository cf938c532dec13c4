/* Finds the dummy arguments for which the program breaks the standard's rule against aliasing, as
 * old code does with CALL SMOOTH(N, A, A). They are then treated as pointers are, so a rewrite that
 * needs them apart checks that at run time.
 *
 * Two facts flow down the calls until nothing changes: which dummies may be the same storage, and
 * which COMMON, module or host variables a dummy may be. What a routine uses and writes flows up.
 * Only the files that name a routine on such a chain are read. */
#include "base/files.h"
#include "lang/fortran/calls.h"
#include "lang/fortran/fortran.h"

#include <string.h>

typedef struct {
    GHashTable *twins;   /* the other dummies that it may share storage with */
    GHashTable *globals; /* the variables that it may be, of any file */
    bool is_written;
} Dummy;

typedef struct {
    const char *path, *text; /* in lower case; NULL once the file has been read */
} Candidate;

typedef struct {
    Arena *arena;
    const Unit *unit;
    CallGraph graph;
    GHashTable *dummies; /* by entity */
    GHashTable *reached; /* by Caller: whether its callees write each global that they use */
    GHashTable *wanted;  /* the names whose callers matter */
    GHashTable *entered; /* the callers whose callees matter, as they may use a dummy's global */
    VECTOR(Candidate) candidates;
    bool has_news;
} Flow;

enum { REACH_READS = 1, REACH_WRITES };

static Dummy *dummy_of(Flow *flow, const Entity *entity)
{
    Dummy *dummy = g_hash_table_lookup(flow->dummies, entity);
    if (!dummy) {
        dummy = ARENA_NEW(flow->arena, Dummy);
        dummy->twins = arena_pointer_table(flow->arena);
        dummy->globals = arena_pointer_table(flow->arena);
        g_hash_table_insert(flow->dummies, (void *)entity, dummy);
    }
    return dummy;
}

static void add(Flow *flow, GHashTable *set, const void *item)
{
    flow->has_news |= g_hash_table_add(set, (void *)item);
}

static bool is_global(const Entity *entity)
{
    return entity->symbol.kind == SYMBOL_GLOBAL;
}

static bool has_same_name(const Entity *a, const Entity *b)
{
    return g_ascii_strcasecmp(a->origin->symbol.name, b->origin->symbol.name) == 0;
}

/* Whether a scope has a member of that name at the same place in the COMMON block. */
static bool has_same_member(const Entity *member, const Scope *scope)
{
    g_autofree char *key = g_ascii_strdown(member->origin->symbol.name, -1);
    const Entity *other = g_hash_table_lookup(scope->entities, key);
    if (!other || g_strcmp0(other->common, member->common) || other->place != member->place ||
        !type_equal(other->symbol.type, member->symbol.type))
        return false;
    const char *bounds = member->definition.text;
    return !member->rank ||
           strncmp(bounds, other->definition.text, (size_t)(line_skip_group(bounds) - bounds)) == 0;
}

/* The COMMON block that it is in, perhaps by an EQUIVALENCE; or NULL. */
static const char *block_of(const Entity *entity)
{
    const Entity *other = entity;
    while (!other->common && other->partner != entity)
        other = other->partner;
    return other->common;
}

/* Members of a COMMON block may overlap, unless both scopes list it alike. */
static bool share_storage(const Entity *a, const Entity *b)
{
    if (a->origin == b->origin ||
        (a->scope == b->scope && a->symbol.overlay && a->symbol.overlay == b->symbol.overlay))
        return true;
    if (block_of(a) && !g_strcmp0(block_of(a), block_of(b)))
        return !a->common || !b->common || has_same_name(a, b) || !has_same_member(a, b->scope) ||
               !has_same_member(b, a->scope);
    return a->scope->name && !g_strcmp0(a->scope->name, b->scope->name) && has_same_name(a, b);
}

static bool may_be_global(Flow *flow, const Entity *dummy, const Entity *global)
{
    GHashTableIter globals;
    void *other = NULL;
    if (!dummy->is_dummy || !is_global(global))
        return false;
    for (g_hash_table_iter_init(&globals, dummy_of(flow, dummy)->globals);
         g_hash_table_iter_next(&globals, &other, NULL);)
        if (share_storage(other, global))
            return true;
    return false;
}

static bool have_other_names(Flow *flow, const Entity *a, const Entity *b)
{
    return (a->is_dummy && g_hash_table_contains(dummy_of(flow, a)->twins, b)) ||
           may_be_global(flow, a, b) || may_be_global(flow, b, a);
}

/* Whether two sections have different numbers as some subscript. */
static bool are_other_sections(const char *a, const char *b)
{
    if (*line_find(a + 1, ":") != ':' || *line_find(b + 1, ":") != ':')
        return false;
    do {
        const char *one = a + 1, *other = b + 1;
        a = line_find(one, ",");
        b = line_find(other, ",");
        if (line_skip_digits(one) == a && line_skip_digits(other) == b &&
            g_ascii_strtoll(one, NULL, 10) != g_ascii_strtoll(other, NULL, 10))
            return true;
    } while (*a == ',' && *b == ',');
    return false;
}

/* Of one variable. An element stands for the rest of its array too. */
static bool are_other_parts(const char *a, const char *b)
{
    while (*a && *b) {
        if (*a == '(' && *b == '(' && are_other_sections(a, b))
            return true;
        a = line_skip_group(a);
        b = line_skip_group(b);
        if (*a != '%' || *b != '%')
            break;
        const char *one = a + 1, *other = b + 1;
        a = line_skip_name(one);
        b = line_skip_name(other);
        if (a - one != b - other || strncmp(one, other, (size_t)(a - one)) != 0)
            return true;
    }
    return false;
}

/* Whether the program points one at the other, or both at a third. */
static bool are_linked(const Flow *flow, const Actual *a, const Actual *b)
{
    const bool may_point = a->root->is_pointer || b->root->is_pointer || strchr(a->parts, '%') ||
                           strchr(b->parts, '%');
    if (!may_point || g_str_equal(a->last, b->last))
        return false;
    const StringList one = calls_meanings(&flow->graph, a->last),
                     other = calls_meanings(&flow->graph, b->last);
    for (int i = 0; i < one.count; i++)
        for (int k = 0; k < other.count; k++)
            if (g_str_equal(one.items[i], other.items[k]))
                return true;
    return false;
}

static bool may_overlap(Flow *flow, const Actual *a, const Actual *b)
{
    if (are_linked(flow, a, b))
        return true;
    if (a->root->origin == b->root->origin)
        return !are_other_parts(a->parts, b->parts);
    return share_storage(a->root, b->root) || have_other_names(flow, a->root, b->root);
}

/* The dummy that gets an actual, if it names the actual's storage. `skipped` leaves out the object.
 */
static Entity *dummy_for(const Callee *callee, const Call *call, int index, int skipped)
{
    const Actual *actual = &call->actuals.items[index];
    for (int i = 0; actual->root && i < callee->dummies.count; i++) {
        Entity *dummy = callee->dummies.items[i];
        if (dummy && (actual->keyword ? g_ascii_strcasecmp(actual->keyword, dummy->symbol.name) == 0
                                      : i == index - skipped))
            return dummy->is_value ? NULL : dummy;
    }
    return NULL;
}

static const char *key_of(Flow *flow, const Entity *entity)
{
    return arena_defer(flow->arena, g_ascii_strdown(entity->symbol.name, -1), g_free);
}

static void pass_down(Flow *flow, Caller *caller, const Actual *actual, const Entity *to)
{
    Dummy *dummy = dummy_of(flow, to);
    const Entity *root = actual->root;
    if (to->symbol.kind == SYMBOL_ROUTINE || to->kind == ENTITY_UNSEEN)
        flow->has_news |= calls_link(&flow->graph, key_of(flow, to), actual->last);
    if (dummy->is_written)
        add(flow, caller->written, root);
    if (is_global(root))
        add(flow, dummy->globals, root);
    if (!root->is_dummy || root == to)
        return;
    GHashTableIter globals;
    void *global = NULL;
    for (g_hash_table_iter_init(&globals, dummy_of(flow, root)->globals);
         g_hash_table_iter_next(&globals, &global, NULL);)
        add(flow, dummy->globals, global);
}

static void bind_arguments(Flow *flow, Caller *caller, const Call *call, const Callee *callee,
                           int skipped)
{
    const Actual *actuals = call->actuals.items;
    for (int i = skipped; i < call->actuals.count; i++) {
        const Entity *dummy = dummy_for(callee, call, i, skipped);
        if (!dummy)
            continue;
        pass_down(flow, caller, &actuals[i], dummy);
        for (int k = skipped; k < i; k++) {
            const Entity *other = dummy_for(callee, call, k, skipped);
            if (other && other != dummy && may_overlap(flow, &actuals[i], &actuals[k])) {
                add(flow, dummy_of(flow, dummy)->twins, other);
                add(flow, dummy_of(flow, other)->twins, dummy);
            }
        }
    }
}

static GHashTable *reached_by(Flow *flow, const Caller *caller)
{
    GHashTable *reached = g_hash_table_lookup(flow->reached, caller);
    if (!reached) {
        reached = arena_pointer_table(flow->arena);
        g_hash_table_insert(flow->reached, (void *)caller, reached);
    }
    return reached;
}

/* Adds the globals among the keys of `from`, which are a callee's own or those that it reaches. */
static void reach(Flow *flow, GHashTable *into, GHashTable *from, GHashTable *written)
{
    GHashTableIter entries;
    void *entity = NULL, *value = NULL;
    for (g_hash_table_iter_init(&entries, from);
         into != from && g_hash_table_iter_next(&entries, &entity, &value);) {
        const int how =
            written ? REACH_READS + g_hash_table_contains(written, entity) : GPOINTER_TO_INT(value);
        if (is_global(entity) && how > GPOINTER_TO_INT(g_hash_table_lookup(into, entity))) {
            g_hash_table_insert(into, entity, GINT_TO_POINTER(how));
            flow->has_news = true;
        }
    }
}

static bool is_wanted(const Flow *flow, const char *name)
{
    const StringList names = calls_meanings(&flow->graph, name);
    for (int i = 0; i < names.count; i++)
        if (g_hash_table_contains(flow->wanted, names.items[i]))
            return true;
    return false;
}

/* A caller's callers matter if it passes a dummy on, and so does one that is given a routine. */
static void widen(Flow *flow, const Call *call)
{
    const bool matters = is_wanted(flow, call->name);
    for (int i = 0; i < call->actuals.count; i++) {
        const Actual *actual = &call->actuals.items[i];
        const Entity *root = actual->root;
        if (matters && root && root->is_dummy && root->scope->owner &&
            !g_hash_table_contains(flow->wanted, key_of(flow, root->scope->owner)))
            add(flow, flow->wanted, key_of(flow, root->scope->owner));
        if (root && root->symbol.kind == SYMBOL_ROUTINE && is_wanted(flow, actual->last))
            add(flow, flow->wanted, call->name);
    }
}

static void follow_call(Flow *flow, Caller *caller, const Call *call)
{
    const CalleeList callees = calls_callees(&flow->graph, call->name);
    const bool is_entered = g_hash_table_contains(flow->entered, caller);
    widen(flow, call);
    if (is_entered && call->is_users)
        add(flow, flow->wanted, call->name);
    for (int i = 0; i < callees.count; i++) {
        const Caller *body = callees.items[i]->body;
        for (int skipped = 0; skipped <= call->is_bound; skipped++)
            bind_arguments(flow, caller, call, callees.items[i], skipped);
        if (is_entered)
            add(flow, flow->entered, body);
        reach(flow, reached_by(flow, caller), body->used, body->written);
        reach(flow, reached_by(flow, caller), reached_by(flow, body), NULL);
    }
    /* A routine that was not read is taken to write the arrays that it is given. */
    for (int i = 0; callees.count == 0 && i < call->actuals.count; i++) {
        const Entity *root = call->actuals.items[i].root;
        if (root && root->rank && root->is_written && !root->is_input)
            add(flow, caller->written, root);
    }
}

static void follow_caller(Flow *flow, Caller *caller)
{
    const EntityList *dummies = &caller->scope->dummies;
    for (int i = 0; caller->unit == flow->unit && i < dummies->count; i++)
        if (g_hash_table_size(dummy_of(flow, dummies->items[i])->globals))
            add(flow, flow->entered, caller);
    for (int i = 0; i < caller->calls.count; i++)
        follow_call(flow, caller, &caller->calls.items[i]);
    GHashTableIter written;
    void *entity = NULL;
    for (g_hash_table_iter_init(&written, caller->written);
         g_hash_table_iter_next(&written, &entity, NULL);)
        if (((const Entity *)entity)->is_dummy && !dummy_of(flow, entity)->is_written)
            flow->has_news = dummy_of(flow, entity)->is_written = true;
}

/* In fixed form no blank need follow CALL. */
static bool names_wanted(const Flow *flow, const char *text)
{
    for (const char *at = text; *at; at = MAX(at + 1, line_skip_name(at))) {
        g_autofree char *word =
            g_ascii_isalpha(*at) ? g_strndup(at, (gsize)(line_skip_name(at) - at)) : NULL;
        const char *called = word ? line_after(word, "call") : NULL;
        if (word && (g_hash_table_contains(flow->wanted, word) ||
                     (called && g_hash_table_contains(flow->wanted, called))))
            return true;
    }
    return false;
}

static void read_callers(Flow *flow)
{
    GHashTableIter links;
    void *name = NULL;
    for (g_hash_table_iter_init(&links, flow->graph.links);
         g_hash_table_iter_next(&links, &name, NULL);)
        if (is_wanted(flow, name))
            add(flow, flow->wanted, name);
    const ReadOptions *options = &((const UnitDetails *)flow->unit->details)->options;
    for (int i = 0; i < flow->candidates.count; i++) {
        Candidate *file = &flow->candidates.items[i];
        if (!file->text || !names_wanted(flow, file->text))
            continue;
        file->text = NULL;
        const Unit *unit = language_read(flow->arena, file->path, options, &(Diag){0});
        if (unit)
            calls_add_unit(&flow->graph, unit);
        flow->has_news = true;
    }
}

static void list_candidates(Flow *flow)
{
    const UnitDetails *details = flow->unit->details;
    const StringList *paths = &details->options.other_sources;
    for (int i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        const bool is_other =
            language_of_path(path) == &language_fortran && !path_is_same_file(path, details->path);
        const char *text = is_other ? file_read(flow->arena, path, NULL) : NULL;
        if (text)
            VECTOR_PUSH(
                flow->arena, &flow->candidates,
                (Candidate){path, arena_defer(flow->arena, g_ascii_strdown(text, -1), g_free)});
    }
}

static void mark_pair(const Flow *flow, Entity *dummy, Entity *other)
{
    dummy->symbol.is_indirect = dummy->symbol.is_exposed = other->symbol.is_exposed = true;
    /* One work array serves as reals and as integers. */
    const Type *one = dummy->symbol.type, *another = other->symbol.type;
    if (!type_equal(one->rank ? one->element : one, another->rank ? another->element : another))
        ((Unit *)flow->unit)->rules.strict_aliasing = false;
}

static void mark_dummy(Flow *flow, const Caller *caller, Entity *dummy)
{
    const bool is_written = dummy_of(flow, dummy)->is_written;
    GHashTableIter others;
    void *key = NULL, *how = NULL;
    for (g_hash_table_iter_init(&others, caller->used);
         g_hash_table_iter_next(&others, &key, NULL);) {
        Entity *other = key;
        if (other != dummy && (is_written || g_hash_table_contains(caller->written, other)) &&
            have_other_names(flow, dummy, other))
            mark_pair(flow, dummy, other);
    }
    for (g_hash_table_iter_init(&others, reached_by(flow, caller));
         g_hash_table_iter_next(&others, &key, &how);)
        if ((is_written || GPOINTER_TO_INT(how) == REACH_WRITES) &&
            have_other_names(flow, dummy, key))
            mark_pair(flow, dummy, key);
}

void fortran_note_callers(const Unit *unit)
{
    Arena *arena = arena_new();
    Flow flow = {.arena = arena,
                 .unit = unit,
                 .graph = calls_new(arena),
                 .dummies = arena_pointer_table(arena),
                 .reached = arena_pointer_table(arena),
                 .entered = arena_pointer_table(arena),
                 .wanted = arena_string_table(arena)};
    calls_add_unit(&flow.graph, unit);
    const int own = flow.graph.callers.count;
    GHashTableIter entries;
    void *key = NULL;
    for (g_hash_table_iter_init(&entries, flow.graph.callees);
         g_hash_table_iter_next(&entries, &key, NULL);)
        g_hash_table_add(flow.wanted, key);
    list_candidates(&flow);
    do {
        flow.has_news = false;
        for (int i = 0; i < flow.graph.callers.count; i++)
            follow_caller(&flow, flow.graph.callers.items[i]);
        if (!flow.has_news)
            read_callers(&flow);
    } while (flow.has_news);
    for (int i = 0; i < own; i++) {
        const Caller *caller = flow.graph.callers.items[i];
        for (g_hash_table_iter_init(&entries, caller->used);
             g_hash_table_iter_next(&entries, &key, NULL);)
            if (((const Entity *)key)->is_dummy)
                mark_dummy(&flow, caller, key);
    }
    arena_free(arena);
}
