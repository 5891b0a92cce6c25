# Apart from kiln::shadergen, so that a host which embeds that needs no TOML parser.
add_library(kiln_project STATIC bake_sources.cpp building.cpp discovery.cpp parse.cpp resolve.cpp saved_values.cpp
            scene_file.cpp source_names.cpp table.cpp toml_text.cpp toy_scene.cpp)
target_include_directories(kiln_project PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_project PUBLIC kiln::shadergen PRIVATE kiln_bake fmt::fmt PkgConfig::kiln_tomlplusplus)
