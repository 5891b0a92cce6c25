target_sources(kiln_shadergen PRIVATE
  codegen.cpp composites.cpp constants.cpp control_flow.cpp declarations.cpp emitter.cpp functions.cpp images.cpp
  interface.cpp layout.cpp layout_check.cpp memory.cpp operation_table.cpp operations.cpp resources.cpp
  synchronization.cpp type_table.cpp)
