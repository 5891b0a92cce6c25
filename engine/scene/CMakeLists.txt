# Apart from the rest, for tools that read a kiln.toml and have no GPU.
add_library(kiln_description STATIC description/building.cpp description/parse.cpp description/resolve.cpp
            description/saved_values.cpp description/scene_file.cpp
            description/table.cpp description/toml_text.cpp description/toy_scene.cpp)
target_include_directories(kiln_description PRIVATE ${PROJECT_SOURCE_DIR} ../include)
target_link_libraries(kiln_description PUBLIC kiln::shadergen PRIVATE kiln_bake fmt::fmt PkgConfig::kiln_tomlplusplus)

# Apart from kiln::engine, so that a host which embeds that needs none of these libraries.
add_library(kiln_scene STATIC automatic.cpp barriers.cpp buffers.cpp code_facts.cpp contents.cpp descriptors.cpp
            media/gltf.cpp images.cpp interface.cpp migration.cpp pass.cpp picture_files.cpp plan.cpp readback.cpp
            record_pass.cpp resources.cpp scene.cpp media/shapes.cpp media/textures.cpp pass_timer.cpp reruns.cpp
            rewind.cpp snapshot.cpp tuning.cpp)
target_include_directories(kiln_scene PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_scene PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(kiln_scene PUBLIC kiln::engine kiln_description
                      PRIVATE fmt::fmt glm::glm kiln_found::stb kiln_found::tinygltf Threads::Threads)

# Where a single-header library comes with no binary, this compiles it.
function(kiln_compile_single_header header macro)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#define ${macro}\n#include <${header}>\n")
  target_sources(kiln_scene PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -w)
endfunction()
if(NOT KILN_STB_LIBRARY)
  kiln_compile_single_header(stb_image.h STB_IMAGE_IMPLEMENTATION)
  kiln_compile_single_header(stb_image_write.h STB_IMAGE_WRITE_IMPLEMENTATION)
endif()
if(NOT KILN_TINYGLTF_LIBRARY)
  kiln_compile_single_header(tiny_gltf.h TINYGLTF_IMPLEMENTATION)
endif()
