kiln_add_host_sources(editor canvas.cpp document.cpp drops.cpp frames.cpp geometry.cpp graph_editor.cpp
                      painter.cpp preview_mesh.cpp properties.cpp search.cpp thumbnails.cpp widgets.cpp)
target_link_libraries(kiln_editor_sources INTERFACE kiln::engine)
kiln_add_widget_library(editor 0)
