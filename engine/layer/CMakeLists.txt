# The generated tables are for 64-bit programs.
if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()
if(WIN32)
  set(platform ${PROJECT_SOURCE_DIR}/shadergen/platform/windows)
else()
  set(platform ${PROJECT_SOURCE_DIR}/shadergen/platform/posix)
endif()

# Apart from the library, so that tests can link its parts.
add_library(kiln_layer_core STATIC
  attached_device.cpp device.cpp device_features.cpp device_hooks.cpp inspection.cpp presented_pictures.cpp reloads.cpp
  session.cpp submissions.cpp
  base/deep_copy.cpp base/next.cpp base/structures.cpp base/terminal.cpp
  commands/binding_tables.cpp commands/command_buffer.cpp commands/command_pools.cpp commands/command_table.cpp
  commands/encoder.cpp commands/own_commands.cpp commands/recording.cpp commands/routes.cpp
  commands/substitutions.cpp commands/timestamps.cpp
  pipelines/edit_fit.cpp pipelines/graphics_info.cpp pipelines/make_recipe.cpp pipelines/modules.cpp
  pipelines/program_objects.cpp pipelines/replacement.cpp pipelines/tint.cpp
  ${platform}/guest.cpp)
target_compile_definitions(kiln_layer_core PUBLIC VK_NO_PROTOTYPES)
target_link_libraries(kiln_layer_core PUBLIC kiln_editor_link kiln_layer_sources kiln_layer_inspect
                      PRIVATE kiln_found::libuv kiln_found::xxhash ${CMAKE_DL_LIBS})
# Each command then reaches its route in one jump.
set_target_properties(kiln_layer_core PROPERTIES CXX_VISIBILITY_PRESET hidden)

if(NOT WIN32)
  target_sources(kiln_layer_core PRIVATE ${platform}/own_libraries.cpp)
endif()

# Makes a library that the loader can load. Any further sources take the place of the core's.
function(kiln_add_layer_library target)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  add_library(${target} MODULE ${here}/entry_point.cpp ${ARGN})
  target_link_libraries(${target} PRIVATE kiln_layer_core)
  if(WIN32)
    target_sources(${target} PRIVATE ${here}/exports.def)
    return()
  endif()
  # With nothing else exported, the libraries that are linked in neither replace a program's own nor are replaced.
  target_sources(${target} PRIVATE ${here}/no_static_destructors.cpp)
  target_link_options(${target} PRIVATE LINKER:--version-script=${here}/exports.map LINKER:--wrap=__cxa_atexit)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${here}/exports.map)
endfunction()

kiln_add_layer_library(kiln_layer)
# The expression keeps a generator with several configurations from adding a folder.
set(folder ${PROJECT_BINARY_DIR}/lib/kiln)
set_target_properties(kiln_layer PROPERTIES OUTPUT_NAME VkLayer_kiln LIBRARY_OUTPUT_DIRECTORY $<1:${folder}>)
if(WIN32)
  set_target_properties(kiln_layer PROPERTIES PREFIX "")
  set(library_path ".\\\\VkLayer_kiln.dll")
else()
  set(library_path ./libVkLayer_kiln.so)
endif()
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL add_dependencies kiln kiln_layer)
configure_file(manifest.json.in ${folder}/VkLayer_kiln.json @ONLY)
set(KILN_LAYER_TARGETS kiln_layer CACHE INTERNAL "The libraries that go beside the layer's manifest")
