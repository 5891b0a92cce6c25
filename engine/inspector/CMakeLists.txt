add_library(kiln_inspector STATIC inspector.cpp module_panel.cpp parameters_panel.cpp reload_panel.cpp)
add_library(kiln::inspector ALIAS kiln_inspector)
target_link_libraries(kiln_inspector PUBLIC kiln::engine kiln_imgui)
