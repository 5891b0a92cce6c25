target_sources(kiln_shadergen PRIVATE compile.cpp compiler_output.cpp depfile.cpp external.cpp lean.cpp strip.cpp)
