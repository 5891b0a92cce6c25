target_sources(kiln_shadergen PRIVATE compile.cpp depfile.cpp external.cpp lean.cpp process.cpp
               strip.cpp)
