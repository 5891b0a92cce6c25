add_library(kiln_layer_inspect STATIC inspector.cpp picture_tile.cpp pipeline_table.cpp workbench.cpp)
target_include_directories(kiln_layer_inspect PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_layer_inspect PUBLIC kiln::engine PRIVATE kiln::inspector kiln_ui_remote)
