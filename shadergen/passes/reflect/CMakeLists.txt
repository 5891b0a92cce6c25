target_sources(kiln_shadergen PRIVATE
  declarations.cpp make_shader.cpp reflect.cpp resources.cpp)
