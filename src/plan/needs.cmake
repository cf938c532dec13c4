whet_library(NAMES hwloc VERSION 2 DEBIAN libhwloc-dev CONDA libhwloc)
whet_embed(strategies ${CMAKE_CURRENT_LIST_DIR}/strategies/*.lua.in)
