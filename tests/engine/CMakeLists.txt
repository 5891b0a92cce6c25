foreach(part gpu reload scene app testing)
  add_subdirectory(${part})
endforeach()
