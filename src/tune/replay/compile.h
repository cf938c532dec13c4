/* Writing and building a nest as a program of its own. */
#ifndef WHET_TUNE_REPLAY_COMPILE_H
#define WHET_TUNE_REPLAY_COMPILE_H

#include "tune/target.h"

/* That of the sources that are written for a nest in this file, with the dot. */
const char *replay_extension(const ProjectFile *file);

/* Writes the candidate's sources from the nest as a rewrite left it, and modifies that rewrite.
 * Returns a problem. */
const char *replay_write(Tuner *tuner, const TuneTarget *target, const RecipeNest *nest,
                         Candidate *candidate);

/* Compiles ahead the headers that all of a target's variants include, if that has not been tried.
 */
void replay_precompile(Tuner *tuner, TuneTarget *target);

/* The command that builds the candidate in one form, and gives it the path of that program. */
Command replay_compiler(Tuner *tuner, const TuneTarget *target, Candidate *candidate, int form);

/* The command that builds a source in the exact form, in a folder that holds driver.o. */
Command replay_exact_compiler(const Tuner *tuner, const TuneTarget *target,
                              const RecipeBuild *build_options, const char *source,
                              const char *program);

/* Builds the candidate and the original in a form, unless that has been done. Returns a problem. */
const char *replay_build(Tuner *tuner, TuneTarget *target, Candidate *candidate, int form);

#endif
