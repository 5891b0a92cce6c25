# These programs load the layer into their own process, and look at that through POSIX.
if(WIN32)
  return()
endif()

add_library(kiln_spy_layer MODULE spy_layer.cpp)
target_include_directories(kiln_spy_layer PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_spy_layer PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(kiln_spy_layer PRIVATE kiln_found::vulkan)
kiln_add_layer_library(kiln_scripted_layer scripted_inspector.cpp)
foreach(name spy scripted)
  configure_file(manifest.json.in layers/${name}.json @ONLY)
  set_target_properties(kiln_${name}_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/layers>)
endforeach()

add_library(kiln_plain_vulkan STATIC plain_vulkan.cpp)
target_include_directories(kiln_plain_vulkan PUBLIC ${PROJECT_SOURCE_DIR})
string(LENGTH "${KILN_SANITIZE}" is_sanitized) # A comma would end the argument of $<BOOL>.
target_compile_definitions(kiln_plain_vulkan PUBLIC KILN_SANITIZED=$<BOOL:${is_sanitized}>)
target_link_libraries(kiln_plain_vulkan PUBLIC kiln_volk)

add_executable(kiln-clashing-host clashing_host.cpp)
target_link_libraries(kiln-clashing-host PRIVATE kiln_plain_vulkan)
set_target_properties(kiln-clashing-host PROPERTIES ENABLE_EXPORTS ON)

add_library(kiln_attached_program STATIC program.cpp)
target_link_libraries(kiln_attached_program PUBLIC kiln_plain_vulkan kiln_test_support kiln_layer_settings kiln::engine)
target_compile_definitions(kiln_attached_program PRIVATE
                           KILN_LAYER_FOLDERS="$<TARGET_FILE_DIR:kiln_layer>:$<TARGET_FILE_DIR:kiln_spy_layer>")
add_dependencies(kiln_attached_program kiln_layer kiln_spy_layer)

kiln_add_gtest(layer
  SOURCES copies_test.cpp edits_test.cpp guest_test.cpp inspection_test.cpp kinds_test.cpp replay_test.cpp soak_test.cpp
  LIBRARIES kiln_attached_program kiln_layer_core)
add_dependencies(test-layer kiln_scripted_layer kiln-clashing-host)
target_compile_definitions(test-layer PRIVATE KILN_CURRENT_STACK=$<BOOL:${KILN_STACK_PREFIX}>
                           KILN_CLASHING_HOST="$<TARGET_FILE:kiln-clashing-host>")
kiln_add_gtest(layer-threads SOURCES threads_test.cpp LIBRARIES kiln_attached_program)

kiln_add_test(layer-exports COMMAND ${CMAKE_NM} --dynamic --defined-only --format=just-symbols $<TARGET_FILE:kiln_layer>)
set_tests_properties(layer-exports PROPERTIES PASS_REGULAR_EXPRESSION "^vkNegotiateLoaderLayerInterfaceVersion\n$")
