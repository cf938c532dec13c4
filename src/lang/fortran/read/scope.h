/* Scopes, and what names mean in them. */
#ifndef WHET_LANG_FORTRAN_READ_SCOPE_H
#define WHET_LANG_FORTRAN_READ_SCOPE_H

#include "lang/fortran/read/logical_line.h"

typedef struct Scope Scope;
typedef struct Entity Entity;
typedef VECTOR(Entity *) EntityList;

typedef enum {
    ENTITY_DATA,      /* a variable or a constant; with arguments, a function of that type */
    ENTITY_PROCEDURE, /* whose name is not a variable's */
    ENTITY_INTRINSIC,
    ENTITY_STATEMENT_FUNCTION,
    ENTITY_TYPE,
    ENTITY_UNSEEN, /* its declaration is in a file that was not read, or was not understood */
} EntityKind;

/* A place on a logical line. */
typedef struct {
    const LogicalLine *line;
    const char *text;
} Mark;

/* Every symbol that the reader makes is the start of an entity. */
struct Entity {
    Symbol symbol;
    EntityKind kind;
    Scope *scope;
    Entity *origin;   /* itself, unless a USE has renamed it */
    const Type *base; /* the type of an element; NULL until it is declared */
    int rank;
    Mark definition; /* an array's bounds, or a statement function's arguments */
    Scope *inner;    /* of a type, a procedure or a statement function */
    const Expr *expansion;
    const char *common; /* the name of its block */
    int place;          /* how many of the block's members come before it */
    Entity *partner;    /* the next in a ring of those that share storage */
    bool is_dummy, is_value, is_target, is_pointer, is_allocatable, is_volatile, is_input;
    bool is_output;
    bool is_generic;
    bool is_intrinsic;   /* though it was given a type */
    bool is_written;     /* perhaps */
    bool is_used_inside; /* by a contained routine */
};

typedef struct {
    Scope *module;      /* NULL if it was not read */
    const char *prefix; /* of one that was not: how all its names start, if that is known */
    bool is_only;
    GHashTable *renames; /* the module's name by the local one */
    GHashTable *renamed; /* the set of the module's names in renames */
} Import;

typedef enum { SCOPE_MODULE, SCOPE_ROUTINE, SCOPE_CONSTRUCT, SCOPE_TYPE } ScopeKind;

struct Scope {
    Arena *arena;
    ScopeKind kind;
    const char *name; /* of a module */
    Scope *host;      /* of a type, the one that it extends */
    GHashTable *entities;
    EntityList own;
    VECTOR(Import) imports;
    GHashTable *imported; /* what the imports have answered so far */
    GHashTable *access;   /* by name, where it is stated */
    const Type *implicit[26];
    bool is_private, saves_all, is_pure, is_elemental, has_contained;
    bool has_unseen_lines; /* an INCLUDE that was not read */
    Entity *owner;         /* the procedure or the type */
    const Record *record;  /* of a type */
    Entity *result;        /* of a function */
    EntityList dummies;
    /* Its logical lines: the last one before the place for new declarations, and the executable
     * part. */
    int header, last_declaration, first_statement, end;
};

Scope *scope_new(Arena *arena, ScopeKind kind, Scope *host);

/* The scope's own entity under a lower-case key, which is made if need be. */
Entity *scope_declare(Scope *scope, const char *key, const char *name, Span span);

/* What a name means, or NULL. Sets *may_be_unseen if a file that was not read may declare it. */
Entity *scope_find(Scope *scope, const char *key, bool *may_be_unseen);

/* The entity of a symbol that a file declares; NULL for an intrinsic function, and for what passes
 * and recipes make. */
const Entity *entity_of(const Symbol *symbol);

/* Whether a USE of its module can name the entity. */
bool entity_is_exported(const Entity *entity);

/* Whether a file that was not read may declare names of any kind here. */
bool scope_has_unseen_names(Scope *scope);

/* The routine or module that holds a construct. */
Scope *scope_unit(Scope *scope);

void scope_set_access(Scope *scope, const char *key, bool is_public);

/* Brings the symbol up to date with the entity's attributes. */
void entity_settle(Entity *entity);

/* Makes it a variable about which nothing is known. */
void entity_forget(Entity *entity);

/* Notes that two variables may share storage. `overlays` counts the sets. */
void entity_overlay(Entity *a, Entity *b, int *overlays);

/* Gives it static storage. */
void entity_save(Entity *entity);

#endif
