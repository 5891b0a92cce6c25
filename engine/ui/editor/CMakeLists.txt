kiln_add_host_sources(editor canvas.cpp document.cpp geometry.cpp graph_editor.cpp painter.cpp properties.cpp
                      search.cpp thumbnails.cpp widgets.cpp)
target_link_libraries(kiln_editor_sources INTERFACE kiln::engine)

if(NOT kiln_editor_FOUND)
  return()
endif()
add_library(kiln_editor STATIC)
add_library(kiln::editor ALIAS kiln_editor)
target_link_libraries(kiln_editor PUBLIC kiln::engine kiln_found::imgui PRIVATE kiln::editor_sources)
set_target_properties(kiln_editor PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
