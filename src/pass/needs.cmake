whet_table(passes ${CMAKE_CURRENT_LIST_DIR}/*/*.c)
