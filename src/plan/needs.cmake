whet_embed(strategies ${CMAKE_CURRENT_LIST_DIR}/strategies/*.lua.in)
