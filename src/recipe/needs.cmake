whet_library(NAMES lua5.4 lua-5.4 lua54 lua VERSION 5.4 BELOW 5.5 DEBIAN liblua5.4-dev CONDA lua)
whet_embed(recipe_modules ${CMAKE_CURRENT_LIST_DIR}/lua/*.lua)
whet_embed(shipped_recipes ${PROJECT_SOURCE_DIR}/recipes/*.lua)
