set(replay ${PROJECT_SOURCE_DIR}/runtime/replay)
whet_embed(replay_runtime ${replay}/bits.c ${replay}/capture.c ${replay}/driver.c ${replay}/*.h)
whet_embed(replay_peaks ${replay}/peaks.c ${replay}/stopwatch.h)
target_include_directories(whetcore PUBLIC ${replay})

# whet compiles these on the user's machine. Building them here too puts them under our warnings.
file(GLOB replay_sources ${replay}/*.c)
add_library(replay_runtime OBJECT ${replay_sources})
target_compile_definitions(replay_runtime PRIVATE _GNU_SOURCE)

whet_library(NAMES sqlite3 DEBIAN libsqlite3-dev CONDA libsqlite)
whet_library(NAMES libarchive VERSION 3.3.3 DEBIAN libarchive-dev CONDA libarchive)
