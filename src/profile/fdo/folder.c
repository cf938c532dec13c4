/* The folder in which the user gets a profile. */
#include "profile/fdo/folder.h"

#include "base/files.h"
#include "profile/fdo/manifest.h"
#include "profile/fdo/stored.h"

Delivery profile_delivery(Arena *arena, const char *folder)
{
    return (Delivery){
        .folder = folder, .inherited = manifest_files(arena, folder), .keeps_others = true};
}

/* The names of gcc's files are not known yet, so in a folder that is not whet's any is in the way.
 */
const char *profile_claim_folder(Arena *arena, const char *folder)
{
    Delivery delivery = profile_delivery(arena, folder);
    delivery.claimed = delivery.inherited.count > 0 || ledger_exists(arena, folder)
                           ? manifest_files(arena, folder)
                           : stored_list(arena, folder);
    VECTOR_PUSH(arena, &delivery.claimed, MANIFEST_NAME);
    VECTOR_PUSH(arena, &delivery.claimed, SAMPLES_NAME);
    return delivery_claim(arena, &delivery);
}
