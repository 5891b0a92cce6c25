target_sources(kiln_shadergen PRIVATE compile.cpp depfile.cpp external.cpp lean.cpp make_shader.cpp process.cpp
               strip.cpp)
