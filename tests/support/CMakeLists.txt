add_library(kiln_test_support STATIC modules.cpp temp_dir.cpp)
target_include_directories(kiln_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_test_support PRIVATE KILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(kiln_test_support PUBLIC kiln::shadergen GTest::gtest fmt::fmt PRIVATE SPIRV-Tools-opt)

add_library(kiln_test_gpu STATIC device.cpp gpu.cpp)
target_link_libraries(kiln_test_gpu PUBLIC kiln_test_support kiln::app kiln_volk)
