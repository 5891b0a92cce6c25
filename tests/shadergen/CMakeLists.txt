foreach(part base spirv legalize layout builder graph glsl reflect instrument)
  add_subdirectory(${part})
endforeach()
