foreach(part gpu runtime hosts scene editor app testing)
  add_subdirectory(${part})
endforeach()
