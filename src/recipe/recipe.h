/* Recipes: Lua scripts that select nests, declare parameters and call passes. docs/recipes.md
 * describes the language.
 *
 *     whet.version(1)
 *     whet.nest({ name = "product", file = "a.c", routine = "product", line = 11, last_line = 17,
 *                 fingerprint = "9f2c41d0", share = 0.93 }, function(nest)
 *       if whet.choice("plan", { "tiles", "order" }) == "tiles" then
 *         nest:try("distribute")
 *         local rows = whet.power_of_two("rows", 8, 256, 32)
 *         nest:apply("tile", { size = { rows, 512 }, around = 15 })
 *       end
 *     end)
 *
 * A parameter exists once a run meets it, so one inside a branch is conditional. Inside a nest its
 * full name is NEST.NAME. nest:apply fails the run if the pass fires nowhere; nest:try returns
 * whether it fired. */
#ifndef WHET_RECIPE_RECIPE_H
#define WHET_RECIPE_RECIPE_H

#include "base/diag.h"
#include "driver/log.h"
#include "driver/table.h"
#include "patch/patch.h"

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
    bool is_judged_by_runs; /* a change to it shows in other code's time */
    bool is_changed;
    bool is_unproven;       /* a pass written in Lua took part */
    StringList assumptions; /* the recipe's facts that its steps relied on, a sentence each */
    PassLog log;            /* steps and refusals in order, for pass_log_print */
} RecipeNest;

/* How the recipe wants the program built and run, by whet.build. All zeroes changes nothing. */
typedef struct {
    const char *compiler;   /* in place of the user's */
    StringList flags;       /* added to every compile and link; macros are here as -DNAME=VALUE */
    StringList libraries;   /* added to the link, as -lNAME */
    StringList environment; /* NAME=VALUE, for building and running; threads are OMP_NUM_THREADS */
} RecipeBuild;

/* What the recipe wants judged instead of time, by whet.measure. */
typedef struct {
    const char *pattern; /* a GRegex on the program's output whose one group is a number; or NULL */
    bool is_maximized;
} RecipeMeasure;

/* Something that the user should know, such as a nest that has changed. */
typedef struct {
    Span span;
    const char *message;
    bool is_warning; /* else the recipe printed it */
} RecipeMessage;

typedef struct {
    const char *error; /* why the run failed, with the recipe's file and line; else NULL */
    bool is_rejected;  /* the error is a refusal or a constraint: these settings, not the recipe */
    VECTOR(Parameter) parameters;
    VECTOR(RecipeNest) nests; /* all of them, skipped or not, in the recipe's order */
    RecipeBuild build;
    RecipeMeasure measure;
    VECTOR(RecipeMessage) messages;
    StringList absent_files;  /* named by nests, which were left out, but not among the units */
    StringList used_settings; /* the names of the settings that something took */
    PassList passes;          /* the built-in ones, then those that the recipe defined */
} RecipeRun;

/* Returns NULL after reporting a syntax error. */
Recipe *recipe_load(Arena *arena, const Source *source, Diag *diag);

const Source *recipe_source(const Recipe *recipe);

/* Lets the recipe use files and processes, and name any compiler, flag or variable. */
void recipe_trust(Recipe *recipe);

/* Lets the recipe ask where the program spends its time, from a file that `whet profile --json`
 * wrote. Returns what is wrong with the file, or NULL. */
const char *recipe_load_profile(Arena *arena, Recipe *recipe, const char *path);

/* The text of a recipe that ships with whet, by its name without ".lua"; else NULL. */
const Source *recipe_shipped(Arena *arena, const char *name);
StringList recipe_shipped_names(Arena *arena);

/* Runs the recipe, which changes the units: pass forks. A parameter without a setting takes its
 * default. `only` names the nests to rewrite, and NULL means all; the others are still selected and
 * marked, so an empty list finds every nest and changes no text. With NULL, nests that
 * recipe_record marked as not kept are left alone too. */
RecipeRun recipe_run(Arena *arena, const Recipe *recipe, const PassContext *context,
                     const UnitList *units, const Settings *settings, const StringList *only);

/* The same with the output check (driver/output_check.h), for text that a user may get. */
RecipeRun recipe_run_checked(Arena *arena, const Recipe *recipe, const PassContext *context,
                             const UnitList *units, const Settings *settings,
                             const StringList *only);

void recipe_print_messages(const RecipeRun *run, Diag *diag);

/* The build settings on one line; NULL if there are none. */
const char *recipe_describe_build(Arena *arena, const RecipeBuild *build);

/* A message about the first setting that a run did not use, with the nearest match; else NULL. */
const char *recipe_unused_setting(Arena *arena, const RecipeRun *run, const Settings *settings);

/* The recipe's text with these settings as its defaults and these nests switched off, so that
 * applying it gives the tuned result. It also says under which `options`, shell words that
 * may be NULL, it was tuned. It replaces an earlier record. */
const char *recipe_record(Arena *arena, const Recipe *recipe, const Settings *settings,
                          const StringList *not_kept, const char *options);

/* The options that its record says it was tuned under; NULL if it has none. */
const char *recipe_options(Arena *arena, const Recipe *recipe);

/* The run's changed nests in one of its units. */
PatchRegions recipe_regions(Arena *arena, const RecipeRun *run, const Unit *unit);

/* A text as a Lua string literal. */
const char *recipe_quote(Arena *arena, const char *text);

/* A short digest of a nest's text, which layout does not change. */
const char *recipe_fingerprint(Arena *arena, Span span);

#endif
