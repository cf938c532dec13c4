# Tests are found by name; see docs/testing.md. Each is called by its path below this folder.

pkg_check_modules(cmocka IMPORTED_TARGET cmocka)
if(NOT cmocka_FOUND)
  message(STATUS "cmocka is not installed, so there are no tests; `make test` installs it")
  return()
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})

# gcc 12's LeakSanitizer guesses the size of a loaded library's thread-local block from its address,
# and at some addresses guesses wrong and crashes. Such blocks count as reachable anyway.
set(sanitizer_options ASAN_OPTIONS=intercept_tls_get_addr=0)

function(whet_test file)
  add_test(NAME ${file} COMMAND ${ARGN})
  set_tests_properties(${file} PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "WHET=$<TARGET_FILE:whet>;${sanitizer_options}")
endfunction()

# Sets `found` to the files that match, leaving out the programs that are input to tests.
function(whet_find_code pattern)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${here} ${pattern})
  list(FILTER files EXCLUDE REGEX "(^|/)(cases|data)/")
  set(found ${files} PARENT_SCOPE)
endfunction()

whet_find_code(*_support.c)
add_library(whettest STATIC EXCLUDE_FROM_ALL ${found})
target_include_directories(whettest PUBLIC .)
target_compile_definitions(whettest PUBLIC TESTS_DIR="${here}")
target_link_libraries(whettest PUBLIC whetcore PkgConfig::cmocka)

whet_find_code(*_test.c)
foreach(file IN LISTS found)
  string(REGEX REPLACE "\\.c$" "" target ${file})
  string(MAKE_C_IDENTIFIER ${target} target)
  add_executable(${target} ${file})
  target_link_libraries(${target} PRIVATE whettest)
  whet_test(${file} ${target})
endforeach()

whet_find_code(*_test.sh)
foreach(file IN LISTS found)
  whet_test(${file} bash ${here}/${file})
endforeach()

file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${here}
     *.c *.cc *.cpp *.f *.F *.f90 *.F90 *.m)
list(FILTER found INCLUDE REGEX "(^|/)cases/")
foreach(file IN LISTS found)
  whet_test(${file} bash ${here}/run_case.sh ${here}/${file})
endforeach()

# A folder builds the tools that its tests need in its own needs.cmake.
whet_find_code(needs.cmake)
foreach(file IN LISTS found)
  include(${file})
endforeach()
