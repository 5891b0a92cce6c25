add_library(kiln_scene STATIC aliases.cpp assets.cpp assign_resources.cpp barriers.cpp bind_inputs.cpp
            binding_support.cpp buffers.cpp builtin_uniforms.cpp descriptors.cpp images.cpp interface.cpp
            loaded_scene.cpp migration.cpp mistakes.cpp pass.cpp pass_timer.cpp plan.cpp readback.cpp record_pass.cpp
            renderer.cpp replay.cpp resources.cpp scene.cpp shader_traits.cpp tuning.cpp versions.cpp)
target_include_directories(kiln_scene PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_scene PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(kiln_scene PUBLIC kiln::engine kiln_media kiln_project PRIVATE glm::glm Threads::Threads)
