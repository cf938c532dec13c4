# After find_package(whet):
#
#     whet_apply(TARGET RECIPE SOURCE... [OPTIONS OPTION...])
#
# adds to a target what the recipe makes of each source, at build time. List those sources here
# instead of in add_executable. OPTIONS go to `whet apply`.
#
#     whet_check(TARGET [FILE or FOLDER...])
#
# stops the target's build if code was edited after whet made a tuned version of it. Without files
# it looks at the target's own. whet_apply does that too, for its sources and the target's.

find_program(WHET_EXECUTABLE whet HINTS ${CMAKE_CURRENT_LIST_DIR}/../../../bin REQUIRED)

function(whet_check target)
  set(files)
  foreach(file IN LISTS ARGN)
    get_filename_component(file ${file} ABSOLUTE)
    list(APPEND files ${file})
  endforeach()
  if(NOT files)
    # Not the copies that whet_apply writes.
    set(files "$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,EXCLUDE,/whet/${target}/>")
  endif()
  set(check ${target}_whet_check)
  if(NOT TARGET ${check})
    get_target_property(folder ${target} SOURCE_DIR)
    add_custom_target(${check}
      COMMAND ${WHET_EXECUTABLE} check --quiet --if-there --
              "$<TARGET_GENEX_EVAL:${check},$<TARGET_PROPERTY:${check},WHET_FILES>>"
      WORKING_DIRECTORY ${folder} COMMAND_EXPAND_LISTS VERBATIM)
    add_dependencies(${target} ${check})
  endif()
  set_property(TARGET ${check} APPEND PROPERTY WHET_FILES "${files}")
endfunction()

function(whet_apply target recipe)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" OPTIONS)
  get_filename_component(recipe ${recipe} ABSOLUTE)
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  string(CONCAT flags "$<$<BOOL:${includes}>:-I'$<JOIN:${includes},' -I'>'> "
                      "$<$<BOOL:${macros}>:-D'$<JOIN:${macros},' -D'>'>")
  whet_check(${target})
  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    get_filename_component(source ${source} ABSOLUTE)
    whet_check(${target} ${source})
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH name ${CMAKE_SOURCE_DIR} ${source})
    string(REPLACE "../" "up/" output ${CMAKE_CURRENT_BINARY_DIR}/whet/${target}/${name})
    add_custom_command(OUTPUT ${output}
      COMMAND ${WHET_EXECUTABLE} apply ${name} --recipe ${recipe} --flags "${flags}" ${given_OPTIONS}
              -o ${output}
      DEPENDS ${source} ${recipe} WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} VERBATIM)
    target_sources(${target} PRIVATE ${output})
    set_source_files_properties(${output} PROPERTIES INCLUDE_DIRECTORIES ${folder})
  endforeach()
endfunction()
