/* What the user's compiler says of the plans whose point is that it vectorizes. */
#ifndef WHET_PLAN_VECTOR_REPORT_H
#define WHET_PLAN_VECTOR_REPORT_H

#include "plan/beam.h"

/* Compiles each hot file once, with all such plans of its nests, unless their outcome is plain.
 * Each plan gets a remark, and those that gain no vector loop move to the end of their list. If the
 * compiler gives no report, nothing changes. */
void vector_report_rank(Arena *arena, const PlannedList *all);

#endif
