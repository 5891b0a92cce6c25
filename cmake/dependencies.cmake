# Finds the libraries of either stack. What a package leaves to its users is wrapped in a target here.
if(KILN_STACK_PREFIX)
  list(PREPEND CMAKE_PREFIX_PATH ${KILN_STACK_PREFIX})
  set(CMAKE_BUILD_RPATH ${KILN_STACK_PREFIX}/lib)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
if(KILN_PACK_ONLY)
  return()
endif()

find_package(nlohmann_json REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools-link REQUIRED) # Debian's glslang links it without finding it.
find_package(glslang REQUIRED)
find_package(spirv_cross_core REQUIRED)
