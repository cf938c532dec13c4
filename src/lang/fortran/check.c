/* The output check. The unit is printed with a mark above each new statement and read again. Each
 * name must then mean there what the printer meant by it, and each expression have its type. The
 * compiler has the last word on whether the text is valid: it rejects many a constant expression,
 * such as CHAR(300), also where that never runs. */
#include "lang/fortran/compiler.h"
#include "lang/fortran/fortran.h"
#include "lang/fortran/print/trace.h"
#include "lang/fortran/read/reader.h"

#include <string.h>

typedef struct {
    const Unit *unit;
    const UnitDetails *old, *new;
    GHashTable *statements; /* those that were read again, by where they start */
    Mismatches found;
    bool has_repaired;
} Check;

/* A statement of the tree, and where it has come to stand. */
typedef struct {
    const Meaning *meaning;
    Scope *scope;
} Place;

static void report(Check *check, const Meaning *meaning, const char *code, const char *text,
                   const char *problem)
{
    Arena *arena = check->unit->arena;
    const Refusal *refusal =
        refusal_new(arena, meaning->stmt->span, code, "'%s' %s", text, problem);
    VECTOR_PUSH(arena, &check->found, (Mismatch){meaning->routine, refusal});
}

static int index_of(const UnitDetails *details, const Scope *scope)
{
    for (int i = 0; i < details->routines.count; i++)
        if (details->routines.items[i] == scope)
            return i;
    return -1;
}

/* Passes give whole numbers and truth values C's types, which only matters if range is lost. */
static bool keeps_type(const Type *meant, const Type *read)
{
    const Type *a = fortran_element(meant), *b = fortran_element(read);
    if (!type_is_arithmetic(a) || !a->size)
        return true;
    if (a->kind != b->kind || meant->rank != read->rank)
        return false;
    return a->kind == TYPE_BOOLEAN || a->size == b->size ||
           (a->kind == TYPE_INTEGER && a->size < b->size);
}

/* A routine outside any module stands for the callers' bare declarations of it too. */
static bool has_interface(const Entity *routine)
{
    return routine->inner && (routine->scope->kind != SCOPE_MODULE || routine->scope->name);
}

/* Whether an entity of the old text and one of the new have the same declaration. */
static bool correspond(const Check *check, const Entity *old, const Entity *new)
{
    const Symbol *a = &old->origin->symbol, *b = &new->origin->symbol;
    if (a->kind == SYMBOL_ROUTINE && b->kind == SYMBOL_ROUTINE && a->link_name && b->link_name)
        return g_str_equal(a->link_name, b->link_name) &&
               (new->inner || (!has_interface(old) && keeps_type(a->type, b->type)));
    Scope *was = old->origin->scope, *is = new->origin->scope;
    /* What may come from a file that was not read is declared wherever it is first met. */
    if (old->kind == ENTITY_UNSEEN && new->kind == ENTITY_UNSEEN) {
        was = scope_unit(was);
        is = scope_unit(is);
    }
    return g_ascii_strcasecmp(a->name, b->name) == 0 && was->kind == is->kind &&
           !g_strcmp0(was->name, is->name) &&
           index_of(check->old, scope_unit(was)) == index_of(check->new, scope_unit(is));
}

static Scope *old_scope(const Place *place)
{
    return ((const RoutineDetails *)place->meaning->routine->details)->scope;
}

/* A name with only a type is the function if the user has called it so. */
static bool is_intrinsic_there(const Place *place, const Entity *entity, const char *key)
{
    if (!entity || entity->kind == ENTITY_INTRINSIC || !fortran_is_intrinsic(key))
        return true;
    const Entity *old = scope_find(old_scope(place), key, &(bool){false});
    if (entity->kind == ENTITY_UNSEEN && !entity->base && !entity->is_generic)
        return !old || (old->kind == ENTITY_UNSEEN && !old->base);
    return entity->scope->kind != SCOPE_CONSTRUCT && old && old->is_intrinsic;
}

static bool is_intrinsic(const NameUse *use)
{
    return !use->symbol || (use->symbol->kind == SYMBOL_ROUTINE && !use->symbol->span.source);
}

static bool binds(const Check *check, const Place *place, const NameUse *use, const Entity *entity)
{
    if (is_intrinsic(use))
        return is_intrinsic_there(place, entity, use->key);
    if (!entity)
        return false;
    if (use->is_declared)
        return entity->base && scope_unit(entity->scope) == scope_unit(place->scope);
    const Entity *meant = entity_of(use->symbol);
    return meant ? correspond(check, meant, entity) : entity->symbol.kind == use->symbol->kind;
}

/* A module cannot be used inside itself, nor ahead of its own text. */
static bool can_be_used(const Check *check, const Place *place, const Entity *entity)
{
    const Scope *routine = old_scope(place);
    const Span span = entity->symbol.span;
    for (const Scope *host = routine; host; host = host->host)
        if (host == entity->scope || (host->kind == SCOPE_MODULE && !host->name))
            return false;
    return entity_is_exported(entity) &&
           (span.source != check->unit->source || span.begin < place->meaning->routine->span.begin);
}

static bool repair(Check *check, const Place *place, const NameUse *use)
{
    Repairs *repairs = ((const RoutineDetails *)place->meaning->routine->details)->repairs;
    if (!use->symbol || use->is_declared || !check->old->scanned->settings.has_block ||
        symbol_list_has(&repairs->symbols, use->symbol))
        return false;
    const Entity *entity = entity_of(use->symbol);
    if (entity ? !can_be_used(check, place, entity->origin) : !is_intrinsic(use))
        return false;
    symbol_list_add(repairs->arena, &repairs->symbols, use->symbol);
    return check->has_repaired = true;
}

/* Whether a name that the printer chose was expanded as a macro. */
static bool is_macro(const Check *check, const NameUse *use)
{
    return !use->symbol && g_hash_table_contains(check->new->scanned->growth, use->key);
}

static void check_names(Check *check, const Place *place)
{
    const Meaning *meaning = place->meaning;
    for (int i = 0; i < meaning->names.count; i++) {
        const NameUse *use = &meaning->names.items[i];
        const Entity *entity = scope_find(place->scope, use->key, &(bool){false});
        if (is_macro(check, use)) {
            report(check, meaning, MISMATCH_NAME, use->key,
                   "is a macro here, and the new code needs the function");
        } else if (!binds(check, place, use, entity)) {
            if (!repair(check, place, use))
                report(check, meaning, MISMATCH_NAME, use->symbol ? use->symbol->name : use->key,
                       "would mean something else here; rename one of the two");
        } else if (use->is_declared && !keeps_type(use->symbol->type, entity->symbol.type)) {
            report(check, meaning, MISMATCH_TYPE, use->key, "would be declared with another type");
        }
    }
}

static bool has_same_form(const Expr *a, const Expr *b)
{
    return a->kind == b->kind && a->operands.count == b->operands.count &&
           a->kind != EXPR_INTRINSIC &&
           ((a->kind != EXPR_UNARY && a->kind != EXPR_BINARY) || a->as.op == b->as.op);
}

/* The first part of `meant` that was read with another type, or NULL. The printer spells some nodes
 * as others, whose types the reader may not know. */
static const Expr *find_retyped(const Expr *meant, const Expr *read)
{
    meant = expr_strip(meant);
    read = expr_strip(read);
    const bool is_same = has_same_form(meant, read);
    for (int i = meant->kind == EXPR_CALL; is_same && i < meant->operands.count; i++) {
        const Expr *part = find_retyped(meant->operands.items[i], read->operands.items[i]);
        if (part)
            return part;
    }
    const Type *type = fortran_element(read->type);
    if (type->kind == TYPE_UNKNOWN)
        return type_is_arithmetic(meant->type) && read->kind == EXPR_LITERAL ? meant : NULL;
    /* Fortran does not widen short integers, as the passes' arithmetic does. */
    const bool is_short = type->kind == TYPE_INTEGER && meant->type->kind == TYPE_INTEGER &&
                          meant->type->size == sizeof(int) && meant->operands.count > 0;
    return is_short || keeps_type(meant->type, read->type) ? NULL : meant;
}

static void check_types(Check *check, const Meaning *meaning, const Stmt *read)
{
    const Stmt *meant = meaning->stmt;
    if (!read || read->kind != meant->kind ||
        !(meant->kind == STMT_EVALUATE || meant->kind == STMT_IF ||
          (meant->kind == STMT_ASSIGN && !meant->as.assign.op)))
        return;
    for (int i = 0; i < stmt_expr_count(meant); i++) {
        const Expr *part = find_retyped(stmt_expr(meant, i), stmt_expr(read, i));
        if (part)
            report(check, meaning, MISMATCH_TYPE, expr_describe(check->unit->arena, part),
                   "would have another type here");
    }
}

static Scope *new_scope(const Check *check, const Routine *routine)
{
    const Scope *old = ((const RoutineDetails *)routine->details)->scope;
    return check->new->routines.items[index_of(check->old, old)];
}

static void check_statement(Check *check, const Meaning *meaning, int offset)
{
    const ScannedFile *scanned = check->new->scanned;
    const LogicalLine *line =
        &scanned->lines.items[MIN(scanned_find(scanned, offset), scanned->lines.count - 1)];
    Scope *routine = new_scope(check, meaning->routine);
    check_names(check, &(Place){meaning, details_scope_at(check->new, routine, line)});
    check_types(check, meaning,
                g_hash_table_lookup(check->statements, GINT_TO_POINTER(line->span.begin)));
}

/* A variable that is not declared belongs to the host only while the host names it. */
static void check_hosts(Check *check)
{
    Arena *arena = check->unit->arena;
    for (int i = 0; i < check->old->routines.count; i++) {
        const Scope *old = check->old->routines.items[i], *new = check->new->routines.items[i];
        for (int k = 0; k < old->own.count; k++) {
            const Symbol *symbol = &old->own.items[k]->symbol;
            g_autofree char *key = g_ascii_strdown(symbol->name, -1);
            if (old->own.items[k]->is_used_inside && !g_hash_table_contains(new->entities, key))
                VECTOR_PUSH(arena, &check->found,
                            (Mismatch){NULL, refusal_new(arena, symbol->span, MISMATCH_NAME,
                                                         "'%s' would no longer be shared with the "
                                                         "contained routines; declare it",
                                                         symbol->name)});
        }
    }
}

/* The routine whose statements are on a line of the new text, or NULL. */
static const Routine *routine_at(const Check *check, int number)
{
    const LogicalLine *lines = check->new->scanned->lines.items;
    for (int i = 0; i < check->unit->routines.count; i++) {
        const Routine *routine = &check->unit->routines.items[i];
        const Scope *scope = new_scope(check, routine);
        if (routine->body->text != TEXT_VERBATIM &&
            number >= span_line(lines[scope->header].span) &&
            number <= span_line(lines[scope->end].span))
            return routine;
    }
    return NULL;
}

static void check_validity(Check *check, Arena *scratch)
{
    Arena *arena = check->unit->arena;
    const CompilerErrors errors = compiler_errors(scratch, check->old, check->new->scanned->source);
    for (int i = 0; i < errors.count; i++)
        VECTOR_PUSH(arena, &check->found,
                    (Mismatch){routine_at(check, errors.items[i].line),
                               refusal_new(arena, NOWHERE, MISMATCH_INVALID,
                                           "the compiler would reject the new code: %s",
                                           errors.items[i].message)});
}

/* A change far from a loop, as to a routine that is inlined, may decide whether it is vectorized.
 */
static void check_math(Check *check)
{
    Arena *arena = check->unit->arena;
    const char *statement = compiler_switched_math(check->old, check->new);
    if (statement)
        VECTOR_PUSH(arena, &check->found,
                    (Mismatch){NULL, refusal_new(arena, NOWHERE, "vector-math",
                                                 "the compiler would switch to library routines "
                                                 "that round differently in '%s'; --reassociate "
                                                 "allows that",
                                                 statement)});
}

static bool index_statement(const Stmt *stmt, void *statements)
{
    if (stmt->kind != STMT_BLOCK && stmt->span.source)
        g_hash_table_insert(statements, GINT_TO_POINTER(stmt->span.begin), (void *)stmt);
    return true;
}

static void check_text(Check *check, Arena *arena)
{
    Trace trace = {.arena = arena};
    GString *text = arena_string(arena);
    trace_print(check->unit, &trace, text);
    const Source *source = source_new(arena, check->old->path, text->str, (int)text->len);
    const Unit *again = fortran_read(arena, source, &check->old->options, &(Diag){0});
    check->new = again ? again->details : NULL;
    if (!again || check->new->routines.count != check->old->routines.count) {
        VECTOR_PUSH(check->unit->arena, &check->found,
                    (Mismatch){NULL, refusal_new(check->unit->arena, NOWHERE, MISMATCH_INVALID,
                                                 "the new text would not be valid Fortran")});
        return;
    }
    check->statements = arena_pointer_table(arena);
    for (int i = 0; i < again->routines.count; i++)
        stmt_walk(again->routines.items[i].body, index_statement, check->statements);
    for (const char *at = source->text; (at = strstr(at, TRACE_MARK)); at++) {
        const guint64 mark = g_ascii_strtoull(at + strlen(TRACE_MARK), NULL, 10);
        if (mark < (guint64)trace.meanings.count)
            check_statement(check, &trace.meanings.items[mark], (int)(at - source->text));
    }
    check_hosts(check);
    if (!check->has_repaired)
        check_validity(check, arena);
    if (!check->has_repaired && !check->found.count && check->unit->keeps_math)
        check_math(check);
}

void fortran_check(const Unit *unit, Mismatches *found)
{
    Check check = {.has_repaired = true};
    while (check.has_repaired) {
        Arena *arena = arena_new();
        check = (Check){.unit = unit, .old = unit->details};
        check_text(&check, arena);
        arena_free(arena);
    }
    for (int i = 0; i < check.found.count; i++)
        VECTOR_PUSH(unit->arena, found, check.found.items[i]);
}
