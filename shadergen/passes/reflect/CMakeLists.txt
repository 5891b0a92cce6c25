target_sources(kiln_shadergen PRIVATE declarations.cpp references.cpp reflect.cpp resources.cpp)
