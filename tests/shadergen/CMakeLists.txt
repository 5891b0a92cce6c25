foreach(part base spirv target legalize layout builder graph glsl reflect instrument)
  add_subdirectory(${part})
endforeach()
