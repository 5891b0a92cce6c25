target_sources(kiln_shadergen PRIVATE command_line.cpp entry_points.cpp front_end.cpp input_files.cpp names.cpp
               workspace.cpp)
