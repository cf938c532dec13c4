/* Deciding whether two runs of a program gave the same result. Exit status, stdout, stderr and
 * result files are compared word by word, but for the numbers that vary in the original itself. */
#ifndef WHET_PROJECT_COMPARE_H
#define WHET_PROJECT_COMPARE_H

#include "project/stream.h"

/* For sums that are added up in another order, unless the user gives a tolerance. */
#define TOLERANCE_REORDERED ((Tolerance){.absolute = 1e-12, .relative = 1e-6})

/* What is known of the original's results. project_reference() holds the project's own. */
Reference *reference_new(Arena *arena, Tolerance tolerance);

/* Says, before any run is learnt, that several processes share stdout and stderr. */
void reference_expect_ranks(Reference *reference);

/* Learns from one more run of the original, which it copies. Give it every such run: a timer may
 * print the same twice by chance. */
void reference_learn(Reference *reference, const Outcome *outcome);

/* A reference that expects another outcome, with the masks of this one. It is not to learn more. */
Reference *reference_like(Arena *arena, const Reference *reference, const Outcome *outcome);

/* How many runs it has learnt from, and the shortest of their times that is not 0. */
int reference_runs(const Reference *reference);
double reference_seconds(const Reference *reference);

typedef struct {
    const char *difference; /* the first one: where, and both texts. NULL if there is none */
    bool may_be_timer; /* it ended well, and only its text differs: project_check() settles it */
    Deviation moved;   /* of the numbers that passed */
} Comparison;

/* Needs one run or more to have been learnt. */
Comparison reference_compare(Arena *arena, const Reference *reference, const Outcome *outcome);

/* The same under another tolerance. */
Comparison reference_compare_within(Arena *arena, const Reference *reference,
                                    const Outcome *outcome, Tolerance tolerance);

/* Whether the results hold a number that is compared. If not, they say nothing of the arithmetic.
 */
bool reference_is_informative(const Reference *reference);

/* Appends sentences for the user: to `checks` what is compared, and how closely; to `assumptions`
 * what is masked, and that the output says nothing if so. */
void reference_describe(Arena *arena, const Reference *reference, StringList *checks,
                        StringList *assumptions);

/* The same for runs that matched in another way, which `closeness` describes. */
void reference_describe_as(Arena *arena, const Reference *reference, const char *closeness,
                           StringList *checks, StringList *assumptions);

/* "digit for digit", "within 0 absolute and 1e-06 relative" */
const char *tolerance_describe(Arena *arena, Tolerance tolerance);

#endif
