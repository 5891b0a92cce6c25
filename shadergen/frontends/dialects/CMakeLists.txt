target_sources(kiln_shadergen PRIVATE
  detect.cpp edited_source.cpp globals.cpp initial_values.cpp names.cpp numbering.cpp opengl.cpp opengl_signs.cpp
  opengl_words.cpp overloads.cpp plain_uniforms.cpp shadertoy.cpp struct_samplers.cpp subroutines.cpp toy_export.cpp
  toy_names.cpp zeroing.cpp)
