# What needs no compiler, and so serves a runtime that loads only packs too.
add_library(kiln_core STATIC passes/reflect/constants.cpp passes/reflect/pipeline_layout.cpp passes/reflect/slots.cpp
            passes/reflect/varyings.cpp)
target_compile_features(kiln_core PUBLIC cxx_std_20)
target_include_directories(kiln_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_core PUBLIC tl::expected)
foreach(part platform base spirv target passes/instrument)
  add_subdirectory(${part})
endforeach()
if(kiln_pack_FOUND)
  add_subdirectory(pack)
endif()
if(NOT kiln_shadergen_FOUND)
  return()
endif()

# Only compiling runs other programs, so readers of packs do without libuv.
add_library(kiln_shadergen STATIC platform/fed_process.cpp platform/process.cpp platform/spawn.cpp platform/workers.cpp
            $<$<NOT:$<BOOL:${WIN32}>>:platform/posix/start_process.cpp>)
add_library(kiln::shadergen ALIAS kiln_shadergen)
target_include_directories(kiln_shadergen PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_shadergen
  PUBLIC kiln_core
  PRIVATE nlohmann_json::nlohmann_json kiln_found::spirv_tools spirv-cross-core kiln_found::libuv
          glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)

foreach(part passes frontends/builder frontends/graph frontends/glsl
        frontends/dialects frontends/literals frontends/external frontends/hlsl compile)
  add_subdirectory(${part})
endforeach()
if(kiln_inspector_sources_FOUND)
  add_subdirectory(export)
endif()
if(kiln_app_FOUND)
  add_subdirectory(project)
  add_subdirectory(bake)
  add_subdirectory(language)
  target_sources(kiln_shadergen PRIVATE platform/$<IF:$<BOOL:${WIN32}>,windows,posix>/foreground.cpp)
endif()
