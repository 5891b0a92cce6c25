install(DIRECTORY /usr/include/vulkan /usr/include/vk_video TYPE INCLUDE)

# The samples link the loader, which comes with the driver. An import library needs only the functions' names.
file(READ /usr/include/vulkan/vulkan_core.h header)
string(REGEX MATCHALL "VKAPI_CALL vk[A-Za-z0-9]+" functions "${header}")
list(TRANSFORM functions REPLACE "VKAPI_CALL " "")
list(JOIN functions "\n" functions)
file(WRITE ${PROJECT_BINARY_DIR}/vulkan-1.def "LIBRARY vulkan-1.dll\nEXPORTS\n${functions}\nvkCreateWin32SurfaceKHR\n")
add_custom_target(import-library ALL ${CMAKE_DLLTOOL} --input-def vulkan-1.def --output-lib libvulkan-1.a)
install(FILES ${PROJECT_BINARY_DIR}/libvulkan-1.a TYPE LIB)
