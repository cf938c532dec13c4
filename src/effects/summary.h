/* What a routine does, in terms of its parameters and of global variables; and so what a call does,
 * in terms of its arguments. */
#ifndef WHET_EFFECTS_SUMMARY_H
#define WHET_EFFECTS_SUMMARY_H

#include "il/program.h"

/* Memory that may be read or written. In a summary, subscripts are sums and products of parameters,
 * literals and the counters of `loops`, or else summary_any_index. */
typedef struct {
    const Expr *lvalue; /* NULL for whatever a pointer may reach */
    const Type *type;   /* as which it is accessed; unknown for bytes */
    StmtList loops;     /* the callees' loops around it, outermost first, without their bodies */
    const Expr *call;   /* that makes it; NULL if the code does so itself */
    bool is_write;
    bool overwrites; /* every call writes this scalar, and none reads its earlier value */
    bool is_foreign; /* the lvalue starts at a variable that the callee names */
    bool is_private; /* it has names that may mean nothing in the caller, and must not be printed */
} Touch;

typedef VECTOR(Touch) TouchList;

/* What a call may do besides touching memory. With any of these it may touch all that escapes. */
typedef enum { BARRIER_NONE, BARRIER_STREAM, BARRIER_STOP, BARRIER_UNKNOWN } Barrier;

typedef struct {
    TouchList touches;
    Barrier barrier;
    bool reads_anything;
    bool may_trap;
    bool sets_errno; /* perhaps; only unknown code can tell */
} Behaviour;

typedef struct {
    SymbolList parameters;
    SymbolList values; /* the parameters of which only the value on entry counts */
    Behaviour does;
} Summary;

/* Stands for a subscript of which nothing is known. */
extern const Symbol summary_any_index;

/* summary.c */
const Summary *summary_of_body(Body body);

/* Whether no statement of the parameter's routine assigns to it. */
bool summary_keeps_parameter(const Unit *unit, const Symbol *parameter);

/* call.c */
typedef struct {
    Behaviour does;
    uint64_t located; /* bit i: argument i is passed as a place, and not just read. */
} CallEffects;

/* Lists go into the unit's arena. */
CallEffects call_effects(const Unit *unit, const Expr *call);

/* Whether an operand of the call is only read, so that another expression could stand for it. */
bool call_takes_value(const CallEffects *call, int operand);

/* Whether the result depends on the arguments' values alone, and the call does nothing else. */
bool call_is_pure(const Unit *unit, const Expr *call);

/* pointer[index], with (&x)[0] as x and (&a[i])[k] as a[i + k]. */
const Expr *call_element(Arena *arena, const Expr *pointer, const Expr *index, const Type *type);

/* The sum of two subscripts, either of which may be any. */
const Expr *call_add_indices(Arena *arena, const Expr *a, const Expr *b);

#endif
