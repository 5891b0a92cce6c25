# Compiler and linker settings for Kiln's own targets. None of them reaches a host's.
include(CheckLinkerFlag)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# So that a host can link Kiln into a shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The three variables are for targets and files that differ from the rest.
if(MSVC)
  set(kiln_no_warnings /w)
  set(kiln_unoptimized /Od)
  set(kiln_warnings_as_errors /WX)
  set(options /W4 /bigobj /permissive- /utf-8 /Zc:__cplusplus)
  # As with the other compilers' flags, implicit narrowing is allowed.
  list(APPEND options /wd4244 /wd4267 /wd4305)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${options}>" $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set(kiln_no_warnings -w)
  set(kiln_unoptimized -O0)
  set(kiln_warnings_as_errors -Werror)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    add_compile_options(-fno-semantic-interposition) # Keeps the inlining that position independence would cost.
  endif()
  # Designated initializers leave fields to their defaults on purpose.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  # Clang 19 warns of a call inside libstdc++ 12's own std::stable_sort.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endif()
if(KILN_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:${kiln_warnings_as_errors}>)
endif()

if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
  # The limits on nesting are set for Linux's 8 MiB of stack. Threads take their size from the program too.
  if(MINGW)
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wa,-mbig-obj>)
    add_link_options(LINKER:--stack,8388608)
  else()
    add_link_options(LINKER:/STACK:8388608)
  endif()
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
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    check_linker_flag(CXX -fuse-ld=mold KILN_HAS_MOLD)
  endif()
  if(KILN_HAS_MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
endif()
