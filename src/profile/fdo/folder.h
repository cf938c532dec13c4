/* The folder in which the user gets a profile. Functions return a problem, or NULL. */
#ifndef WHET_PROFILE_FDO_FOLDER_H
#define WHET_PROFILE_FDO_FOLDER_H

#include "base/ledger.h"

/* A delivery with no files yet. Other programs' profiles in the folder stay. */
Delivery profile_delivery(Arena *arena, const char *folder);

/* Before the work starts: makes sure that a profile can go into the folder and destroy nothing. */
const char *profile_claim_folder(Arena *arena, const char *folder);

#endif
