# `cpack` in the build folder makes an archive and a Debian package of all that is installed, or for Windows a zip.
if(WIN32)
  set(CPACK_GENERATOR ZIP)
  # The libraries are linked in, so their licences go along. vcpkg and tools/windows keep them alike.
  if(VCPKG_INSTALLED_DIR)
    set(KILN_WINDOWS_PREFIX ${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET})
  endif()
  file(GLOB licences ${KILN_WINDOWS_PREFIX}/share/*/copyright)
  foreach(licence IN LISTS licences)
    cmake_path(GET licence PARENT_PATH folder)
    cmake_path(GET folder FILENAME library)
    install(FILES ${licence} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/kiln/licenses RENAME ${library}.txt)
  endforeach()
else()
  set(CPACK_GENERATOR TGZ DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The Kiln project")
set(CPACK_PACKAGE_VENDOR Kiln)
set(CPACK_PACKAGE_DESCRIPTION "Reloads, inspects, bakes and tests shaders. This package has the kiln command, and the
static libraries, headers and CMake package that embed Kiln in an engine.")
set(CPACK_PACKAGE_FILE_NAME kiln-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
# Naming the one component keeps CPack off install_manifest.txt, which is root's after an install with sudo.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} kiln Unspecified /)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The loader is opened at run time, where dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
# A driver and a font for the command, then what the CMake package looks for.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "mesa-vulkan-drivers | vulkan-icd" fonts-dejavu-core
  pkg-config libexpected-dev libxxhash-dev libzstd-dev nlohmann-json3-dev
  glslang-dev glslang-tools spirv-tools libspirv-cross-c-shared-dev libvulkan-dev libuv1-dev
  libimgui-dev libstb-dev libvulkan-volk-dev libtinygltf-dev libtomlplusplus-dev libglfw3-dev libglm-dev
  libexif-dev liblodepng-dev libopenexr-dev libtinyobjloader-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg) # For clips.
include(CPack)
