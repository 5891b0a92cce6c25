foreach(part base spirv target legalize layout builder glsl reflect instrument)
  add_subdirectory(${part})
endforeach()
