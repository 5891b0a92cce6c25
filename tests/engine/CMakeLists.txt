foreach(part gpu runtime scene editor app testing)
  add_subdirectory(${part})
endforeach()
