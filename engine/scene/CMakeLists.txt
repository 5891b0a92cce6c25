add_library(kiln_scene STATIC acceleration_structure.cpp addresses.cpp aliases.cpp assets.cpp assign_resources.cpp
            barriers.cpp bind_inputs.cpp buffer_requests.cpp
            binding_support.cpp buffers.cpp builtin_passes.cpp builtin_uniforms.cpp camera.cpp descriptors.cpp
            draw_mesh.cpp images.cpp interface.cpp loaded_scene.cpp materials.cpp mesh.cpp migration.cpp mistakes.cpp
            chosen_textures.cpp fragment_ids.cpp linear_light.cpp multisampler.cpp opengl_uniforms.cpp unfed_names.cpp
            pass.cpp pass_timer.cpp plan.cpp readback.cpp record_pass.cpp renderer.cpp replay.cpp
            resources.cpp scene.cpp shader_traits.cpp supplied_images.cpp tuning.cpp versions.cpp)
target_include_directories(kiln_scene PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_scene PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(kiln_scene PUBLIC kiln::engine kiln_media kiln_project PRIVATE glm::glm Threads::Threads)

# The built-in shaders become string constants named after their files.
set(constants "")
foreach(shader ${PROJECT_SOURCE_DIR}/assets/templates/material.frag ${CMAKE_CURRENT_SOURCE_DIR}/skybox.frag)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader})
  file(READ ${shader} text)
  cmake_path(GET shader STEM name)
  string(APPEND constants "constexpr std::string_view ${name}_frag = R\"shader(${text})shader\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/builtin_shaders.inc CONTENT "@constants@" @ONLY)
target_include_directories(kiln_scene PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
