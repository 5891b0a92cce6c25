foreach(option DOCS EXAMPLES TESTS)
  set(GLFW_BUILD_${option} OFF)
endforeach()
add_subdirectory(${SOURCE} upstream)
