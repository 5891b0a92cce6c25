add_library(sample_renderer STATIC renderer.cpp ui.cpp)
target_include_directories(sample_renderer PUBLIC .)
target_include_directories(sample_renderer SYSTEM PRIVATE ${KILN_IMGUI_BACKENDS_INCLUDE_DIR})
# Dear ImGui and Vulkan's headers come with the inspector.
target_link_libraries(sample_renderer PUBLIC glfw ${KILN_VULKAN_LOADER} PRIVATE kiln::inspector)

add_executable(sample-embed main.cpp)
target_compile_definitions(sample-embed PRIVATE SAMPLE_SHADER="${CMAKE_CURRENT_SOURCE_DIR}/ripples.frag")
target_link_libraries(sample-embed PRIVATE sample_renderer kiln::engine kiln::inspector)
