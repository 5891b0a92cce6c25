target_sources(kiln_shadergen PRIVATE compile.cpp depfile.cpp external.cpp make_shader.cpp process.cpp strip.cpp)
