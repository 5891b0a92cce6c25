# Apart from kiln::engine, so that a host which embeds that needs none of these libraries.
add_library(kiln_media STATIC bc6h.cpp bc7.cpp dds.cpp environment.cpp exif.cpp exr_reader.cpp exr_structure.cpp
            exr_writer.cpp gltf.cpp gltf_accessors.cpp gltf_materials.cpp gltf_primitives.cpp gltf_scene.cpp ktx2.cpp
            model.cpp obj.cpp picture_formats.cpp png.cpp polygons.cpp radiance.cpp s3tc.cpp shapes.cpp
            stb_formats.cpp stored_picture.cpp stored_texture.cpp tangents.cpp texel_codings.cpp texels.cpp
            textures.cpp toy_volume.cpp)
target_include_directories(kiln_media PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_media PUBLIC kiln::engine
                      PRIVATE glm::glm kiln_found::lodepng kiln_found::stb kiln_found::tinygltf
                              kiln_found::tinyobjloader kiln_found::exif)
target_link_libraries(kiln_media PRIVATE kiln_found::openexr kiln_found::zstd)
if(NOT MSVC)
  # Without it, a debug build spends seconds on each environment.
  set_source_files_properties(environment.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()

# Where a single-header library comes with no binary, this compiles it.
function(kiln_compile_single_header header macro)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#define ${macro}\n#include <${header}>\n")
  target_sources(kiln_media PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${kiln_no_warnings}")
endfunction()
if(NOT KILN_STB_LIBRARY)
  kiln_compile_single_header(stb_image.h STB_IMAGE_IMPLEMENTATION)
  kiln_compile_single_header(stb_image_write.h STB_IMAGE_WRITE_IMPLEMENTATION)
endif()
if(NOT KILN_TINYGLTF_LIBRARY)
  kiln_compile_single_header(tiny_gltf.h TINYGLTF_IMPLEMENTATION)
endif()
if(NOT KILN_TINYOBJLOADER_LIBRARY)
  kiln_compile_single_header(tiny_obj_loader.h TINYOBJLOADER_IMPLEMENTATION)
endif()
