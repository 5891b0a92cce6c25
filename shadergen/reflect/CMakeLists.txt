target_sources(kiln_shadergen PRIVATE
  constants.cpp declarations.cpp pipeline_layout.cpp reflect.cpp resources.cpp slots.cpp)
