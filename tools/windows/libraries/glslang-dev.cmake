foreach(option BUILD_EXTERNAL ENABLE_CTEST ENABLE_GLSLANG_BINARIES ENABLE_HLSL ENABLE_OPT ENABLE_PCH ENABLE_SPVREMAPPER)
  set(${option} OFF CACHE BOOL "")
endforeach()
set(GLSLANG_ENABLE_INSTALL ON)
add_subdirectory(${SOURCE} upstream)

# glslang 12 makes this library only together with its programs.
if(NOT TARGET glslang-default-resource-limits)
  add_library(glslang-default-resource-limits STATIC ${SOURCE}/StandAlone/ResourceLimits.cpp)
  target_include_directories(glslang-default-resource-limits PRIVATE ${SOURCE})
  install(TARGETS glslang-default-resource-limits EXPORT glslang-targets)
endif()
