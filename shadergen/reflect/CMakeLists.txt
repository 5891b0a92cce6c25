target_sources(kiln_shadergen PRIVATE
  constants.cpp declarations.cpp reflect.cpp resources.cpp)
