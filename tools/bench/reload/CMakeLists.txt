add_executable(kiln-bench-reload bind.cpp canvas.cpp edits.cpp inspector.cpp instrumented.cpp latency.cpp literal_shares.cpp main.cpp
               peers.cpp render_thread.cpp shader_inputs.cpp)
target_include_directories(kiln-bench-reload PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln-bench-reload PRIVATE kiln::app kiln::inspector kiln::testing
                      glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
