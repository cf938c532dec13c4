# Blurring an image, with a shared library in C, a program in C++ and a generated header. Try, in
# this folder:
#
#     whet optimize --build 'cmake -B build && cmake --build build' --run 'build/blur 1500'

cmake_minimum_required(VERSION 3.20)
project(blur LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(RADIUS 8 CACHE STRING "Rows on either side that are averaged")
configure_file(lib/settings.h.in settings.h)

add_library(filter SHARED lib/filter.c)
target_include_directories(filter PUBLIC lib ${PROJECT_BINARY_DIR})

add_executable(blur app/main.cpp)
target_link_libraries(blur PRIVATE filter)
