whet_table(passes ${PROJECT_SOURCE_DIR}/src/pass/*/*.c ${PROJECT_SOURCE_DIR}/src/matlab/pass/*.c)
