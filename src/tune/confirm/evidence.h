/* Describing what was checked of the winners that are kept, and what was not. */
#ifndef WHET_TUNE_CONFIRM_EVIDENCE_H
#define WHET_TUNE_CONFIRM_EVIDENCE_H

#include "tune/confirm/assembly.h"
#include "tune/confirm/race.h"

/* Appends to the result's checks and assumptions. There is an assembly, and a race of plain builds,
 * for each workload. */
void evidence_describe(Tuner *tuner, const Assembly *assemblies, const Race *races,
                       TuneResult *result);

#endif
