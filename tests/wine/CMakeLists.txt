add_custom_command(OUTPUT trampolines.inc
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_trampolines.py ${KILN_VULKAN_INCLUDE_DIR}/vulkan
          trampolines.inc
  DEPENDS generate_trampolines.py VERBATIM)
add_library(kiln_wine_loader MODULE loader.cpp trampolines.inc)
target_include_directories(kiln_wine_loader PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kiln_wine_loader PRIVATE kiln_found::vulkan nlohmann_json::nlohmann_json)
set_target_properties(kiln_wine_loader PROPERTIES PREFIX "" OUTPUT_NAME vulkan-1
                      LIBRARY_OUTPUT_DIRECTORY ${KILN_WINE_LAUNCHERS})

# Where a test has Kiln run glslc, which Wine could not wait for, kiln.exe stands in under that name.
file(MAKE_DIRECTORY ${KILN_WINE_LAUNCHERS})
file(CREATE_LINK ../bin/kiln.exe ${KILN_WINE_LAUNCHERS}/glslc.exe SYMBOLIC)

set(public_headers "")
set(standard_headers "")
foreach(folder ${PROJECT_SOURCE_DIR}/shadergen/include ${PROJECT_SOURCE_DIR}/engine/include)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.hpp)
  foreach(header IN LISTS headers)
    string(APPEND public_headers "#include <${header}>\n")
    file(STRINGS ${folder}/${header} includes REGEX "^#include <[a-z_]+>$")
    list(APPEND standard_headers ${includes})
  endforeach()
endforeach()
list(JOIN standard_headers "\n" standard_headers)
foreach(kind public standard)
  file(CONFIGURE OUTPUT ${kind}_headers.inc CONTENT "@${kind}_headers@\n" @ONLY)
endforeach()
kiln_add_gtest(windows-header SOURCES headers_test.cpp LIBRARIES kiln::engine kiln_found::imgui LABELS windows)
target_include_directories(test-windows-header PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

set(KILN_LINUX_COMMAND kiln CACHE STRING "The command for Linux, built from the same tree")
list(APPEND KILN_TEST_ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools)
kiln_add_test(same-as-linux COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/same_as_linux_test.py
              $<TARGET_FILE:kiln> ${KILN_LINUX_COMMAND} LABELS windows)
kiln_add_test(zip COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/zip_test.py $<TARGET_FILE:kiln>
              LABELS windows)
add_dependencies(tests-windows kiln_engine_pack_only) # Of all that is installed, only this is no part of the command.
kiln_add_test(attach-windows COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/attach_test.py
              $<TARGET_FILE:kiln> $<TARGET_FILE:sample-embed> LABELS windows)
