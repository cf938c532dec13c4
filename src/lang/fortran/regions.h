/* The OpenMP and OpenACC constructs in which a variable may be private. */
#ifndef WHET_LANG_FORTRAN_REGIONS_H
#define WHET_LANG_FORTRAN_REGIONS_H

#include "lang/fortran/read/logical_line.h"

typedef enum {
    REGION_NONE,
    REGION_LOOP,  /* it is the loop that follows, and needs no END */
    REGION_BLOCK, /* it lasts until its END */
} RegionKind;

/* What a logical line opens, of the constructs that start threads or tasks. */
RegionKind region_opened(const LogicalLine *line);

/* The END of a REGION_BLOCK; `limit` if there is none before that. */
const LogicalLine *region_end(const LogicalLine *opening, const LogicalLine *limit);

/* The first statement after a directive, or `limit`. */
const LogicalLine *region_first_statement(const LogicalLine *opening, const LogicalLine *limit);

#endif
