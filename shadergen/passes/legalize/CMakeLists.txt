target_sources(kiln_shadergen PRIVATE
  buffer_blocks.cpp built_ins.cpp composites.cpp declarations.cpp descriptor_arrays.cpp device.cpp
  environment.cpp explicit_layout.cpp groups.cpp helpers.cpp hints.cpp interfaces.cpp job.cpp
  legalize.cpp lower.cpp modes.cpp raise.cpp spirv_tools.cpp stand_in.cpp)
