/* Building and running a nest on its own, on its saved calls. */
#ifndef WHET_TUNE_REPLAY_REPLAY_H
#define WHET_TUNE_REPLAY_REPLAY_H

#include "tune/subject.h"

/* Replays the original, which must give what it gave in the program. If not, the subject loses its
 * samples and gets the reason. */
void replay_open(Tuner *tuner, Subject *subject);

/* The form in which variants are ranked. */
int replay_ranking_form(const Subject *subject);

/* Writes the candidate's sources from the nest as a rewrite left it, and spoils that rewrite.
 * Returns a problem. */
const char *replay_write(Tuner *tuner, const Subject *subject, const RecipeNest *nest,
                         Candidate *candidate);

/* The command that builds the candidate in one form, and gives it the path of that program. */
Command replay_compiler(Tuner *tuner, const Subject *subject, Candidate *candidate, int form);

/* Builds the candidate and the original in a form, unless that has been done. Returns a problem. */
const char *replay_build(Tuner *tuner, Subject *subject, Candidate *candidate, int form);

/* Runs a built candidate on every sample, and compares with the original in that form. It is cut
 * short once its cost must be above `limit`; 0 allows it many times the original's time. */
Measurement replay_measure(Tuner *tuner, Subject *subject, const Candidate *candidate, int form,
                           double limit);

/* Saves what shows a difference in the output folder. Returns the folder, or a problem. */
const char *replay_save_reproducer(Tuner *tuner, const Subject *subject, const Candidate *candidate,
                                   int form);

#endif
