/* Checks that each name in the output means what it should. In copied text that is what it meant
 * where it came from, and in new text what the tree says. Where C++ can name that in full, the name
 * is repaired. */
#include "lang/c/bind/checker.h"

#include <string.h>

static const Entity *intended_by(const Checker *checker, const void *key)
{
    return g_hash_table_lookup(checker->before->intended, key);
}

/* The mark that declares one of the output's local variables, if that is new text. */
static const Mark *new_declaration(const Checker *checker, const Entity *found)
{
    const Mark *mark = found->offset < 0 ? NULL : checker->mark_at[checker->ink_at[found->offset]];
    return mark && mark->kind == MARK_DECLARATION ? mark : NULL;
}

/* Where the user's text declares one of the output's local names, if that was copied; else -1. */
static int declared_at(const Checker *checker, const Entity *found)
{
    return found->offset < 0 ? -1 : checker->origin_at[checker->ink_at[found->offset]];
}

/* Whether an entity of the output is one of the user's text. */
static bool is_same(const Checker *checker, const Entity *found, const Entity *wanted)
{
    const Mark *declaration = new_declaration(checker, found);
    if (declaration)
        found = intended_by(checker, declaration->key);
    return found && (declaration ? found->offset : declared_at(checker, found)) == wanted->offset &&
           g_str_equal(found->key, wanted->key) && g_strcmp0(found->home, wanted->home) == 0 &&
           (!wanted->nested || g_strcmp0(found->nested, wanted->nested) == 0);
}

static int origin_of(const Checker *checker, const Mark *mark, int ink)
{
    return mark->kind == MARK_COPY ? checker->origin_at[ink]
                                   : (int)((const char *)mark->key - checker->unit->source->text);
}

/* What the user's text means at an offset: `found` if that is among it, else something with its
 * name, else anything. `found` may be NULL. */
static const Entity *meant_at(const Checker *checker, int offset, const Entity *found)
{
    const NameUses *names = &checker->before->names;
    const Entity *meant = NULL;
    for (int i = bindings_name_at(checker->before, offset);
         i < names->count && names->items[i].offset == offset; i++) {
        const Entity *entity = names->items[i].entity;
        if (found && is_same(checker, found, entity))
            return entity;
        if (!meant || (found && g_str_equal(found->name, entity->name)))
            meant = entity;
    }
    return meant;
}

static bool is_letter(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

static int line_of(const Checker *checker, int offset)
{
    return span_line((Span){checker->unit->source, offset, offset});
}

static bool is_word_at(const char *text, const char *word)
{
    const size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && !is_letter(text[length]);
}

/* The names that the printer itself brings in. */
static bool is_library_name_at(const Checker *checker, int ink)
{
    const char *text = checker->output->text + checker->offset_at[ink];
    const Mark *mark = checker->mark_at[ink];
    return (!mark || (mark->kind == MARK_NAME && !intended_by(checker, mark->key))) &&
           (is_word_at(text, "malloc") || is_word_at(text, "free") || is_word_at(text, "size_t") ||
            is_word_at(text, "uintptr_t"));
}

static bool respell(Checker *checker, int ink, const void *key, const char *spelling)
{
    const Routine *routine = checker_routine_at(checker, ink);
    const RoutineDetails *details = routine ? routine->details : NULL;
    if (!details || !spelling || g_hash_table_contains(details->respelt, key))
        return false;
    g_hash_table_insert(details->respelt, (void *)key, (void *)spelling);
    VECTOR_PUSH(checker->unit->arena, checker->repairs, (Repair){routine, key});
    checker->has_repaired = true;
    return true;
}

static bool follows_qualifier(const Checker *checker, int ink)
{
    const char *end = checker->output->text + checker->offset_at[MAX(ink - 1, 0)];
    return *end == '.' || (ink > 1 && (!strncmp(end - 1, "::", 2) || !strncmp(end - 1, "->", 2)));
}

bool check_repair_name(Checker *checker, int ink)
{
    const UnitDetails *details = checker->unit->details;
    if (ink < 0)
        return false;
    if (!checker->mark_at[ink] && checker->output->text[checker->offset_at[ink]] == '(')
        ink++; /* a cast's type */
    if (is_library_name_at(checker, ink))
        return respell(checker, ink, RESPELT_LIBRARY, "");
    const Mark *mark = checker->mark_at[ink];
    if (!mark || !details->is_cpp || (mark->kind != MARK_NAME && mark->kind != MARK_COPY))
        return false;
    if (mark->kind == MARK_NAME) {
        const Entity *wanted = intended_by(checker, mark->key);
        return wanted && respell(checker, ink, mark->key, wanted->spelling);
    }
    const char *text = checker->unit->source->text + checker->origin_at[ink];
    const Entity *wanted = meant_at(checker, checker->origin_at[ink], NULL);
    return wanted && is_word_at(text, wanted->name) && !follows_qualifier(checker, ink) &&
           respell(checker, ink, text, wanted->spelling);
}

/* `offset` is where the user's text declares it, or -1. */
static const char *describe(const Checker *checker, const Entity *entity, int offset)
{
    const UnitDetails *details = checker->unit->details;
    if (offset >= 0)
        return arena_printf(checker->arena, "the '%s' of line %d", entity->name,
                            line_of(checker, offset));
    if (entity->offset >= 0)
        return arena_printf(checker->arena, "a local '%s'", entity->name);
    if (entity->is_macro)
        return arena_printf(checker->arena, "the macro '%s'", entity->name);
    const bool is_plain = !details->is_cpp && g_str_has_prefix(entity->key, "::");
    const char *name = entity->key + (is_plain ? 2 : 0), *type = strstr(name, ", ");
    return type && !memchr(name, '<', (size_t)(type - name))
               ? arena_printf(checker->arena, "'%.*s' of type '%s'", (int)(type - name), name,
                              type + 2)
               : arena_printf(checker->arena, "%s'%s'", is_plain ? "the file's " : "", name);
}

static void report_macro(Checker *checker, int ink, const Entity *macro)
{
    checker_fail(checker, ink, MISMATCH_NAME,
                 "the macro '%s' may expand differently where the new code would stand",
                 macro->name);
}

/* `wanted` is NULL for something of whet's own, or for a word that named nothing. */
static void report(Checker *checker, int ink, const Entity *found, const Entity *wanted)
{
    if (check_repair_name(checker, ink))
        return;
    if (found->is_macro && wanted && wanted->is_macro)
        report_macro(checker, ink, found);
    else
        checker_fail(checker, ink, MISMATCH_NAME, "in the new code '%s' would mean %s%s%s",
                     found->name, describe(checker, found, declared_at(checker, found)),
                     wanted ? ", not " : "",
                     wanted ? describe(checker, wanted, wanted->offset) : "");
}

static void check_copied(Checker *checker, const Mark *mark, int ink, const Entity *found)
{
    const int origin = origin_of(checker, mark, ink);
    const Entity *wanted = meant_at(checker, origin, found);
    if (!wanted || !is_same(checker, found, wanted))
        report(checker, ink, found, wanted);
}

static void check_new(Checker *checker, const Mark *mark, int ink, const Entity *found)
{
    const Entity *wanted = intended_by(checker, mark->key);
    const Mark *declaration = new_declaration(checker, found);
    if (declaration && declaration->key == mark->key)
        return;
    /* The names in a constant's body stand at its own, and a macro may stand for its own name. */
    if (found->is_macro ? g_str_equal(found->key, arena_printf(checker->arena, "#define %s %s",
                                                               found->name, found->name))
                        : wanted && wanted->is_macro)
        return;
    if (wanted ? !is_same(checker, found, wanted) : declaration != NULL)
        report(checker, ink, found, wanted);
}

/* The scopes and template arguments in a name are right if what it comes to is. */
static bool is_last_part(const Checker *checker, const Mark *mark, const NameUse *use)
{
    const int end = checker->offset_at[mark->end - 1] + 1;
    return use->offset + (int)strlen(use->entity->name) == end ||
           (use->entity->is_macro && mark->kind == MARK_NAME && intended_by(checker, mark->key));
}

/* An accessor's operator is what the printer means to call; see Route. */
static bool is_operator(const Entity *entity)
{
    const char *sign =
        g_str_has_prefix(entity->name, "operator") ? entity->name + strlen("operator") : "";
    return g_ascii_ispunct(*sign) && !strchr("_([", *sign);
}

/* New code may call a getter that the program never did, whose text has not changed. */
static bool is_in_new_instance(const Checker *checker, const Mark *mark, const NameUse *use)
{
    const NameUses *names = &checker->before->names;
    if (!use->instance || !mark || mark->kind != MARK_COPY || mark->owner)
        return false;
    const int origin = checker->origin_at[checker->ink_at[use->offset]];
    for (int i = bindings_name_at(checker->before, origin);
         i < names->count && names->items[i].offset == origin; i++)
        if (g_strcmp0(names->items[i].instance, use->instance) == 0)
            return false;
    return true;
}

static void check_use(Checker *checker, const NameUse *use)
{
    const int ink = checker->ink_at[use->offset];
    const Mark *mark = checker->mark_at[ink];
    const Entity *found = use->entity;
    /* Only a template's own text shows where its parameters are named. */
    const bool is_in_all_instances = !use->instance && (found->is_macro || found->offset >= 0);
    if (mark && !is_in_all_instances && !checker_is_for(mark, use->instance))
        return;
    if (is_in_new_instance(checker, mark, use))
        return;
    if (!mark && is_operator(found)) {
        if (!found->is_system)
            checker_fail(checker, ink, MISMATCH_NAME, "the new code would call %s",
                         describe(checker, found, -1));
    } else if (is_library_name_at(checker, ink) && !new_declaration(checker, found)) {
        if (!found->is_system)
            report(checker, ink, found, NULL);
    } else if (mark && (mark->kind == MARK_COPY ||
                        (mark->kind == MARK_RESPELT && is_last_part(checker, mark, use)))) {
        check_copied(checker, mark, ink, found);
    } else if (mark && mark->kind == MARK_NAME && is_last_part(checker, mark, use)) {
        check_new(checker, mark, ink, found);
    }
}

/* Whether text has __func__, __FUNCTION__ or __PRETTY_FUNCTION__. A length of -1 means all. */
static bool asks_routine_name(const char *text, int length)
{
    return text &&
           (g_strstr_len(text, length, "__func__") || g_strstr_len(text, length, "_FUNCTION__"));
}

/* Of text that comes from another routine. */
static void check_moved(Checker *checker, const Mark *mark)
{
    const NameUses *names = &checker->before->names;
    const int begin = checker->origin_at[mark->begin], last = checker->origin_at[mark->end - 1];
    if (mark->owner->span.begin <= begin && last < mark->owner->span.end)
        return;
    if (asks_routine_name(checker->unit->source->text + begin, MAX(last + 1 - begin, 0)))
        checker_fail(checker, mark->begin, MISMATCH_NAME,
                     "'__func__' would name another routine where the new code would stand");
    for (int i = bindings_name_at(checker->before, begin);
         i < names->count && names->items[i].offset <= last; i++)
        if (names->items[i].entity->is_placed ||
            asks_routine_name(names->items[i].entity->nested, -1))
            report_macro(checker, mark->begin, names->items[i].entity);
}

/* Whether clang saw a name or a declaration at this place, or it lies in a comment. */
static bool is_accounted_for(const Checker *checker, int ink)
{
    const int origin = checker->origin_at[ink];
    const SpanList *comments = &checker->unit->comments;
    bool is = meant_at(checker, origin, NULL);
    for (int i = 0; i < comments->count && !is; i++)
        is = comments->items[i].begin <= origin && origin < comments->items[i].end;
    for (int i = 0; i < checker->nodes.count && !is; i++)
        is = checker->nodes.items[i].begin == checker->offset_at[ink];
    return is;
}

/* A directive's clause, or text that only another build reads, would keep a variable's old name. */
static void check_renamed(Checker *checker, const Mark *declaration)
{
    const char *text = checker->output->text, *name = declaration->old_name;
    for (int i = 0; i < checker->marks.count; i++) {
        const Mark *copy = &checker->marks.items[i];
        if (copy->kind != MARK_COPY || copy->owner != declaration->owner)
            continue;
        for (int ink = copy->begin; ink < copy->end; ink++) {
            const char *word = text + checker->offset_at[ink];
            if (is_word_at(word, name) && !is_letter(word[-1]) && !is_accounted_for(checker, ink))
                checker_fail(
                    checker, ink, MISMATCH_NAME,
                    "'%s' would hide another of that name, and cannot be renamed on line %d", name,
                    line_of(checker, checker->origin_at[ink]));
        }
    }
}

void check_names(Checker *checker)
{
    for (int i = 0; i < checker->marks.count; i++)
        if (checker->marks.items[i].old_name)
            check_renamed(checker, &checker->marks.items[i]);
    for (int i = 0; i < checker->marks.count; i++)
        if (checker->marks.items[i].kind == MARK_COPY && checker->marks.items[i].owner)
            check_moved(checker, &checker->marks.items[i]);
    for (int i = 0; i < checker->after->names.count; i++)
        check_use(checker, &checker->after->names.items[i]);
}
