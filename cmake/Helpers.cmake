# What a folder's needs.cmake may call.

# Links a library that pkg-config knows.
function(whet_library package)
  string(MAKE_C_IDENTIFIER ${package} name)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET GLOBAL ${package})
  target_link_libraries(whetcore PUBLIC PkgConfig::${name})
endfunction()

# Writes generated/TABLE.inc, a line ROW(stem) for each file that matches the globs, sorted by stem.
function(whet_table table)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  list(TRANSFORM files REPLACE "^.*/([^/]+)\\.c$" "ROW(\\1)\n")
  list(SORT files)
  list(JOIN files "" rows)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${table}.inc CONTENT "${rows}")
endfunction()

# Writes generated/TABLE.inc, an EmbeddedFile initializer (base/embedded.h) for each file that
# matches the globs, so that the program needs no data folder beside it.
function(whet_embed table)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND rows "{\"${name}\", \"${bytes}\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${table}.inc CONTENT "${rows}" @ONLY)
endfunction()
