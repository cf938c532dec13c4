/* The wording that the terminal, JSON and HTML share. */
#ifndef WHET_REPORT_WORDS_H
#define WHET_REPORT_WORDS_H

#include "job/job.h"

/* "a.c:10-14" */
const char *words_place(Arena *arena, Span span);

/* "1.25 s", "31 ms" */
const char *words_seconds(Arena *arena, double seconds);

/* "faster", "inconclusive" or "no-gain", for scripts. */
const char *words_verdict_name(const TuneResult *result);

/* "2.41x faster" or "No change", and the sentence that goes with it. */
const char *words_headline(Arena *arena, const Job *job);
const char *words_verdict(Arena *arena, const Job *job);

/* What the winner needs besides its source: settings, a compiler, flags. */
StringList words_needs(Arena *arena, const TuneResult *result);

const char *words_trial_end(TrialEnd end);

bool hot_is_changed(const HotNest *hot);

/* What was done to a changed nest, with repeats in a row given once. */
StringList hot_steps(Arena *arena, const HotNest *hot);

typedef struct {
    const char *plan;
    const Trial *best;
} Attempt;

typedef VECTOR(Attempt) Attempts;

/* Each plan that was tried on a nest, and the same in words: "lanes 0.93x". */
Attempts hot_attempts(Arena *arena, const HotNest *hot);
StringList hot_tried(Arena *arena, const HotNest *hot);

/* Why a nest was left as it is; NULL if it was changed. */
const char *hot_reason(const HotNest *hot);

/* The same, with what bounds it where the reason is only the outcome of trials. */
const char *hot_reason_and_cause(Arena *arena, const Survey *survey, const HotNest *hot);

/* What the user can do for more, a sentence each. */
StringList words_next_steps(Arena *arena, const Job *job);

typedef VECTOR(const Refusal *) Refusals;

/* What was in the way of an unchanged nest, without repeats. */
Refusals hot_refusals(Arena *arena, const HotNest *hot);

/* The first of those, with the nest's place if it has none of its own; or NULL. */
const Refusal *hot_obstacle(Arena *arena, const HotNest *hot);

#endif
