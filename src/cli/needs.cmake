whet_table(commands ${CMAKE_CURRENT_LIST_DIR}/commands/*.c)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/version.h
     CONTENT "#define WHET_VERSION \"${PROJECT_VERSION}\"\n")
