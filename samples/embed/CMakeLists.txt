add_executable(sample-embed main.cpp renderer.cpp ui.cpp)
target_compile_definitions(sample-embed PRIVATE SAMPLE_SHADER="${CMAKE_CURRENT_SOURCE_DIR}/ripples.frag")
target_include_directories(sample-embed SYSTEM PRIVATE ${KILN_IMGUI_BACKENDS_INCLUDE_DIR})
target_link_libraries(sample-embed PRIVATE kiln::engine kiln::inspector glfw ${KILN_VULKAN_LOADER})
