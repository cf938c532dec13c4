cmake_minimum_required(VERSION 3.20)
project(whet VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

option(WHET_WERROR "Treat compiler warnings as errors" OFF)
option(WHET_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WHET_TESTS "Build the tests" ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wwrite-strings -Wno-overlength-strings)
if(WHET_WERROR)
  add_compile_options(-Werror)
endif()
if(WHET_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
include(cmake/Helpers.cmake)

# Everything but main() is one library, which the unit tests link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/src/cli/main.c)
add_library(whetcore STATIC ${sources})
target_include_directories(whetcore PUBLIC src ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(whetcore PUBLIC _GNU_SOURCE)
target_link_libraries(whetcore PUBLIC m)

# A folder states the libraries, tables and data files that it needs in its own needs.cmake.
file(GLOB_RECURSE needs CONFIGURE_DEPENDS src/needs.cmake)
foreach(file IN LISTS needs)
  include(${file})
endforeach()

add_executable(whet src/cli/main.c)
target_link_libraries(whet PRIVATE whetcore)
include(packaging/Install.cmake)

if(WHET_TESTS AND EXISTS ${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt)
  enable_testing()
  add_subdirectory(tests)
endif()
