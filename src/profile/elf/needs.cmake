whet_library(libdw)
whet_library(libelf)
# The C++ library is here for its demangler.
target_link_libraries(whetcore PUBLIC -l:libstdc++.so.6)
