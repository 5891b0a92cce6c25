target_sources(kiln_runtime PRIVATE commands.cpp device_target.cpp executable_statistics.cpp fragment_tests.cpp
               graphics_state.cpp objects.cpp pipeline_libraries.cpp resources.cpp vulkan.cpp wanted_features.cpp)
