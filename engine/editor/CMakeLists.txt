add_library(kiln_editor STATIC canvas.cpp document.cpp geometry.cpp graph_editor.cpp painter.cpp properties.cpp
            search.cpp thumbnails.cpp widgets.cpp)
add_library(kiln::editor ALIAS kiln_editor)
target_link_libraries(kiln_editor PUBLIC kiln::engine kiln_found::imgui)
