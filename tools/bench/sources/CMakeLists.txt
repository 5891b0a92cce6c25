add_executable(kiln-bench-sources main.cpp)
target_link_libraries(kiln-bench-sources PRIVATE kiln_layer_sources)
