# What a folder's needs.cmake may call.

# whet_library(NAMES name... [VERSION least] [BELOW limit] DEBIAN package CONDA package)
# Links the first of these pkg-config packages that has such a version, or says what to install.
function(whet_library)
  cmake_parse_arguments(PARSE_ARGV 0 wanted "" "VERSION;BELOW;DEBIAN;CONDA" NAMES)
  set(seen "")
  foreach(package IN LISTS wanted_NAMES)
    string(MAKE_C_IDENTIFIER ${package} name)
    pkg_check_modules(${name} QUIET ${package})
    set(version "${${name}_VERSION}")
    if(NOT ${name}_FOUND)
      continue()
    elseif(version VERSION_LESS "${wanted_VERSION}"
           OR (wanted_BELOW AND NOT version VERSION_LESS "${wanted_BELOW}"))
      set(seen ", but found ${version}")
      unset(${name}_FOUND CACHE)
      continue()
    endif()
    # A package file may name a folder of the tree that it was built in, as isl's does.
    list(FILTER ${name}_INCLUDE_DIRS INCLUDE REGEX "^/")
    target_include_directories(whetcore SYSTEM PUBLIC ${${name}_INCLUDE_DIRS})
    target_link_libraries(whetcore PUBLIC ${${name}_LINK_LIBRARIES})
    return()
  endforeach()
  list(GET wanted_NAMES 0 what)
  if(wanted_BELOW)
    string(APPEND what " ${wanted_VERSION}")
  elseif(wanted_VERSION)
    string(APPEND what " ${wanted_VERSION} or newer")
  endif()
  whet_missing("${what}${seen}" ${wanted_DEBIAN} ${wanted_CONDA})
endfunction()

function(whet_missing what debian conda)
  message(FATAL_ERROR "whet needs ${what}.\n"
          "Install ${debian} on Debian and Ubuntu, or ${conda} from conda-forge. "
          "environment.yml installs everything without root; see docs/installing.md.")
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
