whet_library(lua5.4)
whet_embed(recipe_modules ${CMAKE_CURRENT_LIST_DIR}/lua/*.lua)
whet_embed(shipped_recipes ${PROJECT_SOURCE_DIR}/recipes/*.lua)
