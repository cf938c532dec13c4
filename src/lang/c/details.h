/* What the reader of C and C++ leaves for the printer. */
#ifndef WHET_LANG_C_DETAILS_H
#define WHET_LANG_C_DETAILS_H

#include "il/unit.h"
#include "lang/memory.h"

/* A place where a C++ reference stands for another expression, and the reference's declaration. */
typedef struct {
    int use, declaration;
} AliasUse;

/* How to get at a private member from outside its class. */
typedef struct {
    const char *value; /* $ in it stands for the object, @ for that without const; may be NULL */
    const char *open, *close; /* around a subscript, after the object; may be NULL */
} Route;

/* How an opaque statement runs its bodies, in a literal reading. */
typedef enum { SHAPE_NONE, SHAPE_LOOP, SHAPE_CHOICE, SHAPE_TRY } Shape;

typedef struct {
    bool is_cpp, is_before_cpp17;
    bool is_c89;
    /* Statements without text of their own, as they were read: the parts of a macro call, of a
     * `for` header or of a declaration of several names. They are TEXT_GENERATED. */
    GHashTable *loose;
    GHashTable *opaque; /* by details_key: the opaque statement that starts there, as it was read */
    GHashTable *pragmas; /* by offset: the Span of the directives bound to the statement there */
    GHashTable
        *inlined; /* by where the text of a call that was looked through ends: where it begins */
    GHashTable *assigning; /* by details_key: the Expr of a macro call that is a whole assignment */
    VECTOR(AliasUse) aliases;
    struct Bindings *bindings; /* for the output check; NULL in a literal reading */
    /* Of a literal reading: */
    bool is_literal;
    GHashTable *shapes;       /* by opaque statement */
    SpanList hidden_branches; /* opaque code with branches in it */
    SpanList hidden_jumps;    /* opaque code that control may leave or enter by a jump */
    int includes_end;         /* where an #include can be added */
} UnitDetails;

typedef struct {
    const Stmt *body; /* as it was read */
    /* Which of the library's names the routine can use. */
    bool has_malloc, has_size_t, has_uintptr_t;
    /* Loop pragmas that this build skips, and the #if line, the same for all, that would let them
     * in. Such builds get the loops as they were. */
    SpanList skipped_pragmas;
    Span enabling_if;

    const char *qualified_name;
    GHashTable *routes; /* by details_route_key */
    /* Of a template that was read as one of its instances: the test for that instance. */
    const char *instance;
    int number;            /* from 0. The instances of a template are routines with the same text */
    const char *link_name; /* of such an instance */
    /* The output check's repairs: the spelling to print, by a key of Bindings.intended or by the
     * address of a name in the user's text. */
    GHashTable *respelt;
} RoutineDetails;

/* How the link name of a method starts. A call gives it its object's address as a last argument,
 * and its routine has `this` as a last parameter. */
#define METHOD_PREFIX "method "

static inline bool details_is_method(const Symbol *symbol)
{
    return symbol && symbol->link_name && g_str_has_prefix(symbol->link_name, METHOD_PREFIX);
}

/* A key of RoutineDetails.respelt: the routine hides the library's names, so use the compiler's. */
#define RESPELT_LIBRARY NULL

/* What stands for an offset in UnitDetails.opaque and .assigning, which hold a routine's nodes. */
static inline void *details_key(const RoutineDetails *routine, Span span)
{
    return GINT_TO_POINTER(span.begin + (routine->number * SOURCE_MAX_BYTES));
}

static inline const char *details_route_key(Arena *arena, const Expr *member)
{
    const Type *object = member->operands.items[0]->type;
    const Type *record = member->as.member.through_pointer ? object->element : object;
    return arena_printf(arena, "%s::%s", record && record->spelling ? record->spelling : "",
                        member->as.member.name);
}

#endif
