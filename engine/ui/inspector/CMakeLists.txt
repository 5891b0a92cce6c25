# What the panels need that has no ImGui in it and is not for hosts to compile.
add_library(kiln_inspector_support STATIC lexemes.cpp picture_folders.cpp support.cpp toml_lexemes.cpp
            text/code_edits.cpp text/key_bindings.cpp text/text_buffer.cpp text/text_editor.cpp text/text_search.cpp)
target_include_directories(kiln_inspector_support PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_inspector_support PUBLIC kiln::engine PRIVATE kiln_export)

kiln_add_host_sources(inspector buffers_panel.cpp code_window.cpp descriptions.cpp documents.cpp images_panel.cpp
                      inspector.cpp layout_panel.cpp list_panel.cpp module_panel.cpp parameters_panel.cpp
                      cost_panel.cpp icons.cpp plain_windows.cpp problems_panel.cpp transport_panel.cpp
                      probe_panel.cpp source_view.cpp syntax.cpp time_panel.cpp variants_panel.cpp widgets.cpp
                      file_picker.cpp texture_field.cpp value_widgets.cpp
                      code_marks.cpp find_bar.cpp highlighter.cpp keyboard.cpp line_layout.cpp line_values.cpp
                      listing_view.cpp probe_trace_view.cpp probe_values.cpp text_field.cpp)
target_link_libraries(kiln_inspector_sources INTERFACE kiln_inspector_support)
kiln_add_widget_library(inspector 8)
