/* How much work the replayed nests do, and how fast this machine could do it. */
#ifndef WHET_TUNE_REPLAY_ROOFLINE_H
#define WHET_TUNE_REPLAY_ROOFLINE_H

#include "tune/target.h"

/* For data of between these many bytes. None if the benchmark, which is built in `folder`, fails.
 */
MachinePeaks roofline_peaks(Arena *arena, const char *folder, double least, double most);

/* Sets the work of each target whose trip counts follow from its saved variables, and measures the
 * peaks at the sizes of their data. There are none if no work is known, or the benchmark fails. */
MachinePeaks roofline_measure(const Tuner *tuner, const TuneTargets *targets);

#endif
