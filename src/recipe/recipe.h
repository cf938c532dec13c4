/* Recipes: Lua scripts that select nests, declare parameters and call passes.
 *
 *     whet.version(1)
 *     whet.nest({ name = "product", file = "a.c", routine = "product", line = 11, last_line = 17,
 *                 fingerprint = "9f2c41d0", share = 0.93 }, function(nest)
 *       if whet.choice("plan", { "tiles", "order" }) == "tiles" then
 *         nest:try("distribute")
 *         nest:apply("tile", { size = { whet.power_of_two("rows", 8, 256, 32), 512 }, around = 15
 * }) end end)
 *
 * A parameter exists once a run meets it, so one inside a branch is conditional. Inside a nest its
 * full name is NEST.NAME. nest:apply fails the run if the pass fires nowhere; nest:try returns
 * whether it fired. */
#ifndef WHET_RECIPE_RECIPE_H
#define WHET_RECIPE_RECIPE_H

#include "base/diag.h"
#include "pass/pass.h"

typedef struct Recipe Recipe;

typedef enum {
    PARAMETER_INTEGER,
    PARAMETER_POWER_OF_TWO,
    PARAMETER_CHOICE, /* the planner lists the most promising first */
    PARAMETER_SWITCH,
    PARAMETER_PERMUTATION,
} ParameterKind;

/* Values are text, as --set takes them. */
typedef struct {
    const char *name; /* in full */
    ParameterKind kind;
    int nest;                     /* index among the run's nests; -1 outside any */
    StringList values;            /* every value that it can take, in order */
    const char *fallback, *value; /* its default, and what this run used */
} Parameter;

typedef struct {
    const char *name, *value;
} Setting;

typedef VECTOR(Setting) Settings;
typedef VECTOR(Unit *) UnitList;

typedef struct {
    const char *name;
    Unit *unit;
    int handle;       /* finds the nest in unit, rewritten or not */
    Span span;        /* of the original text */
    double share;     /* of the program's time; 0 if the recipe does not say */
    StringList steps; /* the summaries of the passes that fired */
    VECTOR(const Refusal *) refusals;
    bool is_changed;
    bool is_unproven; /* a pass written in Lua took part */
} RecipeNest;

typedef struct {
    const char *error; /* why the run failed, with the recipe's file and line; else NULL */
    bool is_rejected;  /* the error is a refusal or a constraint: these settings, not the recipe */
    VECTOR(Parameter) parameters;
    VECTOR(RecipeNest) nests; /* all of them, skipped or not, in the recipe's order */
} RecipeRun;

/* Returns NULL after reporting a syntax error. */
Recipe *recipe_load(Arena *arena, const Source *source, Diag *diag);

/* Runs the recipe, which changes the units: pass forks. A parameter without a setting takes its
 * default. `only` names the nests to rewrite, and NULL means all; the others are still selected and
 * marked, so an empty list finds every nest and changes no text. */
RecipeRun recipe_run(Arena *arena, const Recipe *recipe, const PassContext *context,
                     const UnitList *units, const Settings *settings, const StringList *only);

/* A short digest of a nest's text, which layout does not change. */
const char *recipe_fingerprint(Arena *arena, Span span);

#endif
