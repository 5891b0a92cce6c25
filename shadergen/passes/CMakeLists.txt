target_sources(kiln_shadergen PRIVATE check.cpp finish.cpp)
foreach(part legalize optimize reflect)
  add_subdirectory(${part})
endforeach()
