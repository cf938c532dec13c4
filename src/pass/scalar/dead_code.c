/* Removes assignments to local scalars that nothing reads, and branches that cannot be taken. */
#include "rewrite/dead_code.h"
#include "rewrite/rewrite.h"

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    const Stmt *swept = dead_code_remove(site, site->stmt, NULL);
    return swept == site->stmt ? rewrite_not_applicable(site)
                               : pass_accept(site, swept, "removed dead code");
}

const Pass pass_dead_code = {
    .name = "dead-code",
    .summary = "remove assignments that nothing reads and branches that cannot be taken",
    .reach = REACH_ROUTINE,
    .before = "t = a[i];\nt = b[i];\nc[i] = t;",
    .after = "t = b[i];\nc[i] = t;",
    .propose = propose,
};
