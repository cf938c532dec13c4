whet_table(languages ${CMAKE_CURRENT_LIST_DIR}/*/language_*.c)
