target_sources(kiln_shadergen PRIVATE compile.cpp make_shader.cpp)
