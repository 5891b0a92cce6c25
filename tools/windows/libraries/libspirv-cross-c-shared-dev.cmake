foreach(option CLI ENABLE_C_API ENABLE_CPP ENABLE_REFLECT ENABLE_TESTS ENABLE_UTIL)
  set(SPIRV_CROSS_${option} OFF)
endforeach()
add_subdirectory(${SOURCE} upstream)
