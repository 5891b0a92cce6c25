# Decides which components this build has. One that was asked for must be found. A host that names none gets each
# one whose libraries it has.
include(${CMAKE_CURRENT_LIST_DIR}/kiln_components.cmake)
set(kiln_is_being_built TRUE)
set(kiln_command_uses testing) # Once installed it needs nothing.
if(KILN_STACK_PREFIX)
  set(CMAKE_BUILD_RPATH ${KILN_STACK_PREFIX}/lib)
  set(CMAKE_INSTALL_RPATH ${KILN_STACK_PREFIX}/lib)
endif()

set(required ${KILN_COMPONENTS})
if(KILN_BUILD_TESTS OR (PROJECT_IS_TOP_LEVEL AND NOT KILN_COMPONENTS))
  set(required command)
endif()
if(required)
  kiln_find_components(${required})
else()
  kiln_find_components(command)
  set(required core)
endif()

foreach(component IN LISTS kiln_components)
  if(component IN_LIST required AND NOT kiln_${component}_FOUND)
    message(FATAL_ERROR "Kiln's component ${component} needs what was not found: ${kiln_${component}_MISSING}. "
                        "On Debian and Ubuntu, ${PROJECT_SOURCE_DIR}/tools/install.sh installs it, and with --windows "
                        "builds it for MinGW. On Windows, vcpkg does: see docs/installing.md.")
  elseif(kiln_${component}_MISSING)
    message(STATUS "Kiln leaves out ${component}, for want of ${kiln_${component}_MISSING}")
  endif()
endforeach()
