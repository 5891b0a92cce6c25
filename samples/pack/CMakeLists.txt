add_executable(sample-pack main.cpp)
target_link_libraries(sample-pack PRIVATE kiln::engine_pack_only ${KILN_VULKAN_LOADER})

# A build without the compiler, or for another system, needs a kiln command from elsewhere to bake with.
if((TARGET kiln::kiln AND NOT CMAKE_CROSSCOMPILING) OR KILN_EXECUTABLE)
  kiln_add_shaders(sample-pack-shaders TARGET_ENV vulkan1.1 OPTIMIZE SOURCES kiln.toml
                   PACK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sample.kpack)
endif()
