find_package(Threads REQUIRED)
add_executable(sample-pipelines acceleration.cpp main.cpp raster_pass.cpp shadow_pass.cpp)
target_compile_definitions(sample-pipelines PRIVATE SAMPLE_SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/shaders")
target_link_libraries(sample-pipelines PRIVATE sample_renderer kiln::engine kiln::inspector Threads::Threads)
