target_sources(kiln_shadergen PRIVATE compile.cpp depfile.cpp external.cpp lean.cpp strip.cpp)
