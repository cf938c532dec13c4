/* What each name in a file of C or C++ means, in terms that can be compared between two parses. */
#ifndef WHET_LANG_C_BIND_BINDINGS_H
#define WHET_LANG_C_BIND_BINDINGS_H

#include "lang/c/clang/parse.h"

/* A declaration, or a macro's definition. */
typedef struct {
    const char *name;     /* without its scopes */
    const char *key;      /* with them. A function's has its type, and a macro's its body */
    const char *spelling; /* names it from any scope; NULL if nothing does */
    int offset;           /* of what a function declares: where, in the file. Else -1 */
    bool is_system;
    bool is_macro;
    bool is_placed;     /* a macro that must stay in its routine, such as __LINE__ */
    const char *nested; /* of a macro: the definitions that its body leads to; NULL if unknown */
    const char *home;   /* the file that declares it; NULL if it means the same in all files */
    bool is_in_file;    /* that is the one that was read */
    /* Of a macro: */
    StringList varying;    /* those that it leads to, and that another build may define otherwise */
    const char *expansion; /* if that is numbers and operators alone; else NULL */
} Entity;

/* A constant variable that the file defines in every build. */
typedef struct {
    const Entity *entity;
    int name, begin, end; /* the offsets of its name, and of its initializer */
    VECTOR(int64_t) extents;
} Constant;

/* A name in the file. One in a macro's body stands where the macro is called. */
typedef struct {
    int offset;
    const Entity *entity;
    const char *instance; /* the link name of the template's instance that it is in, or NULL */
} NameUse;

typedef VECTOR(NameUse) NameUses;

/* An expression with the text that it takes, or a declaration at its name. */
typedef struct {
    CXCursor cursor;
    int begin, end;
    const char *instance;
} TypedNode;

typedef VECTOR(TypedNode) TypedNodes;

typedef struct Bindings {
    Arena *arena;
    ClangCall call;       /* parses the file again */
    NameUses names;       /* by offset */
    GHashTable *entities; /* by libclang_identity, while the parse lives */
    /* What the tree means by a name, by the address of a Symbol, a Type's spelling, a member's name
     * or the Source of a constant's name. */
    GHashTable *intended;
    VECTOR(Constant) constants;
    /* What has come from other files: the symbols that the file's own text lacks, and lang/c/link's
     * copies and names by what they stand for. */
    SymbolList added;
    GHashTable *imported;
} Bindings;

/* `top` is the children of the translation unit, and `instances` is Uses.instances. `nodes` may be
 * NULL; its cursors live as long as the parse. */
Bindings *bindings_scan(Arena *arena, const Clang *clang, const CursorList *top,
                        GHashTable *instances, TypedNodes *nodes);

/* These two do nothing without bindings. */
void bindings_intend(Bindings *bindings, const Clang *clang, const void *key, CXCursor declaration);
void bindings_intend_macro(Bindings *bindings, const void *key, const char *name,
                           const StringList *body);

/* The index of the first name at or after an offset. */
int bindings_name_at(const Bindings *bindings, int offset);

const Entity *bindings_entity(Bindings *bindings, const Clang *clang, CXCursor declaration);

/* constants.c */
void bindings_note_constant(Bindings *bindings, const Clang *clang, CXCursor variable);

/* Whether a definition comes from a flag, or stands under an #if. */
bool bindings_may_vary(const Clang *clang, CXCursor definition);

/* macros.c: appends the calls of macros to the names. */
void bindings_scan_macros(Bindings *bindings, const Clang *clang, const CursorList *top);

#endif
