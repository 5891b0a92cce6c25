target_sources(kiln_shadergen PRIVATE shadertoy.cpp toy_declarations.cpp toy_export.cpp toy_names.cpp)
