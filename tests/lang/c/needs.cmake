add_executable(reprint ${CMAKE_CURRENT_LIST_DIR}/reprint.c)
target_link_libraries(reprint PRIVATE whetcore)
