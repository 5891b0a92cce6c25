target_sources(kiln_shadergen PRIVATE detect.cpp shadertoy.cpp toy_declarations.cpp toy_export.cpp toy_names.cpp)
