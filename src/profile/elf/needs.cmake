whet_library(NAMES libdw DEBIAN libdw-dev CONDA elfutils)
whet_library(NAMES libelf DEBIAN libelf-dev CONDA elfutils)
# The C++ library is here for its demangler.
target_link_libraries(whetcore PUBLIC -l:libstdc++.so.6)
