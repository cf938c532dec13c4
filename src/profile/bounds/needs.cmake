whet_library(NAMES hwloc VERSION 2 DEBIAN libhwloc-dev CONDA libhwloc)
