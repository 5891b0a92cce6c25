# Apart from kiln::shadergen, so that a host which embeds that needs no TOML parser.
add_library(kiln_project STATIC build_settings.cpp discovery.cpp find_sources.cpp parse.cpp project.cpp resolve.cpp
            saved_values.cpp source_names.cpp source_settings.cpp sources.cpp staging.cpp table.cpp tests.cpp
            toy_scene.cpp variants.cpp viewer_passes.cpp viewer_source.cpp)
target_include_directories(kiln_project PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_project PUBLIC kiln::shadergen kiln::pack PRIVATE kiln_found::tomlplusplus)
