/* The intrinsic functions that depend on their arguments alone. Any other is an unknown call. */
#include "lang/fortran/fortran.h"
#include "lang/fortran/read/reader.h"

#include <string.h>

/* The order is relied on: up to GIVES_PART, the result's type follows the arguments'. */
typedef enum {
    GIVES_SAME, /* the common type of its arguments */
    GIVES_FIRST,
    GIVES_PART, /* as the first, but real for complex */
    GIVES_INTEGER,
    GIVES_REAL,
    GIVES_DOUBLE,
    GIVES_COMPLEX,
    GIVES_DOUBLE_COMPLEX,
    GIVES_LOGICAL,
    GIVES_UNKNOWN_KIND,
} Gives;

typedef enum { SHAPE_ELEMENTAL, SHAPE_SCALAR, SHAPE_REDUCED, SHAPE_UNKNOWN } Shape;

typedef struct {
    Gives gives;
    Shape shape;
    int kind_argument; /* its position from 1, or 0 */
    const char *names; /* with a blank on either side of each */
} Family;

static const Family families[] = {
    {GIVES_SAME, SHAPE_ELEMENTAL, 0,
     " max min max0 min0 amax1 amin1 dmax1 dmin1 mod modulo amod dmod dim idim ddim iand ior ieor "
     "atan2 datan2 hypot "},
    {GIVES_FIRST, SHAPE_ELEMENTAL, 0,
     " sqrt exp log log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc "
     "gamma "
     "log_gamma dsqrt dexp dlog dlog10 dsin dcos dtan dasin dacos datan dsinh dcosh dtanh alog "
     "alog10 "
     "csqrt cexp clog csin ccos cdsqrt cdexp zsqrt zexp conjg dconjg sign isign dsign dint dnint "
     "not "
     "ishft ishftc shiftl shiftr shifta ibset ibclr ibits merge fraction spacing rrspacing nearest "
     "scale set_exponent adjustl adjustr "},
    {GIVES_FIRST, SHAPE_ELEMENTAL, 2, " aint anint "},
    {GIVES_PART, SHAPE_ELEMENTAL, 0, " abs iabs dabs cabs cdabs zabs aimag dimag imag "},
    {GIVES_INTEGER, SHAPE_ELEMENTAL, 2, " int nint floor ceiling ichar iachar len_trim "},
    {GIVES_INTEGER, SHAPE_ELEMENTAL, 4, " index scan verify "},
    {GIVES_INTEGER, SHAPE_ELEMENTAL, 0,
     " ifix idint idnint max1 min1 exponent popcnt leadz trailz "},
    {GIVES_REAL, SHAPE_ELEMENTAL, 2, " real "},
    {GIVES_REAL, SHAPE_ELEMENTAL, 0, " float sngl amax0 amin0 "},
    {GIVES_DOUBLE, SHAPE_ELEMENTAL, 0, " dble dfloat dreal dprod "},
    {GIVES_COMPLEX, SHAPE_ELEMENTAL, 3, " cmplx "},
    {GIVES_DOUBLE_COMPLEX, SHAPE_ELEMENTAL, 0, " dcmplx "},
    {GIVES_LOGICAL, SHAPE_ELEMENTAL, 0, " btest isnan lge lgt lle llt "},
    {GIVES_UNKNOWN_KIND, SHAPE_ELEMENTAL, 0, " char achar logical "},
    {GIVES_FIRST, SHAPE_SCALAR, 0, " epsilon huge tiny bit_size trim repeat "},
    {GIVES_SAME, SHAPE_SCALAR, 0, " dot_product "},
    {GIVES_INTEGER, SHAPE_SCALAR, 0,
     " kind digits precision range radix maxexponent minexponent selected_int_kind "
     "selected_real_kind "},
    {GIVES_INTEGER, SHAPE_SCALAR, 2, " len "},
    {GIVES_INTEGER, SHAPE_SCALAR, 3, " size "},
    {GIVES_LOGICAL, SHAPE_SCALAR, 0, " present allocated associated "},
    {GIVES_FIRST, SHAPE_REDUCED, 0, " sum product maxval minval norm2 any all "},
    {GIVES_INTEGER, SHAPE_REDUCED, 3, " count "},
    {GIVES_UNKNOWN_KIND, SHAPE_UNKNOWN, 0,
     " lbound ubound shape matmul transpose reshape spread pack unpack cshift eoshift maxloc "
     "minloc "
     "transfer "},
};

static const Family *family_of(const char *key)
{
    g_autofree char *word = g_strconcat(" ", key, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (strstr(families[i].names, word))
            return &families[i];
    return NULL;
}

bool fortran_is_intrinsic(const char *key)
{
    return family_of(key) != NULL;
}

bool fortran_is_elemental(const Expr *call)
{
    const Symbol *callee = expr_variable(call->operands.items[0]);
    g_autofree char *key =
        callee && callee->purity == PURITY_PURE ? g_ascii_strdown(callee->name, -1) : NULL;
    const Family *family = key ? family_of(key) : NULL;
    return family && family->shape == SHAPE_ELEMENTAL;
}

void fortran_reserve_intrinsics(Arena *arena, GHashTable *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const char *name = families[i].names + 1; *name; name = strchr(name, ' ') + 1)
            g_hash_table_add(names, arena_strndup(arena, name, strcspn(name, " ")));
}

static const Expr *argument(const Arguments *arguments, int position, const char *keyword)
{
    for (int i = 0; i < arguments->values.count; i++) {
        const char *own = arguments->keywords.items[i];
        if (own ? g_str_equal(own, keyword) : i + 1 == position)
            return arguments->values.items[i];
    }
    return NULL;
}

static const Type *default_element(Reader *reader, const char *key, Gives gives,
                                   const ExprList *values)
{
    const Type *first = fortran_element(values->items[0]->type);
    bool takes_part = gives == GIVES_PART || g_str_equal(key, "real");
    if (takes_part && first->kind == TYPE_COMPLEX)
        return fortran_plain_type(reader, TYPE_REAL, first->size / 2, NULL);
    switch (gives) {
    case GIVES_SAME:
        for (int i = 1; i < values->count; i++)
            first = fortran_common_type(reader, first, fortran_element(values->items[i]->type));
        return first;
    case GIVES_FIRST:
    case GIVES_PART:
        return first;
    case GIVES_INTEGER:
        return reader->integer;
    case GIVES_REAL:
        return first->kind == TYPE_UNKNOWN ? &fortran_type_unknown_kind : reader->real;
    case GIVES_DOUBLE:
        return reader->double_precision;
    case GIVES_COMPLEX:
        return fortran_plain_type(reader, TYPE_COMPLEX, reader->real->size, "complex");
    case GIVES_DOUBLE_COMPLEX:
        return fortran_plain_type(reader, TYPE_COMPLEX, reader->double_precision->size, NULL);
    case GIVES_LOGICAL:
        return reader->logical;
    case GIVES_UNKNOWN_KIND:
        break;
    }
    return &fortran_type_unknown_kind;
}

static const Type *result_type(Parser *parser, const char *key, const Arguments *arguments)
{
    const Family *family = family_of(key);
    const ExprList *values = &arguments->values;
    const Type *element = default_element(parser->reader, key, family->gives, values);
    const Expr *kind = argument(arguments, family->kind_argument, "kind");
    int64_t value = 0;
    if (kind) {
        const Symbol *name = kind->kind == EXPR_VARIABLE ? kind->as.symbol : NULL;
        element = fortran_kind_type(parser, element->kind, name ? name->name : NULL,
                                    fortran_evaluate(kind, &value) ? value : 0);
    }
    int rank = 0;
    for (int i = 0; i < values->count && family->shape != SHAPE_SCALAR; i++) {
        rank = MAX(rank, values->items[i]->type->rank);
        if (values->items[i]->type->kind == TYPE_UNKNOWN)
            return &fortran_type_unknown_kind;
    }
    if (family->shape == SHAPE_UNKNOWN ||
        (arguments->keywords.items[0] && family->gives <= GIVES_PART))
        return &fortran_type_unknown_kind;
    if (family->shape == SHAPE_REDUCED) {
        const Expr *dimension = argument(arguments, 2, "dim");
        rank = dimension && dimension->type->kind == TYPE_INTEGER ? MAX(rank - 1, 0) : 0;
    }
    return fortran_shaped(parser->reader->arena, element, rank);
}

static Expr *ask(Reader *reader, Intrinsic question, const Expr *array, int64_t dimension)
{
    Expr *expr =
        build_intrinsic(reader->arena, question, array, build_integer(reader->arena, dimension));
    expr->type = reader->integer;
    return expr;
}

/* SIZE, LBOUND and UBOUND of a whole array, which read none of its elements. */
static Expr *as_inquiry(Reader *reader, const char *key, const Arguments *arguments)
{
    const Expr *array = argument(arguments, 1, "array"), *given = argument(arguments, 2, "dim");
    bool is_size = g_str_equal(key, "size"), is_lower = g_str_equal(key, "lbound");
    if ((!is_size && !is_lower && !g_str_equal(key, "ubound")) || !array || !array->type->rank ||
        arguments->values.count != 1 + (given != NULL))
        return NULL;
    const Expr *whole = expr_strip(array);
    bool is_whole = whole->kind == EXPR_VARIABLE ||
                    (whole->kind == EXPR_MEMBER && !whole->operands.items[0]->type->rank);
    int64_t dimension = 1;
    if (!is_whole || array->kind == EXPR_PAREN ||
        (given ? !expr_constant(given, &dimension) : !is_size) || dimension < 1 ||
        dimension > array->type->rank)
        return NULL;
    Expr *lower = ask(reader, INTRINSIC_LOWER_BOUND, array, dimension - 1);
    Expr *extent = ask(reader, INTRINSIC_EXTENT, array, dimension - 1);
    for (int i = 1; !given && i < array->type->rank; i++)
        extent = build_binary(reader->arena, OP_MULTIPLY, extent,
                              ask(reader, INTRINSIC_EXTENT, array, i));
    if (is_size || is_lower)
        return is_size ? extent : lower;
    return build_binary(reader->arena, OP_SUBTRACT,
                        build_binary(reader->arena, OP_ADD, lower, extent),
                        build_integer(reader->arena, 1));
}

/* Integer arithmetic that the analyses understand. */
static Expr *as_arithmetic(Arena *arena, const char *key, const Type *type, const ExprList *values)
{
    const Expr *const *operands = values->items;
    if (type->kind != TYPE_INTEGER || operands[0]->type->kind != TYPE_INTEGER)
        return NULL;
    if (g_str_equal(key, "int"))
        return build_expr(arena, EXPR_CONVERT, type, operands, 1);
    Expr *expr = NULL;
    if (g_str_equal(key, "mod") && values->count == 2)
        expr = build_binary(arena, OP_REMAINDER, operands[0], operands[1]);
    bool is_least = g_str_equal(key, "min") || g_str_equal(key, "min0");
    for (int i = 1;
         i < values->count && (is_least || g_str_equal(key, "max") || g_str_equal(key, "max0"));
         i++)
        expr = build_intrinsic(arena, is_least ? INTRINSIC_MIN : INTRINSIC_MAX,
                               expr ? expr : operands[0], operands[i]);
    if (expr)
        expr->type = type;
    return expr;
}

static const Symbol *intrinsic_symbol(Parser *parser, const char *begin, const char *key)
{
    GHashTable *symbols = parser->reader->library->intrinsics;
    Entity *entity = g_hash_table_lookup(symbols, key);
    if (!entity) {
        Parser name = *parser;
        name.at = begin + strlen(key);
        entity = ARENA_NEW(parser->reader->arena, Entity);
        entity->kind = ENTITY_INTRINSIC;
        entity->symbol = (Symbol){.name = parser_written(&name, begin),
                                  .kind = SYMBOL_ROUTINE,
                                  .type = &type_unknown,
                                  .purity = PURITY_PURE};
        g_hash_table_insert(symbols, (void *)key, entity);
    }
    return &entity->symbol;
}

/* Whether the call would mean something else without its keywords. */
static bool needs_keywords(const char *key, const Arguments *arguments)
{
    for (int i = 0; i < arguments->keywords.count; i++) {
        const char *keyword = arguments->keywords.items[i];
        bool is_in_place =
            !keyword || (g_str_equal(keyword, "kind") && i + 1 == family_of(key)->kind_argument) ||
            (g_str_equal(key, "selected_real_kind") && g_str_equal(keyword, i ? "r" : "p")) ||
            g_str_equal(key, "selected_int_kind");
        if (!is_in_place)
            return true;
    }
    return false;
}

/* A KIND argument must stay a constant expression, so one that is computed is shown as a name for
 * its value. */
static const Expr *as_kind(Reader *reader, const Expr *kind)
{
    int64_t value = 0;
    if (expr_current_value(kind, &value) || !fortran_evaluate(kind, &value))
        return kind;
    const Expr *number = build_integer(reader->arena, value);
    if (!kind->is_verbatim)
        return number;
    Expr *name = build_expr(reader->arena, EXPR_MACRO, kind->type, &number, 1);
    name->as.macro.as_read = number;
    name->span = kind->span;
    name->is_verbatim = true;
    return name;
}

const Expr *fortran_intrinsic(Parser *parser, const char *begin, const char *key,
                              const Arguments *arguments)
{
    Arena *arena = parser->reader->arena;
    const ExprList *values = &arguments->values;
    if (values->count == 0)
        return NULL;
    Expr *expr = as_inquiry(parser->reader, key, arguments);
    if (expr)
        return parser_finish(parser, expr, begin);
    const Type *type = result_type(parser, key, arguments);
    bool is_pure = true, may_be_absent = false;
    for (int i = 0; i < values->count; i++) {
        const Symbol *variable = expr_variable(values->items[i]);
        is_pure &= fortran_is_intrinsic_type(values->items[i]->type) ||
                   family_of(key)->shape == SHAPE_SCALAR;
        may_be_absent |= variable && variable->may_be_absent;
    }
    if (!is_pure || needs_keywords(key, arguments))
        return fortran_opaque(parser, begin, "a call", is_pure ? type : &type_unknown, *values,
                              is_pure);
    if (may_be_absent || !(expr = as_arithmetic(arena, key, type, values))) {
        expr = build_expr(arena, EXPR_CALL, type, NULL, 0);
        VECTOR_PUSH(arena, &expr->operands,
                    build_variable(arena, intrinsic_symbol(parser, begin, key)));
        for (int i = 0; i < values->count; i++)
            VECTOR_PUSH(arena, &expr->operands,
                        i + 1 == family_of(key)->kind_argument
                            ? as_kind(parser->reader, values->items[i])
                            : values->items[i]);
    }
    return parser_finish(parser, expr, begin);
}
