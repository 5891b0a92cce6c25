# Headers only: the engine never links the loader.
find_path(KILN_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)

# The runtime is compiled once. Its two libraries differ only in the toolchain that they add to it.
add_library(kiln_runtime OBJECT)
add_library(kiln_engine_pack_only STATIC reload/no_toolchain.cpp watch/no_folder_events.cpp $<TARGET_OBJECTS:kiln_runtime>)
add_library(kiln::engine_pack_only ALIAS kiln_engine_pack_only)
function(kiln_add_runtime_needs target)
  target_include_directories(${target} PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PUBLIC ${KILN_VULKAN_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE VK_NO_PROTOTYPES)
  target_link_libraries(${target} PUBLIC kiln::pack PRIVATE fmt::fmt PkgConfig::xxhash Threads::Threads)
endfunction()
kiln_add_runtime_needs(kiln_runtime)
kiln_add_runtime_needs(kiln_engine_pack_only)
add_subdirectory(gpu)
add_subdirectory(watch)
add_subdirectory(reload)
if(KILN_PACK_ONLY)
  add_library(kiln::engine ALIAS kiln_engine_pack_only)
  return()
endif()

pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_package(glfw3 REQUIRED)

# Debian has no CMake package for ImGui, and conda-forge's asks for libraries that Kiln does not use.
find_path(KILN_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
find_path(KILN_IMGUI_BACKENDS_DIR imgui_impl_glfw.h HINTS ${KILN_IMGUI_INCLUDE_DIR} PATH_SUFFIXES backends REQUIRED)
find_library(KILN_IMGUI_LIBRARY imgui REQUIRED)
add_library(kiln_imgui INTERFACE)
target_include_directories(kiln_imgui SYSTEM INTERFACE ${KILN_IMGUI_INCLUDE_DIR} ${KILN_IMGUI_BACKENDS_DIR})
target_link_libraries(kiln_imgui INTERFACE ${KILN_IMGUI_LIBRARY} PkgConfig::stb)

add_library(kiln_engine STATIC watch/folder_events.cpp reload/toolchain.cpp $<TARGET_OBJECTS:kiln_runtime>)
add_library(kiln::engine ALIAS kiln_engine)
kiln_add_runtime_needs(kiln_engine)
target_link_libraries(kiln_engine PUBLIC kiln::shadergen PRIVATE PkgConfig::libuv)

foreach(part scene inspector editor app testing)
  add_subdirectory(${part})
endforeach()
