whet_embed(replay_runtime ${PROJECT_SOURCE_DIR}/runtime/replay/*)
target_include_directories(whetcore PUBLIC ${PROJECT_SOURCE_DIR}/runtime/replay)

# whet compiles these on the user's machine. Building them here too puts them under our warnings.
file(GLOB replay_sources ${PROJECT_SOURCE_DIR}/runtime/replay/*.c)
add_library(replay_runtime OBJECT ${replay_sources})
target_compile_definitions(replay_runtime PRIVATE _GNU_SOURCE)

whet_library(sqlite3)
whet_library(libarchive)
