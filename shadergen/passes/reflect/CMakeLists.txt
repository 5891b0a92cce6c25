target_sources(kiln_shadergen PRIVATE declarations.cpp reflect.cpp resources.cpp)
