# Headers only: the engine never links the loader.
find_path(KILN_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_package(glfw3 REQUIRED)

# Debian has no CMake package for ImGui, and conda-forge's asks for libraries that Kiln does not use.
find_path(KILN_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
find_path(KILN_IMGUI_BACKENDS_DIR imgui_impl_glfw.h HINTS ${KILN_IMGUI_INCLUDE_DIR} PATH_SUFFIXES backends REQUIRED)
find_library(KILN_IMGUI_LIBRARY imgui REQUIRED)
add_library(kiln_imgui INTERFACE)
target_include_directories(kiln_imgui SYSTEM INTERFACE ${KILN_IMGUI_INCLUDE_DIR} ${KILN_IMGUI_BACKENDS_DIR})
target_link_libraries(kiln_imgui INTERFACE ${KILN_IMGUI_LIBRARY} PkgConfig::stb)

add_library(kiln_engine STATIC)
add_library(kiln::engine ALIAS kiln_engine)
target_include_directories(kiln_engine PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(kiln_engine SYSTEM PUBLIC ${KILN_VULKAN_INCLUDE_DIR})
target_compile_definitions(kiln_engine PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(kiln_engine PUBLIC kiln::shadergen PRIVATE fmt::fmt PkgConfig::libuv PkgConfig::xxhash Threads::Threads)

foreach(part gpu reload scene inspector app testing)
  add_subdirectory(${part})
endforeach()
