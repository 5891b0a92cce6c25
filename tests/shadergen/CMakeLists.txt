foreach(part base spirv legalize layout builder graph glsl reflect instrument pack)
  add_subdirectory(${part})
endforeach()
