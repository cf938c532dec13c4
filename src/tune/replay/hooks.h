/* Putting the calls of runtime/replay/capture.c around a nest. */
#ifndef WHET_TUNE_REPLAY_HOOKS_H
#define WHET_TUNE_REPLAY_HOOKS_H

#include "tune/replay/interface.h"

/* Why statements before and after the nest would not run once each with it; else NULL. */
const char *hooks_problem(const Site *site);

/* Has the nest timed under this number and, given its interface, captured. */
void hooks_insert(const Site *site, int number, const Interface *interface);

/* The same for runtime/replay/bits.c. */
void hooks_insert_bits(const Site *site, int number, const Written *written);

#endif
