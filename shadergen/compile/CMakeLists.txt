target_sources(kiln_shadergen PRIVATE compile.cpp refusals.cpp)
