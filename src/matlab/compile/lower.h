/* What the parts of the compiler share. It lowers MATLAB's tree to a typed tree of C, in rounds: a
 * round that finds a variable to be more general than it was taken for is followed by another. */
#ifndef WHET_MATLAB_COMPILE_LOWER_H
#define WHET_MATLAB_COMPILE_LOWER_H

#include "base/diag.h"
#include "matlab/analysis/callees.h"
#include "matlab/analysis/traits.h"
#include "matlab/compile/compile.h"
#include "matlab/rewrite/code.h"

/* The subscripts that the runtime takes, and the variables of a function. */
enum { MOST_SUBSCRIPTS = 4, MOST_VARIABLES = 512 };

/* The first two are real scalars, which C holds as doubles. */
typedef enum {
    KIND_DOUBLE,
    KIND_LOGICAL,
    KIND_VALUE,   /* of any class and size, which the runtime looks at */
    KIND_CLOSURE, /* a function handle whose text is known; it leaves no trace in C */
    KIND_NONE,    /* of a variable that has not been met yet */
} Kind;

typedef struct Closure Closure;

/* A lowered expression. */
typedef struct {
    Kind kind;
    const Expr *c;
    const Closure *closure;
} Code;

typedef VECTOR(Code) Codes;

typedef struct {
    const char *name;
    Code code; /* a variable of C, or a closure */
} Alias;

typedef VECTOR(Alias) Aliases;

struct Closure {
    const Expr *function; /* FORM_LAMBDA or FORM_HANDLE */
    const Unit *unit;
    Aliases captured;
};

typedef struct {
    const char *name;
    Symbol *symbol; /* in C */
    Kind kind;
    int number;
    bool is_input;    /* may be read before the compiled code has assigned it */
    bool is_assigned; /* by the compiled code */
    bool is_counter;
    bool needs_class; /* is read other than as an operand */
    bool is_required; /* an input that is checked once, as it is loaded */
} Variable;

typedef VECTOR(Variable *) Variables;

/* The variables that surely have a value, by number. */
typedef struct {
    uint64_t bits[MOST_VARIABLES / 64];
} Assigned;

/* A function of C: the compiled statement, or a user's function for one list of kinds. */
typedef struct {
    const Unit *unit;
    const Routine *routine;
    const char *signature; /* NULL for the compiled statement */
    Symbol *symbol;
    int given, wanted; /* nargin and nargout */
    Variables variables;
    int round; /* the last in which it was lowered; the rest is that round's */
    SymbolList parameters, temporaries;
    Aliases aliases; /* closures, and the names that are declared global */
    Assigned assigned;
    int depth; /* of blocks */
    bool has_return;
    const Stmt *body;
} Frame;

/* What `end` stands for. */
typedef struct {
    const Expr *array;
    int position, count;
} Ending;

typedef struct {
    Arena *arena;
    const Site *site;
    Known known;
    bool speculates;
    VECTOR(Frame *) frames;
    Variables globals;
    GHashTable *hints;     /* by routine */
    GHashTable *files;     /* by the name of a function in another file: its Source */
    VECTOR(Span) passages; /* of the site's own file, that have been compiled */
    Compiled result;
    int round;
    bool has_changed;

    /* Where it is: */
    Frame *frame;
    const Unit *unit;      /* in which names of functions are looked up */
    const Aliases *lambda; /* all that an anonymous function's body can see; else NULL */
    Ending ending;
    int nesting; /* of calls */
} Lower;

extern const Type type_value, type_value_place, type_subscript, type_range;

/* tree.c: pieces of C */

/* Keeps the first refusal. Returns a stand-in, so that the caller can go on. */
Code lower_refuse(Lower *lower, Span span, const char *code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
const Type *tree_type(Kind kind);
const Expr *tree_word(const Lower *lower, const char *format, ...) G_GNUC_PRINTF(2, 3);
const Expr *tree_string(const Lower *lower, const char *text);
const Expr *tree_address(const Lower *lower, const Expr *variable);
const Expr *tree_temporary(Lower *lower, const Type *type);

/* These evaluate their operands from left to right, where that matters. */
const Expr *tree_call(Lower *lower, const Type *type, const char *name, ExprList arguments);
const Expr *tree_call_symbol(Lower *lower, const Symbol *function, ExprList arguments);
const Expr *tree_binary(Lower *lower, const Type *type, Operator op, const Expr *left,
                        const Expr *right);

/* A call that draws random numbers or prints. */
const Expr *tree_effect(Lower *lower, const Type *type, const char *name, ExprList arguments);
bool tree_has_effects(const Expr *expr);

/* Whether it has effects, or reads a global variable. */
bool tree_depends_on_order(const Expr *expr);

/* An assignment of a number or a value, as an expression. */
const Expr *tree_set(Lower *lower, const Expr *variable, const Expr *value);

/* (steps..., last) */
const Expr *tree_after(const Lower *lower, const ExprList *steps, const Expr *last);
Stmt *tree_statement(const Lower *lower, const Expr *expr);

/* Puts the code into a variable unless it is one, by a step that is appended. */
Code tree_keep(Lower *lower, Code code, ExprList *steps);

Code tree_value(Lower *lower, const char *name, ExprList arguments);
Code tree_double(Lower *lower, const char *name, ExprList arguments);

/* The code as a Value, and as a double; the second hands over if it is no real scalar. */
const Expr *tree_boxed(Lower *lower, Code code);
const Expr *tree_number(Lower *lower, Code code);

bool tree_is_call_of(const Expr *expr, const char *name);

/* If the number is an element that must be a double, reads it by a more tolerant function. */
const Expr *tree_reread(Lower *lower, const Expr *number, const char *reader);

/* Appends each of the codes as a Value. */
ExprList tree_all_boxed(Lower *lower, ExprList list, const Codes *codes);

/* variables.c */

Variable *variables_find(Lower *lower, Frame *frame, const char *name);
Kind variables_kind(const Variable *variable);
const Alias *variables_alias(const Aliases *aliases, const char *name);

/* Whether a name that stands alone or before subscripts means a variable here. */
bool variables_has(Lower *lower, const Symbol *symbol);
Code variables_read(Lower *lower, const Expr *name, bool is_operand);

/* exist('name', 'var') in a function that the loop calls; for any other call its `c` is NULL. */
Code variables_exist(Lower *lower, const Expr *call);

/* Notes that the variable gets a value of this kind. */
void variables_assign(Lower *lower, Variable *variable, Kind kind);
const Expr *variables_write(Lower *lower, const Expr *name, Code value);
const Expr *variables_answer(Lower *lower, Code value); /* ans = value */

/* The address of a variable of which a part is assigned. */
const Expr *variables_place(Lower *lower, const Expr *name);
void variables_declare_global(Lower *lower, const Stmt *declaration);

/* hints.c: KIND_VALUE if the routine treats a variable as more than a number. A field's name starts
 * with a dot. */
Kind hints_kind(Lower *lower, const Frame *frame, const char *name);

/* Whether a variable or a field seems to hold integers, singles or complex numbers. */
bool hints_has_other_class(Lower *lower, const Expr *array);

/* expr.c */

Code lower_expr(Lower *lower, const Expr *expr);

/* For an operator, to which a logical value or a character is as good as a double. */
Code lower_operand(Lower *lower, const Expr *expr);

/* `name` is the operator's function. */
Code lower_operation(Lower *lower, const char *name, Code left, Code right);

/* Of an `if` or a `while`, where Octave lets | and & skip their right operand; or of `until`. */
const Expr *lower_condition(Lower *lower, const Expr *expr, bool skips);
ExprList lower_bounds(Lower *lower, const Expr *first, const Expr *step, const Expr *limit);

/* access.c */

/* An element, a field or a cell's content. */
Code access_read(Lower *lower, const Expr *expr, bool is_operand);

/* target = value, where the target is no list. */
const Expr *access_write(Lower *lower, const Expr *target, Code value);

/* Octave evaluates the subscripts of all targets first. Refuses those that may then differ. */
void access_check_targets(Lower *lower, const ExprList *targets);

/* The steps of an assignment to a single target. */
const Expr *access_assign(Lower *lower, const Expr *target, Operator op, const Expr *value);

/* builtins.c */

typedef enum {
    GIVES_LIKE_ARGUMENTS,
    GIVES_SCALAR,
    GIVES_TRUTH,
    GIVES_ARRAY,
} Gives;

/* What the engine's function of this name usually gives, and whether its first argument is usually
 * an array. Returns false if the compiler does not know it. */
bool builtins_describe(const char *name, Gives *gives, bool *takes_array);

/* Notes that the code relies on it. Returns false if the user has a function of that name. */
bool builtins_trust(Lower *lower, const char *name);

/* Gives `wanted` results, or one if that is 0; the first evaluates the call. */
Codes builtins_call(Lower *lower, Span span, const char *name, const Codes *arguments, int wanted);

/* output.c */

/* Shows a variable, as a statement without a semicolon does. */
const Expr *output_show(Lower *lower, const Symbol *variable);

/* A call of sprintf. */
Code output_format(Lower *lower, const Expr *call);

bool output_is_statement(const char *name);

/* A statement that prints or raises an error; NULL if the call is neither. */
const Expr *output_statement(Lower *lower, const Expr *call);

/* calls.c */

/* Notes a text that has been compiled, if it is in the site's own file. */
void calls_note_passage(Lower *lower, Span span);

bool calls_is_users(const Lower *lower, const char *name);

/* Whether it calls a function or a known handle. */
bool calls_is_call(Lower *lower, const Expr *expr);

/* As builtins_call, for any call. With `wanted` 0, the result may be of KIND_NONE. */
Codes calls_lower(Lower *lower, const Expr *call, int wanted);

/* A handle, with what it captures as it is now; steps that copy that are appended if asked for. */
Code calls_closure(Lower *lower, const Expr *function, ExprList *copies);

/* The handle that a variable of the compiled statement was given before it; else NULL. */
const Closure *calls_outer_closure(Lower *lower, const Symbol *symbol);

/* stmt.c */
const Stmt *lower_stmt(Lower *lower, const Stmt *stmt);

/* frames.c */

/* Lowers the user's function for these arguments, once a round. */
Frame *frames_function(Lower *lower, Body body, const Codes *arguments, int wanted);

/* The variable of a function's result, from 0. */
Variable *frames_result(Lower *lower, Frame *frame, int index);
void frames_statement(Lower *lower, Frame *frame);

#endif
