if(CMAKE_HOST_WIN32)
  message(FATAL_ERROR "Kiln's own tests run on Linux, where tools/test.sh --windows tests a build for Windows.")
endif()
find_package(GTest REQUIRED)
# The distribution's Python, since it is the one that sees the packages which tools/install.sh installs.
set(Python3_ROOT_DIR /usr)
set(Python3_FIND_UNVERSIONED_NAMES FIRST)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Tests spend their time in the libraries and the driver, so optimizing them only slows the build.
add_compile_options(${kiln_unoptimized})

# Tests always run on the stack's own lavapipe, validation layer and tools.
find_file(KILN_LAVAPIPE NAMES lvp_icd.${CMAKE_HOST_SYSTEM_PROCESSOR}.json lvp_icd.json
          PATHS ${KILN_STACK_PREFIX} /usr PATH_SUFFIXES share/vulkan/icd.d NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
cmake_path(GET KILN_LAVAPIPE PARENT_PATH drivers)
cmake_path(REPLACE_FILENAME drivers explicit_layer.d OUTPUT_VARIABLE layers)
set(KILN_TEST_ENVIRONMENT
    VK_ICD_FILENAMES=${KILN_LAVAPIPE} VK_LAYER_PATH=${layers} NODEVICE_SELECT=1 MESA_SHADER_CACHE_DISABLE=true
    KILN_VALIDATE=1 LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0
    TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/races.supp)
# Each generation of the layer leaves a different part of its synchronization checks off.
if(KILN_STACK_PREFIX)
  list(APPEND KILN_TEST_ENVIRONMENT VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1)
else()
  list(APPEND KILN_TEST_ENVIRONMENT VK_LAYER_ENABLES=VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT)
endif()

add_custom_target(tests-asan)
if(KILN_SANITIZE MATCHES address)
  add_dependencies(tests-asan kiln_keep_loaded)
  # By default a finding exits with 1, which many tests expect of the command.
  list(APPEND KILN_TEST_ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:kiln_keep_loaded>
       ASAN_OPTIONS=exitcode=99:handle_segv=0:verify_asan_link_order=0 UBSAN_OPTIONS=exitcode=99)
endif()
add_custom_target(tests-tsan)
set(drive "")
if(WIN32)
  set(drive Z:) # Where Wine has Linux's files.
  add_custom_target(tests-windows)
  include(wine/wine.cmake)
  kiln_wine_launcher(KILN_EXECUTABLE kiln)
endif()

# Registers a command as a test. The labels asan, tsan and windows put it in the subset that CI runs in that build.
function(kiln_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;LABELS")
  if(WIN32)
    kiln_adapt_to_wine(${name} arg_COMMAND "${arg_LABELS}")
  endif()
  if(NOT arg_COMMAND)
    return()
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" ENVIRONMENT "${KILN_TEST_ENVIRONMENT}" TIMEOUT 600)
  if(KILN_STACK_PREFIX)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${KILN_STACK_PREFIX}/bin)
  endif()
endfunction()

# Builds and registers bin/test-NAME.
function(kiln_add_gtest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
  add_executable(test-${name} ${arg_SOURCES})
  target_link_libraries(test-${name} PRIVATE kiln_test_support GTest::gtest_main ${arg_LIBRARIES})
  kiln_add_test(${name} COMMAND $<TARGET_FILE:test-${name}> --gtest_brief=1 LABELS ${arg_LABELS})
  foreach(sanitizer asan tsan)
    if(sanitizer IN_LIST arg_LABELS)
      add_dependencies(tests-${sanitizer} test-${name})
    endif()
  endforeach()
endfunction()

add_subdirectory(support)
add_subdirectory(shadergen)
add_subdirectory(engine)
add_subdirectory(tools)
add_subdirectory(fuzz)
if(WIN32)
  add_subdirectory(wine)
endif()
