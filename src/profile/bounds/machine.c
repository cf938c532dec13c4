/* This machine's caches, from hwloc. */
#include "profile/bounds/machine.h"

#include <hwloc.h>

static void read_size(hwloc_topology_t topology, hwloc_obj_type_t type, int64_t *size)
{
    hwloc_obj_t cache = hwloc_get_obj_by_type(topology, type, 0);
    if (cache && cache->attr->cache.size)
        *size = (int64_t)cache->attr->cache.size;
}

Caches machine_caches(void)
{
    Caches caches = {INT64_C(32) << 10, INT64_C(512) << 10, INT64_C(32) << 20};
    hwloc_topology_t topology = NULL;
    if (hwloc_topology_init(&topology) != 0)
        return caches;
    if (hwloc_topology_load(topology) == 0) {
        read_size(topology, HWLOC_OBJ_L1CACHE, &caches.first_cache);
        read_size(topology, HWLOC_OBJ_L2CACHE, &caches.second_cache);
        read_size(topology, HWLOC_OBJ_L3CACHE, &caches.third_cache);
    }
    hwloc_topology_destroy(topology);
    return caches;
}
