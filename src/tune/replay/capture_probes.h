/* Putting the calls of runtime/replay/capture.c around a nest. */
#ifndef WHET_TUNE_REPLAY_CAPTURE_PROBES_H
#define WHET_TUNE_REPLAY_CAPTURE_PROBES_H

#include "tune/replay/interface.h"

/* For probe_install. */
extern const char capture_probes_declarations[];

/* Has the nest timed under this number and, given its interface, captured. */
void capture_probes_insert(const Site *site, int number, const Interface *interface);

/* Puts `variants` in the nest's place, timed, after declaring `choice` as the one to run. */
void capture_probes_replace_by_turns(const Site *site, int number, const Symbol *choice,
                                     const Stmt *variants);

/* For a variant whose guard has failed: counts that, and chooses the original. */
const Stmt *capture_probes_fall_back(const Unit *unit, int number, const Symbol *choice);

/* As capture_probes_replace_by_turns, for runtime/replay/bits.c, with the variant as choice 1. */
void capture_probes_replace_by_fork(const Site *site, int number, const Written *written,
                                    const Symbol *choice, const Stmt *versions);

#endif
