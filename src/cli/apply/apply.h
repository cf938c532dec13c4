/* The state of one `whet apply`, and its steps. Each step reports its own failure. */
#ifndef WHET_CLI_APPLY_APPLY_H
#define WHET_CLI_APPLY_APPLY_H

#include "cli/shared.h"
#include "driver/driver.h"
#include "job/bisect.h"

/* The file after a recipe or after one pass. */
typedef struct {
    int number; /* of the pass in the list, from 1; 0 for the recipe */
    const char *name;
    const Unit *unit;
    PassLog log; /* of the passes so far */
    bool has_changed;
} Stage;

typedef struct {
    Cli *cli;
    PassContext context;
    Settings settings;
    Recipe *recipe; /* may be NULL */
    ReadOptions options;
    Unit *unit;
    RecipeRun run;
    PassCalls calls;
    PassLog log;          /* of the calls */
    VECTOR(Stage) steps;  /* one for each call that was made */
    VECTOR(Stage) stages; /* with --bisect, those that changed the text */
    StringList texts;     /* one for each of those */
    Bisection bisection;
    const char *text; /* of the result, once it has been printed */
} Rewrite;

/* passes.c */
Status apply_parse_passes(Rewrite *rewrite);
Status apply_read_input(Rewrite *rewrite);
Status apply_run_recipe(Rewrite *rewrite);
Status apply_run_passes(Rewrite *rewrite);
/* The file as the steps have left it. */
const char *apply_current_text(Rewrite *rewrite);

/* check.c: runs the program, for --bisect or if a pass that a recipe defines has fired. */
Status apply_check_by_running(Rewrite *rewrite);

/* deliver.c: writes or prints the result. */
Status apply_deliver(Rewrite *rewrite);

#endif
