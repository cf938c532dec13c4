/* Expressions. They are immutable, so trees share nodes freely and a rewrite builds new ones.
 *
 * The tree is the source's: parentheses and macro calls are nodes, and conversions that the
 * language makes by itself are not (type_common says in which type an operator works). */
#ifndef WHET_IL_EXPR_H
#define WHET_IL_EXPR_H

#include "il/symbol.h"

#include <stdint.h>

typedef enum {
    EXPR_INTEGER,     /* as.integer */
    EXPR_LITERAL,     /* as.text: any other literal, as the language spells it */
    EXPR_VARIABLE,    /* as.symbol, which may be a constant or a routine too */
    EXPR_ELEMENT,     /* array or pointer, then its subscripts in source order. C's a[i][j] is one
                         node where a's rows are arrays, and two where they are pointers */
    EXPR_MEMBER,      /* record, or a pointer to one; as.member */
    EXPR_UNARY,       /* operand; as.op */
    EXPR_BINARY,      /* left, right; as.op */
    EXPR_CONDITIONAL, /* condition, then, otherwise; evaluates one of the two */
    EXPR_ASSIGN,      /* target, value; as.op. An assignment whose value is used */
    EXPR_CALL,        /* callee, then the arguments */
    EXPR_INTRINSIC,   /* as.intrinsic, which each printer spells its own way */
    EXPR_CONVERT,     /* operand: a cast to this node's type */
    EXPR_PAREN,       /* operand: the user's parentheses; printers add what precedence needs */
    EXPR_RANGE,       /* first, last, step: an array section, or MATLAB's colon */
    EXPR_ABSENT,      /* an omitted part of a range */
    EXPR_MACRO,       /* expansion; as.macro. Text that stands for another tree: a macro call, a
                         statement function, an inline accessor */
    EXPR_OPAQUE,      /* the parts that the reader parsed; as.opaque. Printed from its text, with
                         changed parts spliced in */
} ExprKind;

/* The order is relied on: code picks ranges of these. Binary operators come first: arithmetic from
 * the cheapest, bits, comparisons, then those that sequence. The unary ones start at OP_NEGATE, and
 * end with those that need pointers or write. */
typedef enum {
    OP_NONE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,    /* integers: toward zero */
    OP_REMAINDER, /* has the dividend's sign */
    OP_POWER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_AND, /* short-circuit where Rules.short_circuits */
    OP_OR,
    OP_COMMA,
    OP_NEGATE,
    OP_PLUS,
    OP_NOT,
    OP_BIT_NOT,
    OP_ADDRESS,
    OP_DEREFERENCE,
    OP_PRE_INCREMENT,
    OP_PRE_DECREMENT,
    OP_POST_INCREMENT,
    OP_POST_DECREMENT,
} Operator;

/* The order is relied on: extremes, the rest of the arithmetic, questions about storage, and from
 * INTRINSIC_AWAIT on whole statements. */
typedef enum {
    INTRINSIC_MIN, /* two integers, each of which may be evaluated twice */
    INTRINSIC_MAX,
    INTRINSIC_FLOOR_DIVIDE, /* integer, positive constant */
    INTRINSIC_LOWER_BOUND,  /* array, dimension in source order from 0 */
    INTRINSIC_EXTENT,       /* likewise */
    INTRINSIC_DISJOINT,     /* the lowest and highest element of one piece of memory, then those of
                               another: true if they share no byte. Reads none of the four */
    /* Each of these two is a whole statement, in the body of an ordered loop. */
    INTRINSIC_AWAIT, /* for each ordered loop its counter plus or minus a literal: waits until that
                        iteration, if there is one, has posted */
    INTRINSIC_POST,  /* no operands */
    /* A whole statement without operands, which changes no value: from here on the C library may
     * hold on to freed memory. */
    INTRINSIC_KEEP_MEMORY,
} Intrinsic;

typedef VECTOR(const Expr *) ExprList;

struct Expr {
    ExprKind kind;
    bool is_verbatim; /* span's text is exactly this tree */
    const Type *type;
    Span span; /* where it came from, for messages; nowhere if generated */
    ExprList operands;
    union {
        int64_t integer;
        const char *text;
        const Symbol *symbol;
        Operator op;
        Intrinsic intrinsic;
        struct {
            const char *name;
            bool through_pointer;
            bool is_indirect;  /* as Symbol's */
            bool is_bit_field; /* shares its storage unit, and has no address */
        } member;
        struct {
            const Expr *as_read; /* the expansion that span's text stands for */
        } macro;
        struct {
            const char *form;    /* what it is, for messages and the reader's own use */
            const Expr *as_read; /* this node before any part changed; NULL if none has */
            bool is_pure;        /* reads its operands and nothing else, and writes nothing */
        } opaque;
    } as;
};

/* The expression under any parentheses and macro calls. */
const Expr *expr_strip(const Expr *expr);

/* The stripped expression's symbol if it is a plain variable, else NULL. */
const Symbol *expr_variable(const Expr *expr);

/* The variable that an element, member or dereference starts from, else NULL. */
const Symbol *expr_root(const Expr *expr);

bool expr_is_bit_field(const Expr *expr);

/* Folds integer literals and whet's own constants. The user's macros and named constants are not
 * folded, because the output must stay right when their values change. */
bool expr_constant(const Expr *expr, int64_t *value);

/* As expr_constant, but with the values that the user's macros and constants have today. A rewrite
 * that relies on the result must guard it. */
bool expr_current_value(const Expr *expr, int64_t *value);

/* Whether two trees compute the same way. Parentheses do not count, and a macro call equals its
 * expansion unless that holds a literal that the other tree spells differently. */
bool expr_equal(const Expr *a, const Expr *b);

bool expr_mentions(const Expr *expr, const Symbol *symbol);

/* Calls visit on each node, parents first; false from it skips that node's operands. */
typedef bool ExprVisitor(const Expr *expr, void *context);
void expr_walk(const Expr *expr, ExprVisitor *visit, void *context);

/* The node with other operands, of which there must be as many; itself if none differs. */
const Expr *expr_with_operands(Arena *arena, const Expr *expr, const Expr *const *operands);

/* Offers each node to replace, parents first. A result takes the node's place; NULL keeps the node
 * and goes on to its operands. */
typedef const Expr *ExprMapper(const Expr *expr, void *context);
const Expr *expr_map(Arena *arena, const Expr *expr, ExprMapper *replace, void *context);

/* Replaces every use of a variable. */
const Expr *expr_substitute(Arena *arena, const Expr *expr, const Symbol *symbol,
                            const Expr *value);

/* Short text for a message: the user's own where there is some, else C-like. */
const char *expr_describe(Arena *arena, const Expr *expr);

/* An operator as C spells it. */
const char *operator_text(Operator op);
bool operator_compares(Operator op);

/* Whether a unary operator writes its operand. */
bool operator_steps(Operator op);

#endif
