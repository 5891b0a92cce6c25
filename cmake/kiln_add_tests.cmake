# kiln_add_tests(FOLDER [PREFIX text] [ARGUMENTS flag...] [ENVIRONMENT NAME=value...] [LABELS label...])
#
# Registers each test of the kiln.toml files in and below FOLDER with CTest. They are listed when ctest starts,
# so a new test needs no new configure. docs/testing.md is the manual.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/kiln_find_command.cmake)

function(kiln_add_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PREFIX" "ARGUMENTS;ENVIRONMENT;LABELS")
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  kiln_find_command(command)
  if(TARGET ${command})
    # Within a host's build, nothing else may ask for the command.
    if(NOT TARGET kiln-for-tests)
      add_custom_target(kiln-for-tests ALL)
      add_dependencies(kiln-for-tests ${command})
    endif()
    set(command $<TARGET_FILE:${command}>)
  endif()
  string(MD5 key "${folder};${ARGN}")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/kiln-tests-${key}")

  # Names are cut from the listing one by one, since a CMake list would split them at semicolons.
  string(CONFIGURE [=[
set(kiln [==[@command@]==])
set(folder [==[@folder@]==])
set(arguments [==[@arg_ARGUMENTS@]==])
execute_process(COMMAND "${kiln}" test "${folder}" --list ${arguments} OUTPUT_VARIABLE names RESULT_VARIABLE failed ERROR_QUIET
                ENCODING UTF8)
if(failed)
  add_test([==[@arg_PREFIX@all]==] "${kiln}" test "${folder}" ${arguments})
  set(names "")
endif()
while(NOT names STREQUAL "")
  string(FIND "${names}" "\n" end)
  string(SUBSTRING "${names}" 0 ${end} name)
  math(EXPR end "${end} + 1")
  string(SUBSTRING "${names}" ${end} -1 names)
  string(CONCAT title [==[@arg_PREFIX@]==] "${name}")
  add_test("${title}" "${kiln}" test "${folder}" "--only=${name}" ${arguments})
  set_tests_properties("${title}" PROPERTIES ENVIRONMENT [==[@arg_ENVIRONMENT@]==] LABELS [==[@arg_LABELS@]==])
endwhile()
]=] content @ONLY)

  get_property(several_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(several_configurations)
    file(GENERATE OUTPUT "${script}-$<CONFIG>.cmake" CONTENT "${content}")
    file(WRITE "${script}.cmake" "include(\"${script}-\${CTEST_CONFIGURATION_TYPE}.cmake\")\n")
  else()
    file(GENERATE OUTPUT "${script}.cmake" CONTENT "${content}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()
