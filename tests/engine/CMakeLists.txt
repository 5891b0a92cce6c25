foreach(part gpu reload scene editor app testing)
  add_subdirectory(${part})
endforeach()
