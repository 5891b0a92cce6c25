# Apart from kiln::shadergen, so that a host which embeds that needs none of SPIRV-Cross's back ends.
add_library(kiln_export STATIC binding_points.cpp cpp_header.cpp cpp_structs.cpp cross.cpp essl_compiler.cpp
            identifiers.cpp)
target_include_directories(kiln_export PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_export PUBLIC kiln::shadergen
                      PRIVATE spirv-cross-hlsl spirv-cross-msl glslang::glslang glslang::glslang-default-resource-limits)
