target_sources(kiln_shadergen PRIVATE optimize.cpp strip.cpp)
