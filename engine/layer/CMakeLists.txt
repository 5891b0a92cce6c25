# The generated tables are for 64-bit programs.
if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()
set(platform ${PROJECT_SOURCE_DIR}/shadergen/platform/$<IF:$<BOOL:${WIN32}>,windows,posix>)

# Apart from the library, so that tests can link its parts.
add_library(kiln_layer_core STATIC
  attached_device.cpp device.cpp device_features.cpp device_hooks.cpp inspection.cpp presented_pictures.cpp reloads.cpp
  session.cpp submissions.cpp
  base/deep_copy.cpp base/next.cpp base/structures.cpp base/terminal.cpp
  commands/binding_tables.cpp commands/command_buffer.cpp commands/command_pools.cpp commands/command_table.cpp
  commands/encoder.cpp commands/own_commands.cpp commands/recording.cpp commands/routes.cpp commands/timestamps.cpp
  pipelines/edit_fit.cpp pipelines/graphics_info.cpp pipelines/make_recipe.cpp pipelines/modules.cpp
  pipelines/program_objects.cpp pipelines/replacement.cpp pipelines/tint.cpp
  ${platform}/guest.cpp)
target_compile_definitions(kiln_layer_core PUBLIC VK_NO_PROTOTYPES)
target_link_libraries(kiln_layer_core PUBLIC kiln_layer_sources kiln_layer_inspect
                      PRIVATE kiln_found::libuv kiln_found::xxhash ${CMAKE_DL_LIBS})
# Each command then reaches its route in one jump.
set_target_properties(kiln_layer_core PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_library(kiln_layer MODULE entry_point.cpp)
target_link_libraries(kiln_layer PRIVATE kiln_layer_core)
# The expression keeps a generator with several configurations from adding a folder.
set(folder ${PROJECT_BINARY_DIR}/lib/kiln)
set_target_properties(kiln_layer PROPERTIES OUTPUT_NAME VkLayer_kiln LIBRARY_OUTPUT_DIRECTORY $<1:${folder}>)
if(WIN32)
  set_target_properties(kiln_layer PROPERTIES PREFIX "")
  target_sources(kiln_layer PRIVATE exports.def)
  set(library_path ".\\\\VkLayer_kiln.dll")
else()
  # With nothing else exported, the libraries that are linked in neither replace a program's own nor are replaced.
  target_sources(kiln_layer PRIVATE no_static_destructors.cpp)
  target_link_options(kiln_layer PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                      LINKER:--wrap=__cxa_atexit)
  set_target_properties(kiln_layer PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set(library_path ./libVkLayer_kiln.so)
endif()
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL add_dependencies kiln kiln_layer)
configure_file(manifest.json.in ${folder}/VkLayer_kiln.json @ONLY)
set(KILN_LAYER_TARGETS kiln_layer CACHE INTERNAL "The libraries that go beside the layer's manifest")
