if(NOT kiln_engine_pack_only_FOUND)
  return()
endif()

function(kiln_add_runtime_needs target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                             PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE VK_NO_PROTOTYPES)
  target_link_libraries(${target} PUBLIC kiln::pack kiln_found::vulkan
                        PRIVATE fmt::fmt PkgConfig::kiln_xxhash Threads::Threads)
endfunction()

# The runtime is compiled once. Its two libraries differ only in the toolchain and the watching that they add to it.
add_library(kiln_runtime OBJECT)
kiln_add_runtime_needs(kiln_runtime)
foreach(part gpu watch reload)
  add_subdirectory(${part})
endforeach()

add_library(kiln_engine_pack_only STATIC reload/no_toolchain.cpp watch/no_folder_events.cpp
            $<TARGET_OBJECTS:kiln_runtime>)
add_library(kiln::engine_pack_only ALIAS kiln_engine_pack_only)
kiln_add_runtime_needs(kiln_engine_pack_only)

if(kiln_engine_FOUND)
  add_library(kiln_engine STATIC reload/toolchain.cpp watch/folder_events.cpp $<TARGET_OBJECTS:kiln_runtime>)
  add_library(kiln::engine ALIAS kiln_engine)
  kiln_add_runtime_needs(kiln_engine)
  target_link_libraries(kiln_engine PUBLIC kiln::shadergen PRIVATE PkgConfig::kiln_libuv)
endif()
include(${PROJECT_SOURCE_DIR}/cmake/host_sources.cmake)
if(kiln_inspector_sources_FOUND)
  add_subdirectory(inspector)
endif()
if(kiln_editor_sources_FOUND)
  add_subdirectory(editor)
endif()
if(kiln_app_FOUND)
  add_subdirectory(scene)
  add_subdirectory(app)
endif()
if(kiln_testing_FOUND)
  add_subdirectory(testing)
endif()
