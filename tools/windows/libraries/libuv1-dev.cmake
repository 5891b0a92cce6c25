set(BUILD_TESTING OFF)
add_subdirectory(${SOURCE} upstream EXCLUDE_FROM_ALL)
install_package(libuv uv_a NAMESPACE libuv::)
install(DIRECTORY ${SOURCE}/include/ TYPE INCLUDE)
