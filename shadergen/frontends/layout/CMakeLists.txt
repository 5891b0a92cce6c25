target_sources(kiln_shadergen PRIVATE layout.cpp legality.cpp type_table.cpp)
