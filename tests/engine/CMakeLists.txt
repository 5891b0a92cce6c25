foreach(part gpu reload scene app)
  add_subdirectory(${part})
endforeach()
