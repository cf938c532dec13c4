/* MATLAB syntax for which the IL has no node of its own. Each is an EXPR_OPAQUE with its parts.
 *
 * OP_MULTIPLY, OP_DIVIDE and OP_POWER are the matrix operators, and OP_BIT_AND and OP_BIT_OR are
 * & and |. An assignment to several targets has a FORM_MATRIX as its target. */
#ifndef WHET_LANG_MATLAB_FORMS_H
#define WHET_LANG_MATLAB_FORMS_H

#include "il/unit.h"

/* The order is relied on: those before FORM_CONTENT are operators and array syntax, and those from
 * FORM_HANDLE on are kept as text. */
typedef enum {
    FORM_NONE, /* not opaque */
    FORM_TIMES,
    FORM_RIGHT_DIVIDE,
    FORM_LEFT_DIVIDE,
    FORM_POWER,
    FORM_SOLVE,
    FORM_TRANSPOSE,
    FORM_CONJUGATE_TRANSPOSE,
    FORM_COLON,   /* a whole dimension, as a subscript */
    FORM_END,     /* in a subscript */
    FORM_IGNORED, /* ~ as a target */
    FORM_MATRIX,  /* its rows */
    FORM_CELL,    /* its rows */
    FORM_ROW,     /* its elements */
    FORM_CONTENT, /* a cell array, then the subscripts in braces */
    FORM_FIELD,   /* a structure, and the expression that names its field */
    FORM_HANDLE,  /* @name, ?name or name@class; no parts */
    FORM_LAMBDA,  /* the body of an anonymous function */
    FORM_COMMAND, /* the function that is called with words */
} Form;

/* The forms of STMT_OPAQUE that others have to tell apart. */
#define FORM_SHOWN "a statement that shows its value"
#define FORM_SWITCH "a switch"
#define FORM_SHARING "a declaration"
#define FORM_PROTECTED "a block that catches errors"

Form form_of(const Expr *expr);
bool form_is_transpose(const Expr *expr);
Expr *form_build(Arena *arena, Form form, const Expr *const *operands, int count);

/* The name that a call, a bare name or a command calls; else NULL. */
const char *form_callee(const Expr *expr);

/* How a form is written if it is an operator; else what it is. */
const char *form_text(Form form);

/* As expr_equal, but opaque nodes are compared by their form. */
bool form_equal(const Expr *a, const Expr *b);

/* The order is relied on: each binds more tightly than the last. */
typedef enum {
    BIND_ASSIGN,
    BIND_OR,
    BIND_AND,
    BIND_EACH_OR,
    BIND_EACH_AND,
    BIND_COMPARE,
    BIND_RANGE,
    BIND_ADD,
    BIND_MULTIPLY,
    BIND_UNARY,
    BIND_POWER,
    BIND_PRIMARY,
} Binding;

/* An operator with two operands: an Operator, or else a Form. */
typedef struct {
    const char *text;
    Binding binding;
    Operator op;
    Form form;
    const char *function; /* MATLAB's name for it */
} Infix;

/* The longest that starts the text, and the one that a node is; NULL if there is none. */
const Infix *infix_at(const char *text);
const Infix *infix_of(const Expr *expr);

typedef struct RoutineSummary RoutineSummary;

/* A Routine's details. */
typedef struct {
    bool is_script;
    bool is_inspected;      /* it lists or saves its variables, or runs text as code */
    bool is_shared;         /* with a nested function, or the one around it */
    bool has_flexible_head; /* varargin, varargout, ~, a default or an arguments block */
    SymbolList results;
    GHashTable *variables;   /* by name */
    const Unit *unit;        /* that was read, and not a fork */
    const Stmt *as_read;     /* the body before any rewrite */
    RoutineSummary *summary; /* the analysis keeps its results here */
} Workspace;

/* A Unit's details. */
typedef struct {
    bool is_octave;         /* it has words or comments that MATLAB lacks */
    GHashTable *functions;  /* the names of those that it, or a file on its path, defines */
    GHashTable *overloaded; /* those of them that are defined more than once on the path */
    GHashTable *paths;      /* by name: the first .m file on the path; a.f is +a/f.m */
    GHashTable *callees;    /* by path: the units that have been read for its compiled loops */
    GHashTable *call_nests; /* the offsets of the statements that matlab_is_call_nest holds of */
    GHashTable *compiled;   /* by name: the C text of each MEX function made from it */
    bool has_unknown_path;  /* so that any name may mean a function of the user's */
    bool has_classes;       /* whose objects may pass for arrays, by methods such as isreal */
} MatlabFile;

bool matlab_may_have_objects(const Unit *unit);

#endif
