# After find_package(whet):
#
#     whet_apply(TARGET RECIPE SOURCE... [OPTIONS OPTION...])
#
# adds to a target what the recipe makes of each source, at build time. List those sources here
# instead of in add_executable. OPTIONS go to `whet apply`.

find_program(WHET_EXECUTABLE whet HINTS ${CMAKE_CURRENT_LIST_DIR}/../../../bin REQUIRED)

function(whet_apply target recipe)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" OPTIONS)
  get_filename_component(recipe ${recipe} ABSOLUTE)
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  string(CONCAT flags "$<$<BOOL:${includes}>:-I'$<JOIN:${includes},' -I'>'> "
                      "$<$<BOOL:${macros}>:-D'$<JOIN:${macros},' -D'>'>")
  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    get_filename_component(source ${source} ABSOLUTE)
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
