/* Inlining of small routines, where a loop calls them.
 *
 *     for (k = 0; k < n; k++)          for (k = 0; k < n; k++)
 *         add(x, k);                       x[k] += 1;
 *
 * rewrite/inliner/ does the work, and says why each step is legal. */
#include "rewrite/inliner.h"
#include "rewrite/rewrite.h"

enum { MOST, EXPRESSIONS, CALLEE, OUTSIDE };

static bool is_in_loop(const Site *site)
{
    for (int i = 0; i < site->path.count - 1; i++)
        if (stmt_is_loop(site->path.items[i]))
            return true;
    return site->stmt->kind == STMT_WHILE;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    if (!stmt_expr_count(site->stmt) || (!args->values[OUTSIDE].integers[0] && !is_in_loop(site)))
        return rewrite_not_applicable(site);
    const InlineOptions options = {(int)args->values[MOST].integers[0], args->values[CALLEE].text,
                                   .opens_expressions = args->values[EXPRESSIONS].integers[0] != 0};
    const Inlined inlined = inliner_run(site, &options);
    if (inlined.stmt)
        return pass_accept(site, inlined.stmt, "inlined %s", inlined.names);
    return inlined.refusal ? (Verdict){.refusal = inlined.refusal} : rewrite_not_applicable(site);
}

const Pass pass_inline = {
    .name = "inline",
    .summary = "replace calls in loops by the bodies of small routines",
    .reach = REACH_STATEMENT,
    .parameters =
        {{"most", ARGUMENT_INTEGER, "30", 1, 1000, NULL, "statements in a routine"},
         {"expressions", ARGUMENT_SWITCH, "true", 0, 0, NULL,
          "also routines that only return an expression, whose bodies the analysis reads anyway"},
         {"callee", ARGUMENT_TEXT, NULL, 0, 0, NULL, "only the calls of this routine"},
         {"outside", ARGUMENT_SWITCH, "false", 0, 0, NULL, "also calls that are in no loop"}},
    .before =
        "void add(double *a, int i) { a[i] += 1; }\n\nfor (k = 0; k < n; k++)\n    add(x, k);",
    .after = "for (k = 0; k < n; k++)\n    x[k] += 1;",
    .propose = propose,
};
