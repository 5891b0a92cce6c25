# Headers only: the engine never links the loader.
find_path(KILN_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(kiln_engine STATIC)
add_library(kiln::engine ALIAS kiln_engine)
target_include_directories(kiln_engine PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(kiln_engine SYSTEM PUBLIC ${KILN_VULKAN_INCLUDE_DIR})
target_compile_definitions(kiln_engine PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(kiln_engine PUBLIC kiln::shadergen PRIVATE fmt::fmt PkgConfig::libuv Threads::Threads)

foreach(part gpu reload scene inspector app)
  add_subdirectory(${part})
endforeach()
