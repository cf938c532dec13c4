whet_library(capstone)
whet_library(libdw)
whet_library(libelf)
find_library(libpfm pfm REQUIRED)
# The C++ library is here for its demangler.
target_link_libraries(whetcore PUBLIC ${libpfm} -l:libstdc++.so.6)
whet_embed(event_kinds ${CMAKE_CURRENT_LIST_DIR}/kinds.lua)
whet_embed(mark_sources ${PROJECT_SOURCE_DIR}/runtime/marks/*)
