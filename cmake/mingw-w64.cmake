# A toolchain file for cross-building to Windows, with the libraries that `tools/install.sh --windows` builds.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
# Of Debian's two variants, only the one with POSIX threads has std::thread.
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# GNU's archiver and linker take minutes over objects with as many sections as C++ has on Windows, and LLVM's a second.
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)

# Programs and layers are linked statically, so that they need no DLL that Windows lacks.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static -fno-use-linker-plugin \"-B${CMAKE_CURRENT_LIST_DIR}/lld\"")
endforeach()

set(KILN_WINDOWS_PREFIX $ENV{HOME}/.cache/kiln/windows)
list(APPEND CMAKE_FIND_ROOT_PATH ${KILN_WINDOWS_PREFIX})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
