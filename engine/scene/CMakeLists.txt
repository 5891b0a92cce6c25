pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
find_package(glm REQUIRED)

# Apart from the rest, for tools that read a kiln.toml and have no GPU.
add_library(kiln_description STATIC description/building.cpp description/parse.cpp description/resolve.cpp
            description/saved_values.cpp description/table.cpp description/toml_text.cpp description/toy_scene.cpp)
target_include_directories(kiln_description PRIVATE ${PROJECT_SOURCE_DIR} ../include)
target_link_libraries(kiln_description PUBLIC kiln::shadergen PRIVATE kiln_bake fmt::fmt PkgConfig::tomlplusplus)

# Apart from kiln::engine, so that a host which embeds that needs none of these libraries.
add_library(kiln_scene STATIC automatic.cpp barriers.cpp buffers.cpp code_facts.cpp contents.cpp descriptors.cpp
            media/gltf.cpp images.cpp interface.cpp migration.cpp pass.cpp picture_files.cpp plan.cpp readback.cpp
            record_pass.cpp resources.cpp scene.cpp media/shapes.cpp media/textures.cpp pass_timer.cpp rewind.cpp)
target_include_directories(kiln_scene PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_scene PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(kiln_scene PUBLIC kiln::engine kiln_description
                      PRIVATE fmt::fmt glm::glm PkgConfig::stb PkgConfig::tinygltf Threads::Threads)
