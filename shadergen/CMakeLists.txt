add_library(kiln_shadergen STATIC)
add_library(kiln::shadergen ALIAS kiln_shadergen)
target_compile_features(kiln_shadergen PUBLIC cxx_std_20)
target_include_directories(kiln_shadergen PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_shadergen
  PUBLIC tl::expected
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json SPIRV-Tools-opt spirv-cross-core
          glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)

foreach(part base spirv target legalize layout builder graph glsl reflect instrument compile)
  add_subdirectory(${part})
endforeach()
