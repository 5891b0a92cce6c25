# The command needs only this part.
add_library(kiln_layer_settings STATIC settings.cpp)
target_include_directories(kiln_layer_settings PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(kiln_layer_settings PUBLIC kiln::shadergen)

add_library(kiln_layer_sources STATIC algebra.cpp build_flags.cpp debug_origin.cpp decompile.cpp fingerprint.cpp
            flag_search.cpp
            fold_bitcasts.cpp followed_module.cpp loose_numbering.cpp module_sources.cpp out_folder.cpp output_names.cpp source_outlines.cpp source_search.cpp
            source_tree.cpp tree_search.cpp trial_compiler.cpp value_numbering.cpp)
target_compile_definitions(kiln_layer_sources PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(kiln_layer_sources PUBLIC kiln_layer_settings kiln::engine
                      PRIVATE kiln_bake spirv-cross-glsl)
