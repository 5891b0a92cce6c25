# Hidden, so that a shared library which calls Vulkan never binds to volk's variables of the same names.
add_library(kiln_volk STATIC volk.c)
set_target_properties(kiln_volk PROPERTIES C_VISIBILITY_PRESET hidden)
target_compile_options(kiln_volk PRIVATE ${kiln_no_warnings})
target_compile_definitions(kiln_volk PUBLIC VK_NO_PROTOTYPES)
target_link_libraries(kiln_volk PUBLIC kiln_found::vulkan kiln_found::volk PRIVATE ${CMAKE_DL_LIBS})

add_library(kiln_app STATIC attach_status.cpp attach_view.cpp attach_window.cpp clip.cpp device.cpp frames.cpp
            captures.cpp clip_recorder.cpp panes.cpp picture_capture.cpp picture_placement.cpp toolbar.cpp viewport.cpp
            graph_editing.cpp input_recorder.cpp live.cpp live_ui.cpp
            offline_run.cpp offscreen.cpp playback.cpp probe.cpp recovery.cpp render.cpp scene_views.cpp
            presenter.cpp screenshot.cpp session.cpp shader_extensions.cpp swapchain.cpp ui_renderer.cpp
            scene_textures.cpp ui_shaders.cpp user_editor.cpp window.cpp)
add_library(kiln::app ALIAS kiln_app)
target_include_directories(kiln_app PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_app PUBLIC kiln::engine
                      PRIVATE kiln::inspector kiln::editor kiln_editor_link kiln_ui_remote kiln_scene kiln_volk kiln_found::imgui_backends)
