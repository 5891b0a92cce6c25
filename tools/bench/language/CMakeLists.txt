add_executable(kiln-bench-glslang warm_glslang.cpp)
target_include_directories(kiln-bench-glslang PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln-bench-glslang PRIVATE kiln::shadergen
                      glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
