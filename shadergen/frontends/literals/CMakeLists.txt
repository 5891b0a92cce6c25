target_sources(kiln_shadergen PRIVATE expressions.cpp find_constants.cpp folder.cpp map_literals.cpp)
