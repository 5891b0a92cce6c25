# Settings that reach into Kiln's targets once all of them exist.
function(kiln_for_each_target directory action)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    cmake_language(CALL ${action} ${target} ${directory})
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    kiln_for_each_target(${child} ${action})
  endforeach()
endfunction()

# Compiles each folder's sources as one file. A whole build then takes about half the time, and an edit takes
# longer. Sources with flags of their own stay apart.
function(kiln_unite_sources target directory)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  endforeach()
endfunction()

# The targets that are left out keep their usual flags, so ccache has them already.
function(kiln_sanitize target directory)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "UTILITY|INTERFACE_LIBRARY" OR NOT target MATCHES "^(${KILN_SANITIZE_TARGETS})$")
    return()
  endif()
  # glslang has no RTTI for the check of virtual tables.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O0> -g1 -fsanitize=${KILN_SANITIZE}
                         -fno-sanitize-recover=all -fno-sanitize=vptr -fno-omit-frame-pointer)
endfunction()

if(KILN_UNITY)
  # GCC takes an included .cpp file for a header, where types from anonymous namespaces would be a mistake.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  cmake_language(DEFER CALL kiln_for_each_target ${PROJECT_SOURCE_DIR} kiln_unite_sources)
endif()
if(KILN_SANITIZE AND NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "KILN_SANITIZE needs GCC or Clang.")
elseif(KILN_SANITIZE)
  add_link_options(-fsanitize=${KILN_SANITIZE})
  cmake_language(DEFER CALL kiln_for_each_target ${PROJECT_SOURCE_DIR} kiln_sanitize)
endif()
