whet_library(hwloc)
