# What `cmake --install` lays out. Each component has a file of targets, so that a host needs the libraries of only
# those that it takes.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kiln)

# A component's own target is kiln::COMPONENT. These come with it, as kiln::detail_NAME.
set(core_parts core)
set(inspector_sources_parts export inspector_support)
set(app_parts bake project media scene volk channel editor_link ui_common ui_remote)

set(installed_components "")
foreach(component IN LISTS kiln_components)
  if(NOT kiln_${component}_FOUND)
    continue()
  endif()
  list(APPEND installed_components ${component})
  if(component STREQUAL "command")
    set(targets kiln)
  else()
    set(targets kiln_${component})
    set_target_properties(${targets} PROPERTIES EXPORT_NAME ${component})
  endif()
  foreach(part IN LISTS ${component}_parts)
    list(APPEND targets kiln_${part})
    set_target_properties(kiln_${part} PROPERTIES EXPORT_NAME detail_${part})
  endforeach()
  list(REMOVE_DUPLICATES targets)
  install(TARGETS ${targets} EXPORT kiln-${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT kiln-${component} NAMESPACE kiln:: DESTINATION ${package_folder})
endforeach()

# `kiln attach` finds the layer by this path from its own folder, and the manifest names the library beside it.
if(TARGET kiln_layer)
  cmake_path(SET layer_folder NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/kiln)
  install(TARGETS ${KILN_LAYER_TARGETS} DESTINATION ${layer_folder})
  install(FILES ${PROJECT_BINARY_DIR}/lib/kiln/VkLayer_kiln.json DESTINATION ${layer_folder})
endif()

install(DIRECTORY shadergen/include/ engine/include/ TYPE INCLUDE)
install(DIRECTORY assets samples DESTINATION ${CMAKE_INSTALL_DATADIR}/kiln PATTERN templates EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/kiln)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/kiln)
foreach(widgets inspector editor)
  if(kiln_${widgets}_sources_FOUND)
    install(DIRECTORY engine/ui/${widgets} DESTINATION ${CMAKE_INSTALL_DATADIR}/kiln
            FILES_MATCHING PATTERN "*pp" PATTERN support.cpp EXCLUDE)
  endif()
endforeach()

configure_file(cmake/kiln-config.cmake.in package/kiln-config.cmake @ONLY)
# A program written against a release keeps working with every later one.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/kiln-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(DIRECTORY cmake/ DESTINATION ${package_folder} FILES_MATCHING PATTERN "kiln_*.cmake")
