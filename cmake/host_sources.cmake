# ImGui has no stable ABI, so a host with its own copy compiles Kiln's widgets against that. This makes the target
# kiln::NAME_sources, which adds files of the current folder to whatever links it.
function(kiln_add_host_sources name)
  add_library(kiln_${name}_sources INTERFACE)
  add_library(kiln::${name}_sources ALIAS kiln_${name}_sources)
  foreach(source IN LISTS ARGN)
    target_sources(kiln_${name}_sources INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${source}>
                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_DATADIR}/kiln/${name}/${source}>)
  endforeach()
endfunction()

# Makes kiln::NAME, which is kiln::NAME_sources compiled against the ImGui that Kiln found, if it found one.
function(kiln_add_widget_library name unity_batch_size)
  if(kiln_${name}_FOUND)
    add_library(kiln_${name} STATIC)
    add_library(kiln::${name} ALIAS kiln_${name})
    target_link_libraries(kiln_${name} PUBLIC kiln::engine kiln_found::imgui PRIVATE kiln::${name}_sources)
    set_target_properties(kiln_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${unity_batch_size})
  endif()
endfunction()
