/* What the parts of the reader share. It first reads every scope's declarations, and then the
 * executable parts, so that a routine may use what is defined after it. */
#ifndef WHET_LANG_FORTRAN_READ_READER_H
#define WHET_LANG_FORTRAN_READ_READER_H

#include "il/build.h"
#include "lang/fortran/details.h"

enum { MOST_RANK = 15, LONGEST_PARSED = 20000 };

/* A routine that an interface block gives a generic name, such as "operator(+)". */
typedef struct {
    const char *generic;
    Scope *scope;
    const char *key; /* NULL if the line was not understood */
} Specific;

/* What the file being read shares with those that hold its modules. */
typedef struct {
    Unit *unit;
    UnitDetails *details;
    const ReadOptions *options;
    GHashTable *modules;                    /* scopes by name */
    GHashTable *other_sources, *neighbours; /* paths by module name, once they have been sought */
    GHashTable *files_read;
    GHashTable *externals;  /* entities of the routines outside any module */
    GHashTable *intrinsics; /* entities by name */
    GHashTable *commons;    /* by name, a list of the members in every scope */
    GHashTable *aliases;    /* the entity that was first used for an origin */
    VECTOR(Specific) specifics;
    int overlays, depth;
    bool has_finalizers;
    bool has_overloads; /* some interface extends an operator or assignment */
} Library;

typedef struct {
    Arena *arena;
    Library *library;
    const ScannedFile *scanned;
    Diag *diag;
    bool has_failed;
    int next; /* logical line */
    int depth;
    VECTOR(Scope *) routines;
    EntityList arrays;
    VECTOR(const Scope *) constructs; /* each BLOCK, ASSOCIATE and SELECT TYPE */
    const Type *integer, *real, *double_precision, *logical;
} Reader;

/* A position on a logical line. The functions that read an expression return NULL if they cannot.
 */
typedef struct {
    Reader *reader;
    Scope *scope;
    const LogicalLine *line;
    const char *at;
    int depth;
    uint64_t matched;      /* the macro uses that have become nodes */
    bool is_unprintable;   /* the tree would not print as what was written */
    const char *malformed; /* where no Fortran could go on as the logical line does */
} Parser;

/* An intrinsic type of which no more is known. */
extern const Type fortran_type_unknown_kind;

/* read.c */
void fortran_fail(Reader *reader, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
Reader *fortran_reader(Library *library, const Source *source, Diag *diag);
Unit *fortran_read(Arena *arena, const Source *source, const ReadOptions *options, Diag *diag);

/* parser.c */
Parser parser_at(Reader *reader, Scope *scope, const LogicalLine *line);
bool parser_take(Parser *parser, const char *text);
/* The next name in lower case, or NULL. */
const char *parser_name(Parser *parser);
/* The characters from `begin` up to the position, in the user's case. */
const char *parser_written(const Parser *parser, const char *begin);
Span parser_span(const Parser *parser, const char *begin);
/* Gives a node the text from `begin` up to the position. Returns it, or a macro around it. */
const Expr *parser_finish(Parser *parser, Expr *expr, const char *begin);
/* Whether the whole logical line was read, and can be printed from its tree. */
bool parser_is_done(const Parser *parser);
/* Reads a name, and gives the scope's own entity for it, or NULL. */
Entity *parser_declare(Parser *parser);
/* What the name from `begin` up to the position means, with an implicit declaration if need be. */
Entity *parser_resolve(Parser *parser, const char *begin);
/* Adds the variables that are named in the text which a preprocessor line makes this build skip. */
void parser_skipped_mentions(Parser *parser, ExprList *parts);
/* Whether text that this build skips may define or import a routine of this name. */
bool fortran_is_swapped(const Reader *reader, const char *name);
/* Notes the variables of others that a declaration uses, from the position up to `end`. */
void parser_note_specification(const Parser *parser, const char *end);
/* Adds each variable that is named up to `end`. Returns whether no routine may be called there. */
bool parser_mentions(Parser *parser, const char *end, ExprList *parts);

/* expr.c */
const Expr *fortran_read_expr(Parser *parser);
/* An expression or a range. */
const Expr *fortran_read_subscript(Parser *parser);
const Expr *fortran_opaque(Parser *parser, const char *begin, const char *form, const Type *type,
                           ExprList parts, bool is_pure);
const Type *fortran_element(const Type *type);
bool fortran_is_intrinsic_type(const Type *type);
/* An array of this rank whose bounds are not known; for rank 0, the element. */
const Type *fortran_shaped(Arena *arena, const Type *element, int rank);
/* Whether no routine of the user's can stand behind an assignment between these types. */
bool fortran_is_own_assignment(const Parser *parser, const Type *target, const Type *value);
const Type *fortran_common_type(Reader *reader, const Type *a, const Type *b);

/* reference.c: a name with its subscripts, arguments and components. */
const Expr *fortran_read_reference(Parser *parser, bool is_target);
const Expr *fortran_read_call(Parser *parser);
void fortran_note_written(const Expr *expr);

/* intrinsics.c */
typedef struct {
    ExprList values;
    StringList keywords; /* NULL for one that has none */
    bool has_keywords;
} Arguments;
bool fortran_is_intrinsic(const char *key);
void fortran_reserve_intrinsics(Arena *arena, GHashTable *names);
const Expr *fortran_intrinsic(Parser *parser, const char *begin, const char *key,
                              const Arguments *arguments);

/* type.c */
/* The type that is named at the position, or NULL. */
const Type *fortran_record_type(Parser *parser, const char *name, bool is_class);
const Type *fortran_read_type(Parser *parser, bool is_implicit);
/* `kind` is as written, or NULL; `value` is 0 if it is not known. */
const Type *fortran_kind_type(Parser *parser, TypeKind type, const char *kind, int64_t value);
const Type *fortran_plain_type(Reader *reader, TypeKind type, int64_t kind, const char *spelling);
bool fortran_evaluate(const Expr *expr, int64_t *value);
/* The text after the type that is named at its start, or NULL. */
const char *fortran_skip_type(const char *text);

/* declaration.c */
/* Returns false for a logical line that is no declaration of data. */
bool fortran_read_declaration(Parser *parser);
void fortran_read_components(Parser *parser, Scope *members);
void fortran_read_constants(Parser *parser, int64_t *enumerator);
void fortran_set_bounds(Parser *parser, Entity *entity, const char *bounds);
/* storage.c */
bool fortran_read_storage(Parser *parser);
void fortran_finish_declarations(Reader *reader, Scope *scope);
void fortran_drop_changing_bounds(Reader *reader);

/* program_unit.c */
void fortran_read_scopes(Reader *reader);
/* Reads declarations from the next logical line on. */
void fortran_read_specification(Reader *reader, Scope *scope);

/* modules.c */
void fortran_read_use(Parser *parser);
Scope *fortran_module(Reader *reader, const char *name);
void fortran_note_missing_include(Scope *scope, const LogicalLine *line);

#endif
