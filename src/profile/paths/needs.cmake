whet_embed(profile_paths ${PROJECT_SOURCE_DIR}/runtime/paths/*)
target_include_directories(whetcore PRIVATE ${PROJECT_SOURCE_DIR}/runtime/paths)
