add_library(kiln_ui_common STATIC drawing.cpp kept_edits.cpp layout_file.cpp notices.cpp recovery.cpp style.cpp tiles.cpp)
target_include_directories(kiln_ui_common PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_ui_common PUBLIC kiln::engine kiln_found::imgui)

find_file(KILN_FONT DejaVuSansMono.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu TTF dejavu-sans-mono-fonts
          NO_CMAKE_FIND_ROOT_PATH DOC "The window's monospace font. Without it, Dear ImGui's own is used.")
find_file(KILN_UI_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu TTF dejavu-sans-fonts
          NO_CMAKE_FIND_ROOT_PATH DOC "The window's font outside code. Without it, the monospace one is used.")
target_compile_definitions(kiln_ui_common PRIVATE KILN_FONT="${KILN_FONT}" KILN_UI_FONT="${KILN_UI_FONT}")
