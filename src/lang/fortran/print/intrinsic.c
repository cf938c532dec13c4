/* Types, conversions and intrinsic functions. The user may have given an intrinsic's name to
 * something else, so each has an alternative spelling. */
#include "lang/fortran/print/printer.h"

#include <inttypes.h>
#include <string.h>

static bool is_hidden(const FortranPrinter *printer, const char *name)
{
    const Entity *entity = printer->scope ? scope_find(printer->scope, name, &(bool){false}) : NULL;
    if (!entity || entity->kind == ENTITY_INTRINSIC)
        return false;
    return !entity->is_intrinsic;
}

/* Whether each name in a kind means the same here as where it was written. */
static bool means_the_same(const FortranPrinter *printer, const Spelling *spelling)
{
    for (const char *at = spelling->kind; *at && printer->scope;) {
        const char *end = line_skip_name(at);
        g_autofree char *key = g_ascii_strdown(at, end - at);
        Scope *scope =
            spelling->scope->kind == SCOPE_TYPE ? spelling->scope->owner->scope : spelling->scope;
        if (end > at && scope_find(scope, key, &(bool){false}) !=
                            scope_find(printer->scope, key, &(bool){false}))
            return false;
        at = MAX(end, at + 1);
    }
    return true;
}

/* The user's own words for the type's kind if they can be used here, else NULL. */
static const char *written_kind(const FortranPrinter *printer, const Type *type)
{
    const Spelling *spelling =
        type->spelling ? g_hash_table_lookup(printer->details->spellings, type->spelling) : NULL;
    return spelling && !printer->has_portable_types && means_the_same(printer, spelling)
               ? spelling->kind
               : NULL;
}

static const char *kind_of(FortranPrinter *printer, const Type *type)
{
    const char *kind = written_kind(printer, type);
    return kind ? kind : spell(printer, "%d", type->size / (type->kind == TYPE_COMPLEX ? 2 : 1));
}

static bool is_default_integer(const FortranPrinter *printer, const Type *type)
{
    return type->kind == TYPE_INTEGER && !written_kind(printer, type) &&
           (type->size == printer->details->scanned->settings.integer_kind || type == &type_int);
}

static bool is_double_precision(const FortranPrinter *printer, const Type *type)
{
    return type->kind == TYPE_REAL && !written_kind(printer, type) &&
           type->size == printer->details->scanned->settings.double_kind;
}

static const char *in_case(const FortranPrinter *printer, const char *text)
{
    return printer->lines.is_upper_case
               ? arena_defer(printer->arena, g_ascii_strup(text, -1), g_free)
               : text;
}

const char *spell_type(FortranPrinter *printer, const Type *type)
{
    if (is_default_integer(printer, type))
        return spell(printer, "integer");
    if (type->kind == TYPE_RECORD)
        return type->spelling;
    const char *plain = fortran_type_text(printer->arena, type),
               *kind = written_kind(printer, type);
    ASSERT(plain);
    if (kind)
        return spell(printer, "%s(%s)",
                     in_case(printer, arena_strndup(printer->arena, plain, strcspn(plain, "("))),
                     kind);
    if (type->spelling && !strchr(type->spelling, '('))
        return in_case(printer, type->spelling);
    return in_case(printer, is_double_precision(printer, type) ? "double precision" : plain);
}

static const char *kind_suffix(FortranPrinter *printer, const Type *type)
{
    const char *kind = kind_of(printer, type);
    return !*line_skip_name(kind) ? kind : spell(printer, "%d", type->size);
}

const char *spell_integer(FortranPrinter *printer, const Expr *integer)
{
    if (integer->type->kind == TYPE_BOOLEAN)
        return integer->as.integer ? spell(printer, ".true.") : spell(printer, ".false.");
    const char *digits = arena_printf(printer->arena, "%" PRId64, integer->as.integer);
    if (integer->type->kind != TYPE_INTEGER || is_default_integer(printer, integer->type))
        return digits;
    return spell(printer, "%s_%s", digits, kind_suffix(printer, integer->type));
}

/* A whole number as a literal of an integer or a real type. */
static const char *spell_number(FortranPrinter *printer, const Type *type, int64_t value)
{
    if (type->kind == TYPE_INTEGER)
        return spell_integer(printer, &(Expr){.type = type, .as.integer = value});
    const char *digits = arena_printf(printer->arena, "%" PRId64, value);
    if (is_double_precision(printer, type))
        return spell(printer, "%s.0d0", digits);
    if (type->spelling && g_str_equal(type->spelling, "real"))
        return spell(printer, "%s.0", digits);
    return spell(printer, "%s.0_%s", digits, kind_suffix(printer, type));
}

static const char *to_number(FortranPrinter *printer, const Type *type, const Expr *operand)
{
    const char *value = spell_expr(printer, operand, TIGHT_ANY);
    if (is_double_precision(printer, type) && !is_hidden(printer, "dble"))
        return spell(printer, "dble(%s)", value);
    if (type->kind == TYPE_REAL && !is_hidden(printer, "real"))
        return spell(printer, "real(%s, %s)", value, kind_of(printer, type));
    if (type->kind == TYPE_INTEGER && !is_hidden(printer, "int"))
        return is_default_integer(printer, type)
                   ? spell(printer, "int(%s)", value)
                   : spell(printer, "int(%s, %s)", value, kind_of(printer, type));
    bool widens = operand->type->kind < type->kind ||
                  (operand->type->kind == type->kind && operand->type->size < type->size);
    if (widens)
        return spell(printer, "(%s*%s)", spell_number(printer, type, 1),
                     spell_expr(printer, operand, TIGHT_POWER));
    /* An array constructor converts as an assignment does. */
    return spell(printer, "sum([%s :: %s])", spell_type(printer, type), value);
}

const char *spell_conversion(FortranPrinter *printer, const Type *type, const Expr *operand)
{
    Arena *arena = printer->arena;
    TypeKind from = operand->type->kind;
    if (!type_is_arithmetic(type) || (type->kind == TYPE_BOOLEAN && from == TYPE_BOOLEAN))
        return spell_expr(printer, operand, TIGHT_PRIMARY);
    if (type->kind == TYPE_BOOLEAN)
        return spell_expr(printer,
                          build_binary(arena, OP_NOT_EQUAL, operand, build_integer(arena, 0)),
                          TIGHT_PRIMARY);
    if (from == TYPE_BOOLEAN)
        return spell_conditional(
            printer,
            build_conditional(arena, operand, build_convert(arena, type, build_integer(arena, 1)),
                              build_zero(arena, type)));
    if (type->kind == TYPE_COMPLEX)
        return spell(printer, "cmplx(%s, kind=%s)", spell_expr(printer, operand, TIGHT_ANY),
                     kind_of(printer, type));
    if (operand->kind == EXPR_INTEGER && operand->as.integer >= 0)
        return spell_number(printer, type, operand->as.integer);
    return to_number(printer, type, operand);
}

/* An argument that must have the kind of the others. */
static const char *alike(FortranPrinter *printer, const Type *type, const Expr *operand)
{
    bool are_default =
        is_default_integer(printer, type) && is_default_integer(printer, operand->type);
    bool differs = type_is_arithmetic(type) && type->kind != TYPE_BOOLEAN && !are_default;
    return spell_expr(printer, differs ? build_convert(printer->arena, type, operand) : operand,
                      TIGHT_ANY);
}

const char *spell_conditional(FortranPrinter *printer, const Expr *expr)
{
    const Expr *const *operands = expr->operands.items;
    const Type *type = operands[1]->type->kind == TYPE_BOOLEAN ? &type_boolean : expr->type;
    const char *then = alike(printer, type, operands[1]),
               *otherwise = alike(printer, type, operands[2]);
    const char *condition = spell_expr(printer, operands[0], TIGHT_ANY);
    if (!is_hidden(printer, "merge"))
        return spell(printer, "merge(%s, %s, %s)", then, otherwise, condition);
    return spell(printer, "sum((/ %s, %s /), mask=(/ %s, .not. (%s) /))", then, otherwise,
                 condition, condition);
}

static void add_extreme_operands(FortranPrinter *printer, const Expr *root, const Expr *expr,
                                 GString *list)
{
    if (expr->kind == EXPR_INTRINSIC && expr->as.intrinsic == root->as.intrinsic) {
        add_extreme_operands(printer, root, expr->operands.items[0], list);
        add_extreme_operands(printer, root, expr->operands.items[1], list);
    } else {
        g_string_append_printf(list, "%s%s", list->len ? ", " : "",
                               alike(printer, root->type, expr));
    }
}

static const char *spell_extreme(FortranPrinter *printer, const Expr *expr)
{
    const char *name = expr->as.intrinsic == INTRINSIC_MIN ? "min" : "max";
    GString *list = arena_string(printer->arena);
    add_extreme_operands(printer, expr, expr, list);
    if (!is_hidden(printer, name)) {
        trace_intrinsic(printer, name, strlen(name));
        return spell(printer, "%s(%s)", in_case(printer, name), list->str);
    }
    if (is_default_integer(printer, expr->type) &&
        !is_hidden(printer, arena_printf(printer->arena, "%s0", name)))
        return spell(printer, "%s0(%s)", in_case(printer, name), list->str);
    const Expr *a = expr->operands.items[0], *b = expr->operands.items[1];
    Operator op = expr->as.intrinsic == INTRINSIC_MIN ? OP_LESS : OP_GREATER;
    return spell_conditional(
        printer, build_conditional(printer->arena, build_binary(printer->arena, op, a, b), a, b));
}

static const char *spell_floor_divide(FortranPrinter *printer, const Expr *expr)
{
    Arena *arena = printer->arena;
    const Expr *a = expr->operands.items[0], *b = expr->operands.items[1];
    if (!is_hidden(printer, "modulo"))
        return spell(printer, "((%s - modulo(%s, %s))/%s)", spell_expr(printer, a, TIGHT_SUM),
                     alike(printer, expr->type, a), alike(printer, expr->type, b),
                     spell_expr(printer, b, TIGHT_POWER));
    const Expr *is_negative = build_binary(arena, OP_LESS, a, build_integer(arena, 0));
    const Expr *lowered = build_conditional(
        arena, is_negative, build_offset(arena, build_difference(arena, a, b), 1), a);
    return spell_expr(printer, build_binary(arena, OP_DIVIDE, lowered, b), TIGHT_PRIMARY);
}

/* That an element ends before another starts. */
static const char *spell_below(FortranPrinter *printer, const Expr *high, const Expr *low)
{
    return spell(printer, "loc(%s) + %d <= loc(%s)", spell_expr(printer, high, TIGHT_ANY),
                 high->type->size, spell_expr(printer, low, TIGHT_ANY));
}

/* Standard Fortran cannot compare addresses, but gfortran, flang and Intel's compilers have LOC.
 * Only in contiguous arrays does memory lie between the corners. */
static const char *spell_disjoint(FortranPrinter *printer, const Expr *const *corners)
{
    if (printer->details->scanned->settings.is_strict || is_hidden(printer, "loc") ||
        printer->is_pure || is_hidden(printer, "is_contiguous") || !corners[1]->type->size ||
        !corners[3]->type->size)
        return spell(printer, ".false.");
    const char *text = spell(printer, "(%s .or. %s)", spell_below(printer, corners[1], corners[2]),
                             spell_below(printer, corners[3], corners[0]));
    for (int side = 0; side <= 2; side += 2)
        for (const Expr *part = expr_strip(corners[side]);
             part->kind == EXPR_ELEMENT || part->kind == EXPR_MEMBER;
             part = expr_strip(part->operands.items[0]))
            if (part->kind == EXPR_ELEMENT &&
                !fortran_is_assumed_size(printer->unit, part->operands.items[0]))
                text = spell(printer, "is_contiguous(%s) .and. %s",
                             spell_expr(printer, part->operands.items[0], TIGHT_ANY), text);
    return spell(printer, "(%s)", text);
}

const char *spell_intrinsic(FortranPrinter *printer, const Expr *expr)
{
    if (expr->as.intrinsic == INTRINSIC_MIN || expr->as.intrinsic == INTRINSIC_MAX)
        return spell_extreme(printer, expr);
    if (expr->as.intrinsic == INTRINSIC_FLOOR_DIVIDE)
        return spell_floor_divide(printer, expr);
    if (expr->as.intrinsic == INTRINSIC_DISJOINT)
        return spell_disjoint(printer, expr->operands.items);
    const char *asked = spell(
        printer, "%s, %s", spell_expr(printer, expr->operands.items[0], TIGHT_ANY),
        spell_expr(printer, build_offset(printer->arena, expr->operands.items[1], 1), TIGHT_ANY));
    if (expr->as.intrinsic == INTRINSIC_LOWER_BOUND)
        return is_hidden(printer, "lbound")
                   ? spell(printer, "(ubound(%s) - size(%s) + 1)", asked, asked)
                   : spell(printer, "lbound(%s)", asked);
    return is_hidden(printer, "size")
               ? spell(printer, "(ubound(%s) - lbound(%s) + 1)", asked, asked)
               : spell(printer, "size(%s)", asked);
}

const char *spell_function(FortranPrinter *printer, const Expr *expr)
{
    static const char *const names[] = {
        [OP_REMAINDER] = "mod", [OP_SHIFT_LEFT] = "ishft", [OP_SHIFT_RIGHT] = "shifta",
        [OP_BIT_AND] = "iand",  [OP_BIT_OR] = "ior",       [OP_BIT_XOR] = "ieor",
        [OP_BIT_NOT] = "not",   [OP_POST_DECREMENT] = NULL};
    Arena *arena = printer->arena;
    const char *name = names[expr->as.op];
    const Expr *a = expr->operands.items[0], *b = expr->operands.items[expr->operands.count - 1];
    ASSERT(name);
    if (expr->as.op == OP_REMAINDER && is_hidden(printer, name))
        return spell_expr(
            printer,
            build_binary(arena, OP_SUBTRACT, a,
                         build_binary(arena, OP_MULTIPLY, build_binary(arena, OP_DIVIDE, a, b), b)),
            TIGHT_PRIMARY);
    trace_intrinsic(printer, name, strlen(name));
    if (expr->kind == EXPR_UNARY)
        return spell(printer, "not(%s)", alike(printer, expr->type, a));
    return spell(printer, "%s(%s, %s)", in_case(printer, name), alike(printer, expr->type, a),
                 alike(printer, expr->type, b));
}
