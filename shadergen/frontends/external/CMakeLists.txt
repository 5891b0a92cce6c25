target_sources(kiln_shadergen PRIVATE compiler_output.cpp depfile.cpp external.cpp includes.cpp)
