/* The state and the inner interfaces of the reader of C and C++.
 *
 * A node is "exact" when the text of its extent is that node and nothing else, which macros can
 * spoil. Exactness is handed down: a child is exact if its parent's own tokens are seen to stand
 * between the children. What is not exact is "loose", and has to be printable from the tree. */
#ifndef WHET_LANG_C_READ_READER_H
#define WHET_LANG_C_READ_READER_H

#include "lang/c/bind/bindings.h"
#include "lang/c/clang/complex.h"
#include "lang/c/clang/text.h"
#include "lang/c/clang/uses.h"
#include "lang/c/details.h"
#include "lang/c/invariant.h"

/* A small function whose body is being read in place of a call. */
typedef struct {
    GHashTable *arguments; /* by the libclang_identity of their parameters */
    const Expr *self;      /* the value of `this`, or NULL */
    int depth;
} Frame;

/* A variable's declaration, and the text in which its name means it unless another hides it. */
typedef struct {
    CXCursor cursor;
    int begin, end;
} Visible;

typedef VECTOR(Visible) VisibleList;

/* What it takes to tell which variables another build's text names. */
typedef struct {
    GHashTable *expanded; /* the set of the names that macro calls leave in the tree */
    GHashTable *globals;  /* by name: a VisibleList */
    GHashTable *exposing; /* by name: the SpanList of the places that may take its address */
} Unseen;

/* The routine that is being read. */
typedef struct {
    CXCursor cursor;
    RoutineDetails *details;
    const Expr *self;      /* `this`, or NULL */
    GHashTable *locals;    /* the set of the names that it declares */
    GHashTable *variables; /* by name: the VisibleList of those that it declares */
} Current;

/* Operations on records that are being read as statements on their fields; see record/record.h. */
typedef struct Lowering Lowering;

typedef struct {
    const Clang *clang;
    Arena *arena; /* the unit's */
    Unit *unit;
    UnitDetails *details;
    const Text *text;
    Uses uses;
    Unseen unseen;
    bool is_header;
    GHashTable *symbols;     /* by libclang_identity */
    GHashTable *inner_names; /* the set that the user's classes and namespaces declare */
    Current current;
    const Frame *frame;    /* NULL outside an inlined body */
    Lowering *lowering;    /* NULL where no statement can run before the expression */
    int lowered;           /* counts those that have lost their text in that way */
    GHashTable *records;   /* by libclang_identity; and by a Record, its CXType */
    GHashTable *hidden;    /* the set of name strings of members that the routine cannot name */
    GHashTable *aliases;   /* by symbol: the expression that a reference stands for */
    GHashTable *iterators; /* by symbol: the element that an iterator points at */
    GHashTable *varying;   /* the set of references that turned out not to stand for one */
    int loops;             /* how many are open */
    int pinned_loops;      /* how many more of the loops inside a directive takes in */
    bool pins_all;         /* a directive forbids any change below it */
    bool is_in_macro;
    bool hides_tokens;   /* in a macro call whose arguments cannot be edited */
    bool is_unprintable; /* something was read that could not be printed again if it changed */
} Reader;

/* type.c */
const Type *read_type(Reader *reader, CXType type);

/* With the extents and the spelling that the declaration shows. A reference gives its target. */
const Type *read_declared_type(Reader *reader, CXCursor declaration);
const Type *read_decayed(Reader *reader, const Type *type);
bool read_type_is_printable(const Type *type);

/* symbol.c */
/* With its namespaces and classes. */
const char *read_qualified_name(const Clang *clang, CXCursor declaration);

const Symbol *read_symbol(Reader *reader, CXCursor declaration);

/* Whether something other than the code that this build compiles may reach the variable. */
bool read_is_always_exposed(const Reader *reader, CXCursor variable);

/* expr.c */
const Expr *read_expr(Reader *reader, CXCursor cursor, bool is_exact);

/* As read_expr, for one that nothing may be evaluated ahead of. */
const Expr *read_in_place(Reader *reader, CXCursor cursor, bool is_exact);

/* The member of an object, or of what a pointer points at. */
Expr *read_member_of(Reader *reader, const Expr *object, const char *name, const Type *type);

/* base[subscript]; NULL if base is neither an array nor a pointer. */
Expr *read_element_of(Reader *reader, const Expr *base, const Expr *subscript);

/* call.c */

/* A function's operands are the callee and the arguments; a method's are the object, unless that is
 * an implicit `this`, and the arguments. False for a call that stays opaque. */
bool read_call_operands(const Reader *reader, CXCursor call, CursorList *operands);

/* NULL if it stays opaque. A call that is looked through becomes an EXPR_MACRO without a span. */
Expr *read_call(Reader *reader, CXCursor call, const ExprList *operands, const Type *type);

/* Such an EXPR_MACRO; NULL for NULL. */
Expr *read_standing_for(Reader *reader, const Expr *expansion);

/* Why a call stays opaque. */
const char *read_call_form(const Reader *reader, CXCursor call);

/* Of a C array, or of a std::vector, array or span of the given type. NULL for anything else. */
Expr *read_container_element(Reader *reader, const Expr *container, CXType type,
                             const Expr *subscript);
const Expr *read_container_size(Reader *reader, const Expr *container, CXType type);

/* complex.c: NULL if it stays opaque. */
Expr *read_complex(Reader *reader, CXCursor cursor, const ComplexCall *call,
                   const ExprList *operands);

/* A call of a function that depends on its arguments alone, and is printed by this name. */
Expr *read_pure_call(Arena *arena, const char *name, const Type *type, const ExprList *arguments);

/* inline.c */

/* Whether the name of one of the function's attributes matches a regular expression. */
bool read_has_attribute(const Clang *clang, CXCursor function, const char *pattern);

/* Whether the extent of a parameter, which each call evaluates, has a call or an assignment. */
bool read_acts_on_entry(const Clang *clang, CXCursor definition);

/* Whether a statement is empty, or what an assert leaves under NDEBUG. */
bool read_does_nothing(const Clang *clang, CXCursor statement);

/* Whether another build could give the function another body, or the routine cannot see its names.
 */
bool read_is_out_of_reach(const Reader *reader, CXCursor definition);

/* Whether it may be repeated without the tree growing out of bounds. */
bool read_is_small(const Expr *expr);

/* The value of a function that only returns a pure expression, in terms of a call's object (a
 * pointer, or NULL) and arguments. NULL if it is not such a function. It may name hidden members.
 */
const Expr *read_inline(Reader *reader, CXCursor function, const Expr *self,
                        const ExprList *arguments);

/* private.c */

/* The inlined body, with a route noted for each hidden member. */
const Expr *read_reach_hidden(Reader *reader, CXCursor method, const Expr *self, const Expr *body);

/* template.c */

typedef struct {
    CXCursor cursor;
    const char *test;      /* in C++, that the template is this instance; NULL if there is none */
    const char *arguments; /* "float, 3" */
} Instance;

Instance read_instance(Reader *reader, const CursorList *parameters, CXCursor instance);

/* macro.c */

/* Whether the children's texts lie in order in the span, with the node's own tokens between. */
bool read_tokens_match(Reader *reader, CXCursor cursor, Span span, const SpanList *children);

/* The text of a loose node if its first and last tokens stand in the file; else nowhere. */
Span read_written_span(const Reader *reader, CXCursor cursor);

/* An exact expression whose own tokens come from a macro. */
const Expr *read_macro_call(Reader *reader, CXCursor cursor, Span span);

/* A constant under a name that does not stand in the file at that place. */
const Expr *read_name_for(Reader *reader, const char *name, const Expr *constant);

/* Wraps a loose node in the name of the macro whose body it is, if there is one. */
const Expr *read_named_constant(Reader *reader, CXCursor cursor, const Expr *expr);

/* The variables that are mentioned below a cursor and declared outside it. */
ExprList read_mentions(Reader *reader, CXCursor cursor);

/* An expression that may do anything with the variables that it mentions. */
const Expr *read_opaque_expr(Reader *reader, CXCursor cursor, bool is_exact, const char *form);

/* part.c */

/* A child of a statement, and whether its text starts and ends where the child itself does. */
typedef struct {
    CXCursor cursor;
    Span span;
    bool has_head, has_tail;
} Part;

typedef VECTOR(Part) PartList;

PartList read_parts(Reader *reader, const Part *parent);
bool part_is_exact(const Part *part);
bool part_is_label(CXCursor cursor);
bool part_is_loop(CXCursor cursor);

/* An expression of a statement's header. */
const Expr *read_clause(Reader *reader, const Part *part);

/* stmt.c */
const Stmt *read_stmt(Reader *reader, const Part *part);

/* The statement that runs an expression for its effects. */
Stmt *read_effect(Reader *reader, const Expr *expr, Span span);

/* Records a statement as having no text of its own. */
Stmt *read_mark_textless(Reader *reader, Stmt *stmt, Span span);
Stmt *read_opaque_stmt(Reader *reader, Span span, const char *form);

/* declaration.c: a DECLARE, or a sequence of them. NULL if it has to stay opaque. */
Stmt *read_declaration(Reader *reader, const Part *part);

/* Whether DECLARE says all that there is to say about the variable. */
bool read_is_plain_variable(Reader *reader, CXCursor declaration);

/* Whether the next declarator starts after this one has ended, outside any macro in it. */
bool read_stands_apart(const Reader *reader, const CursorList *declarations, int index);

/* Of a scalar or a C aggregate; NULL if it has none. */
const Expr *read_initializer(Reader *reader, CXCursor declaration, bool is_exact);

/* Why a declaration is opaque, and whether running it does nothing. */
const char *read_declaration_form(const Reader *reader, CXCursor statement);
bool read_declares_only_types(const Reader *reader, CXCursor statement);

/* loop.c: for, while and do. NULL if it has to stay opaque. */
Stmt *read_loop(Reader *reader, const Part *part);

/* reference.c */

/* Makes the reference that a statement declares stand for what it is bound to. NULL if it cannot.
 */
const Symbol *read_alias(Reader *reader, const Part *declaration);

/* Whether the code leaves each of these references standing for the same place. The others are not
 * tried again, so reading the code again gives a right result. */
bool read_aliases_hold(Reader *reader, const SymbolList *aliases, const Stmt *code);

/* A use of such a reference. */
const Expr *read_alias_use(Reader *reader, const Symbol *alias, Span span, bool is_exact);

/* The element that *it stands for, or its address for it->. NULL for any other expression. */
const Expr *read_iterator_use(Reader *reader, CXCursor cursor, bool is_exact);

/* for (auto it = v.begin(); it != v.end(); ++it) as a counted loop. NULL if it is not one. */
Stmt *read_iterator_loop(Reader *reader, const Part *part);

/* for (x : container) as a counted loop. NULL if it has to stay opaque. */
Stmt *read_range_loop(Reader *reader, const Part *part);

/* directive.c */

/* What the directives just before a statement do to it. */
typedef struct {
    Span span;      /* of those that go where the statement goes; may be nowhere */
    bool is_bound;  /* some directive applies to the statement */
    Span condition; /* the #if line, if one alone makes this build skip them; else nowhere */
    bool is_region; /* and is no mere hint on a loop */
    bool is_sealed; /* nothing inside may change */
    int loops;      /* how many nested loops it takes in */
} Binding;

Binding read_binding(const Reader *reader, Span statement, bool is_loop);

/* The directives and stray macros in [begin, end) as one statement; NULL if there are none. */
const Stmt *read_gap(Reader *reader, int begin, int end);

/* Whether a directive stands in the statement's own text, outside the statements in it. */
bool read_has_inner_directive(const Reader *reader, const Stmt *stmt, Span span);

/* What the clauses of the directives on a loop read and write, beyond the loop; NULL if nothing. */
const Expr *read_clause_uses(Reader *reader, const Binding *binding, const Stmt *loop);

/* unseen.c */
void read_unseen_in_file(Reader *reader, const CursorList *top);
void read_unseen_in_routine(Reader *reader);

/* The variables that a word at a place in the routine may name, itself or through macros. */
SymbolList read_variables_named(Reader *reader, const char *word, Span place);

/* Whether text that this build leaves out may take the variable's address. */
bool read_is_exposed_unseen(const Reader *reader, CXCursor variable);

/* Whether any build may change the variable after its declaration. */
bool read_is_written(const Reader *reader, CXCursor variable);

/* Whether a macro in the span drops the name of a global variable that changes. */
bool read_drops_global(const Reader *reader, Span span);

/* Gives an opaque statement the variables and labels that its text names in other builds. */
void read_add_unseen(Reader *reader, Stmt *opaque);

/* Whether a macro in the statement's own text may do more in another build. */
bool read_has_unseen_macro(Reader *reader, const Stmt *stmt, Span span);

/* An assertion on plain numbers that this build drops, as code that reads them; else NULL. */
Stmt *read_dropped_assertion(Reader *reader, Span span);

/* Whether a branch of an #if in the span holds only a part of a statement. */
bool read_splits_statement(const Text *text, Span span);

/* assertion.c: an assertion in a loop, if it only reads; else NULL. */
Stmt *read_assertion(Reader *reader, const Part *part);

/* conditional.c: under which the directives in the span leave no code, as in this build. NULL if
 * they do more than that. */
const Expr *read_build_condition(Reader *reader, Span span);

/* flow.c */

/* In a literal reading, records the branches and jumps in code that stays opaque. */
void read_note_hidden(Reader *reader, CXCursor cursor);

/* Gives an opaque loop, if or try its bodies and its shape; of anything else, notes what it hides.
 */
void read_shape(Reader *reader, Stmt *opaque, const Part *part);

#endif
