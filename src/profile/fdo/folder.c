/* The folder in which the user gets a profile. */
#include "profile/fdo/folder.h"

#include "base/files.h"
#include "profile/fdo/manifest.h"
#include "profile/fdo/stored.h"

Delivery profile_delivery(Arena *arena, const char *folder)
{
    Delivery delivery = {.folder = folder,
                         .claimed = stored_list(arena, folder),
                         .inherited = manifest_files(arena, folder)};
    VECTOR_PUSH(arena, &delivery.claimed, MANIFEST_NAME);
    VECTOR_PUSH(arena, &delivery.claimed, SAMPLES_NAME);
    return delivery;
}

const char *profile_claim_folder(Arena *arena, const char *folder)
{
    const Delivery delivery = profile_delivery(arena, folder);
    return delivery_claim(arena, &delivery);
}
