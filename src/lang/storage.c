/* Recognizes allocations. The readers leave most of them opaque, so their text is looked at. */
#include "lang/storage.h"

#include "base/wordlist.h"
#include "il/build.h"

#include <string.h>

static const Type type_size = {.kind = TYPE_INTEGER, .size = sizeof(size_t), .is_unsigned = true};

static const Expr *argument_of(const Expr *expr, const char *function)
{
    expr = expr ? expr_strip(expr) : NULL;
    if (expr && expr->kind == EXPR_CONVERT)
        return argument_of(expr->operands.items[0], function);
    const Symbol *callee = expr && expr->kind == EXPR_CALL && expr->operands.count == 2
                               ? expr_variable(expr->operands.items[0])
                               : NULL;
    const char *name = callee && callee->is_library ? callee->name : "";
    name += g_str_has_prefix(name, "__builtin_") ? strlen("__builtin_") : 0;
    return callee && g_str_equal(name, function) ? expr->operands.items[1] : NULL;
}

static Storage of_call(Arena *arena, const Stmt *stmt)
{
    Storage storage = {.kind = STORAGE_TAKES};
    const Symbol *owner = NULL;
    const Expr *size = NULL;
    if (stmt->kind == STMT_EVALUATE && argument_of(stmt->as.evaluate, "free")) {
        storage.kind = STORAGE_FREES;
        owner = expr_variable(argument_of(stmt->as.evaluate, "free"));
    } else if (stmt->kind == STMT_DECLARE &&
               (size = argument_of(stmt->as.declare.value, "malloc"))) {
        owner = stmt->as.declare.symbol;
    } else if (stmt->kind == STMT_ASSIGN && (size = argument_of(stmt->as.assign.value, "malloc"))) {
        owner = expr_variable(stmt->as.assign.target);
    }
    if (!owner || owner->kind != SYMBOL_LOCAL)
        return (Storage){0};
    symbol_list_add(arena, &storage.owners, owner);
    if (size)
        VECTOR_PUSH(arena, &storage.inputs, size);
    return storage;
}

/* The groups of the first match, from 1; NULL if there is none. */
static char **match(const Unit *unit, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(
        pattern, G_REGEX_RAW | (unit->rules.ignores_case ? G_REGEX_CASELESS : 0), 0, NULL);
    g_autoptr(GMatchInfo) info = NULL;
    return g_regex_match(regex, text, 0, &info)
               ? arena_defer(unit->arena, g_match_info_fetch_all(info),
                             (void (*)(void *))g_strfreev)
               : NULL;
}

static const Expr *part_named(const Unit *unit, const Stmt *stmt, const char *name)
{
    for (int i = 0; i < stmt->as.opaque.parts.count; i++) {
        const Symbol *symbol = expr_variable(stmt->as.opaque.parts.items[i]);
        if (symbol && symbol->kind != SYMBOL_ROUTINE &&
            (unit->rules.ignores_case ? g_ascii_strcasecmp : strcmp)(symbol->name, name) == 0)
            return stmt->as.opaque.parts.items[i];
    }
    return NULL;
}

static Expr *member_of(Arena *arena, const Expr *object, const char *name, const Type *type)
{
    Expr *member = build_expr(arena, EXPR_MEMBER, type, &object, 1);
    member->as.member.name = name;
    return member;
}

static bool is_vector(const Unit *unit, const Type *type)
{
    return type->kind == TYPE_RECORD && type->spelling &&
           match(unit, "^(const )?(std::)?vector<", type->spelling);
}

/* Adds the inputs of arithmetic on numbers, variables and the sizes of arrays; false if the text
 * has anything else. */
static bool add_inputs(const Unit *unit, const Stmt *stmt, const char *text, Storage *storage)
{
    static const char token[] = "^(?:[-+*/(),:&\\s]|[0-9][0-9.]*\\w*|size\\s*\\(\\s*(\\w+)|"
                                "(\\w+)\\.size\\(\\)|(\\w++)(?!\\s*\\())";
    Arena *arena = unit->arena;
    if (strstr(text, "++") || strstr(text, "--") || strstr(text, "::"))
        return false;
    for (char **groups = NULL; *text; text += strlen(groups[0])) {
        if (!(groups = match(unit, token, text)))
            return false;
        const guint last = g_strv_length(groups) - 1;
        const Expr *input = last ? part_named(unit, stmt, groups[last]) : NULL;
        const char *number =
            arena_printf(arena, "#\\s*define\\s+%s\\s+[0-9]+[ \\t]*(\\r?\\n|/[/*])", groups[last]);
        if (!input && last && !(last == 3 && match(unit, number, unit->source->text)))
            return false;
        if (!input)
            continue;
        if (last == 1 && input->type->rank && unit->rules.has_array_syntax)
            input = build_intrinsic(arena, INTRINSIC_EXTENT, input, build_integer(arena, 0));
        else if (last == 2 && is_vector(unit, input->type))
            input = member_of(arena, input, "size()", &type_size);
        else if (last != 3 || !type_is_arithmetic(input->type))
            return false;
        VECTOR_PUSH(arena, &storage->inputs, input);
    }
    return true;
}

/* The text may hide one, in a macro or after a digit that continues a fixed-form line. */
static bool has_every_variable(const Storage *storage, const Stmt *stmt)
{
    for (int i = 0; i < stmt->as.opaque.parts.count; i++) {
        const Symbol *symbol = expr_variable(stmt->as.opaque.parts.items[i]);
        bool has = !symbol || symbol->kind == SYMBOL_ROUTINE || symbol->kind == SYMBOL_CONSTANT ||
                   symbol_list_has(&storage->owners, symbol);
        for (int k = 0; !has && k < storage->inputs.count; k++)
            has = expr_mentions(storage->inputs.items[k], symbol);
        if (!has)
            return false;
    }
    return true;
}

/* allocate(NAME(BOUNDS), ...) and deallocate(NAME, ...) */
static Storage of_statement(const Unit *unit, const Stmt *stmt, const char *text)
{
    char **whole = match(unit, "^(de)?allocate\\s*\\(([^=!%]*)\\)\\s*$", text);
    if (!whole)
        return (Storage){0};
    Storage storage = {.kind = *whole[1] ? STORAGE_FREES : STORAGE_TAKES};
    char **item = NULL;
    for (text = whole[2]; *text; text += strlen(item[0])) {
        item = match(unit, "^[&\\s]*(\\w+)\\s*(\\((?:[^()]++|(?2))*\\))?[&\\s]*(?:,|$)", text);
        const Expr *array = item ? part_named(unit, stmt, item[1]) : NULL;
        if (!array || !array->type->rank || !type_is_arithmetic(array->type->element) ||
            (item[2] && !add_inputs(unit, stmt, item[2], &storage)))
            return (Storage){0};
        symbol_list_add(unit->arena, &storage.owners, expr_variable(array));
    }
    return has_every_variable(&storage, stmt) ? storage : (Storage){0};
}

typedef struct {
    Span declaration;
    const Expr *variable, *element;
    bool may_resize; /* something other than its elements and its size is used */
} Uses;

static bool names_vector(const Uses *uses, const Expr *expr)
{
    return expr->kind == EXPR_VARIABLE && span_contains(uses->declaration, expr->as.symbol->span);
}

static bool is_inside(const Uses *uses, const Expr *expr)
{
    return expr->kind == EXPR_MEMBER && names_vector(uses, expr_strip(expr->operands.items[0])) &&
           wordlist_has("data() size()", expr->as.member.name);
}

static bool find_use(const Expr *expr, void *context)
{
    Uses *uses = context;
    if (expr->kind == EXPR_ELEMENT && expr->operands.count == 2 &&
        is_inside(uses, expr_strip(expr->operands.items[0])))
        uses->element = expr;
    if (is_inside(uses, expr)) {
        uses->variable = expr_strip(expr->operands.items[0]);
        return false;
    }
    if (names_vector(uses, expr)) {
        uses->variable = expr;
        uses->may_resize = true;
    }
    return true;
}

/* std::vector<NUMBER> NAME; and std::vector<NUMBER> NAME(SIZE, VALUE); */
static Storage of_declaration(const Unit *unit, const Stmt *scope, const Stmt *stmt,
                              const char *text)
{
    Arena *arena = unit->arena;
    char **groups = match(unit,
                          "^(?:std::)?vector\\s*<\\s*(?:(?:unsigned|long|int|short|float|double|"
                          "(?:std::)?size_t)\\s*)+>\\s*\\w+\\s*(\\((?:[^()]++|(?1))+\\))?\\s*;?$",
                          text);
    Uses uses = {.declaration = stmt->span};
    if (groups)
        stmt_walk_exprs(scope, find_use, &uses);
    if (!uses.variable || !is_vector(unit, uses.variable->type))
        return (Storage){0};
    const Expr *vector = build_variable(arena, uses.variable->as.symbol);
    Storage storage = {.kind = groups[1] ? STORAGE_FILLED : STORAGE_EMPTY};
    symbol_list_add(arena, &storage.owners, vector->as.symbol);
    if (storage.kind == STORAGE_EMPTY) {
        /* That tells a cleared vector from a new one. */
        if (match(unit, "(\\.|->)\\s*capacity\\s*\\(", unit->source->text))
            return (Storage){0};
        const Expr *method = member_of(arena, vector, "clear", &type_unknown);
        Stmt *reset = build_stmt(arena, STMT_EVALUATE);
        reset->as.evaluate = build_expr(arena, EXPR_CALL, &type_void, &method, 1);
        storage.reset = reset;
        return storage;
    }
    if (!uses.element || uses.may_resize || !add_inputs(unit, stmt, groups[1], &storage) ||
        !has_every_variable(&storage, stmt))
        return (Storage){0};
    storage.size = member_of(arena, vector, "size()", &type_size);
    storage.first =
        build_expr(arena, EXPR_ELEMENT, uses.element->type,
                   (const Expr *[]){uses.element->operands.items[0], build_integer(arena, 0)}, 2);
    return storage;
}

Storage storage_of(const Unit *unit, const Stmt *scope, const Stmt *stmt)
{
    if (stmt->is_directed || !stmt_place(stmt).source)
        return (Storage){0};
    if (stmt->kind != STMT_OPAQUE)
        return of_call(unit->arena, stmt);
    if (stmt->text != TEXT_VERBATIM)
        return (Storage){0};
    const char *text = span_text(unit->arena, stmt->span);
    if (stmt_hides_declaration(stmt))
        return of_declaration(unit, scope, stmt, text);
    return unit->rules.has_array_syntax ? of_statement(unit, stmt, text) : (Storage){0};
}
