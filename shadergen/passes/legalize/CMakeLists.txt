target_sources(kiln_shadergen PRIVATE
  buffer_blocks.cpp built_ins.cpp composites.cpp declarations.cpp descriptor_arrays.cpp device.cpp environment.cpp
  explicit_layout.cpp groups.cpp helper_invocation.cpp hints.cpp interfaces.cpp legalize.cpp legalizer.cpp lower.cpp
  modes.cpp raise.cpp spirv_tools.cpp validation_proxy.cpp)
