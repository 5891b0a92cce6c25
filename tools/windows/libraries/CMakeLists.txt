# Builds one library for Windows, by the recipe PACKAGE.cmake. ../build_libraries.py runs this once for each recipe.
# SOURCE is the folder of the library's Debian source package, patched. Packages and targets are named as in vcpkg.
cmake_minimum_required(VERSION 3.22)
project(library C CXX)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # A recipe's variables then set the library's options.

# Installs a target as a CMake package.
function(install_package name target)
  add_custom_target(build-${target} ALL)
  add_dependencies(build-${target} ${target})
  install(TARGETS ${target} EXPORT ${name}-package INCLUDES DESTINATION include)
  install(EXPORT ${name}-package FILE ${name}Config.cmake DESTINATION lib/cmake/${name} ${ARGN})
endfunction()

include(${PACKAGE}.cmake)
