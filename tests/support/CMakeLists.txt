add_library(kiln_test_support STATIC modules.cpp temp_dir.cpp)
target_include_directories(kiln_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_test_support PRIVATE KILN_SOURCE_DIR="${drive}${PROJECT_SOURCE_DIR}")
target_link_libraries(kiln_test_support PUBLIC kiln::shadergen GTest::gtest PRIVATE kiln_found::spirv_tools)

add_library(kiln_test_gpu STATIC device.cpp gpu.cpp)
target_link_libraries(kiln_test_gpu PUBLIC kiln_test_support kiln::app kiln_volk)

# The rest stand between a program and Linux's own libraries.
if(WIN32)
  return()
endif()
add_library(kiln_other_driver MODULE other_driver.cpp)
target_compile_features(kiln_other_driver PRIVATE cxx_std_20)
target_include_directories(kiln_other_driver SYSTEM PRIVATE ${KILN_VULKAN_INCLUDE_DIR})
target_link_libraries(kiln_other_driver PRIVATE ${CMAKE_DL_LIBS})

# These are preloaded into programs that have no sanitizer, too.
foreach(name full_disk keep_loaded)
  add_library(kiln_${name} MODULE ${name}.c)
  set_source_files_properties(${name}.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endforeach()
