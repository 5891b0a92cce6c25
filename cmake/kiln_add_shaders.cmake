# Bakes shaders as part of a build. docs/build-systems.md is the manual.
#
#   kiln_add_shaders(<target> TARGET_ENV vulkan1.2 SOURCES <shaders, folders or kiln.toml>...
#                    [PACK <file>] [LOOSE <folder>] [HEADER <file> [NAMESPACE <name>] [EMBED]]
#                    [OPTIMIZE [KEEP_NAMES]] [PREAMBLE <file>] [LANGUAGE glsl|hlsl|slang]
#                    [ROOT <folder>] [DEFINES <name=value>...] [INCLUDE_DIRS <folder>...] [OPTIONS <flag>...])
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/kiln_find_command.cmake)

function(kiln_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMBED;OPTIMIZE;KEEP_NAMES"
                        "TARGET_ENV;PACK;LOOSE;HEADER;NAMESPACE;ROOT;PREAMBLE;LANGUAGE"
                        "SOURCES;DEFINES;INCLUDE_DIRS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kiln_add_shaders(${target}) does not know these arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  # Compilers differ in their default, and a wrong one shows only on somebody else's device.
  if(NOT arg_TARGET_ENV MATCHES "^vulkan1\\.[0-9]$")
    message(FATAL_ERROR "kiln_add_shaders(${target}) needs TARGET_ENV: the oldest Vulkan version that the program "
                        "runs on, as in TARGET_ENV vulkan1.2")
  endif()
  if(NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "kiln_add_shaders(${target}) needs SOURCES")
  endif()

  kiln_find_command(kiln)

  # The pack is written even if nobody reads it: it is the one file whose time says that the bake is done.
  if(NOT DEFINED arg_PACK)
    set(arg_PACK ${target}.kpack)
  endif()
  foreach(output PACK LOOSE HEADER)
    if(DEFINED arg_${output})
      cmake_path(ABSOLUTE_PATH arg_${output} BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE)
    endif()
  endforeach()
  if(NOT DEFINED arg_ROOT)
    set(arg_ROOT ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  cmake_path(ABSOLUTE_PATH arg_ROOT NORMALIZE)
  cmake_path(GET arg_PACK PARENT_PATH pack_folder)
  set(folders ${pack_folder})

  # A depfile cannot spell every path, so the build folder's own stays out of it.
  set(pack ${arg_PACK})
  cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR ${pack} is_inside)
  if(is_inside)
    cmake_path(RELATIVE_PATH pack BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    string(PREPEND pack ./)
  endif()

  set(flags --target-env=${arg_TARGET_ENV} --root ${arg_ROOT} -o ${pack} --depfile ${pack}.d
            --cache ${CMAKE_BINARY_DIR}/kiln-cache --quiet)
  set(byproducts "")
  if(arg_OPTIMIZE)
    list(APPEND flags -O)
  endif()
  if(arg_KEEP_NAMES)
    list(APPEND flags --keep-names)
  endif()
  if(DEFINED arg_PREAMBLE)
    cmake_path(ABSOLUTE_PATH arg_PREAMBLE NORMALIZE)
    list(APPEND flags --preamble ${arg_PREAMBLE})
  endif()
  if(DEFINED arg_LANGUAGE)
    list(APPEND flags -x ${arg_LANGUAGE})
  endif()
  if(CMAKE_GENERATOR MATCHES "Visual Studio")
    list(APPEND flags --error-format=msvc)
  endif()
  foreach(define IN LISTS arg_DEFINES)
    # CMake would leave braces unquoted for the shell to expand. It quotes a word with a blank, which Kiln skips.
    string(REPLACE "={" "={ " define "${define}")
    list(APPEND flags -D${define})
  endforeach()
  foreach(folder IN LISTS arg_INCLUDE_DIRS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND flags -I${folder})
  endforeach()
  if(DEFINED arg_LOOSE)
    list(APPEND flags --loose ${arg_LOOSE})
  endif()
  if(DEFINED arg_HEADER)
    cmake_path(GET arg_HEADER PARENT_PATH header_folder)
    list(APPEND folders ${header_folder})
    list(APPEND flags --header ${arg_HEADER})
    list(APPEND byproducts ${arg_HEADER})
  endif()
  if(DEFINED arg_NAMESPACE)
    list(APPEND flags --namespace ${arg_NAMESPACE})
  endif()
  if(arg_EMBED)
    list(APPEND flags --embed)
  endif()

  set(sources "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND sources ${source})
    # Only a plain shader's loose file can be named before the bake.
    if(DEFINED arg_LOOSE AND NOT IS_DIRECTORY ${source} AND NOT source MATCHES "\\.(toml|json)$"
       AND NOT arg_DEFINES MATCHES "[{?]" AND NOT arg_OPTIONS MATCHES "--emit")
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${arg_ROOT})
      list(APPEND byproducts ${arg_LOOSE}/${source}.spv)
    endif()
  endforeach()

  # Make has no rule for a byproduct. So each gets an empty one, by which its absence leaves the pack out of date.
  set(needed "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    foreach(file IN LISTS byproducts)
      add_custom_command(OUTPUT ${file} COMMAND ${CMAKE_COMMAND} -E true COMMENT "")
    endforeach()
    set(needed ${byproducts})
    set(byproducts "")
  endif()

  # One bake for all the shaders starts glslang once, and its cache spares those that an edit does not reach.
  add_custom_command(
    OUTPUT ${arg_PACK}
    BYPRODUCTS ${byproducts}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folders}
    COMMAND ${kiln} bake ${sources} ${flags} ${arg_OPTIONS}
    DEPENDS ${kiln} ${sources} ${arg_PREAMBLE} ${needed}
    DEPFILE ${arg_PACK}.d
    COMMENT "Baking the shaders of ${target}"
    VERBATIM)

  if(NOT TARGET ${target})
    add_custom_target(${target} ALL DEPENDS ${arg_PACK})
    return()
  endif()
  cmake_path(GET arg_PACK STEM stem)
  string(MAKE_C_IDENTIFIER "${stem}" stem)
  add_custom_target(${target}-shaders-${stem} DEPENDS ${arg_PACK})
  add_dependencies(${target} ${target}-shaders-${stem})
  if(DEFINED arg_HEADER)
    target_include_directories(${target} PRIVATE ${header_folder})
  endif()
endfunction()
