# Only the validator, the assembler and the disassembler, which are a fifth of the whole.
set(SPIRV-Headers_SOURCE_DIR ${CMAKE_INSTALL_PREFIX})
set(SKIP_SPIRV_TOOLS_INSTALL ON)
set(SPIRV_SKIP_EXECUTABLES ON)
set(SPIRV_SKIP_TESTS ON)
set(SPIRV_WERROR OFF)
add_subdirectory(${SOURCE} upstream EXCLUDE_FROM_ALL)
install_package(SPIRV-Tools SPIRV-Tools-static)
install(FILES ${SOURCE}/include/spirv-tools/libspirv.h ${SOURCE}/include/spirv-tools/libspirv.hpp
        DESTINATION include/spirv-tools)
