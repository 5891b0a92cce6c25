find_package(benchmark REQUIRED)

add_executable(kiln-bench emit.cpp graph.cpp)
target_include_directories(kiln-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln-bench PRIVATE kiln::shadergen benchmark::benchmark_main
                      glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)

add_executable(kiln-bench-legalize legalize.cpp)
target_include_directories(kiln-bench-legalize PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln-bench-legalize PRIVATE kiln::shadergen kiln_found::spirv_tools)

add_executable(kiln-bench-glslang warm_glslang.cpp)
target_include_directories(kiln-bench-glslang PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln-bench-glslang PRIVATE kiln::shadergen
                      glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)

add_subdirectory(reload)
add_subdirectory(bake)
add_subdirectory(sources)
if(NOT WIN32)
  add_subdirectory(attach)
endif()
