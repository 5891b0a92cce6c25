add_library(kiln_editor_link STATIC editor_link.cpp messages.cpp picture_link.cpp registry.cpp)
target_include_directories(kiln_editor_link PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_editor_link PUBLIC kiln::engine kiln_channel PRIVATE kiln::inspector kiln_found::libuv)
