# Compiler and linker settings for Kiln's own targets. None of them reaches a host's.
include(CheckLinkerFlag)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# So that a host can link Kiln into a shared library. The flag keeps the inlining that this would cost.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

# Designated initializers leave fields to their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# Clang 19 warns of a call inside libstdc++ 12's own std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(KILN_WERROR)
  add_compile_options(-Werror)
endif()

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
  endif()
  # -O3 builds slower, and Kiln's code runs no faster for it.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

  find_program(KILN_CCACHE ccache)
  if(KILN_CCACHE)
    # With a base directory, checkouts in different folders share their objects.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${KILN_CCACHE})
  endif()
  check_linker_flag(CXX -fuse-ld=mold KILN_HAS_MOLD)
  if(KILN_HAS_MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
endif()
