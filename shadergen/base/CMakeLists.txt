target_sources(kiln_shadergen PRIVATE files.cpp names.cpp result.cpp spelling.cpp)
