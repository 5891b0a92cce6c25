target_sources(kiln_shadergen PRIVATE
  constants.cpp declarations.cpp make_shader.cpp reflect.cpp resources.cpp)
