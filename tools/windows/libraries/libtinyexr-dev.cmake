# Debian's patches make its own build shared, and have it use zlib, which Debian builds for MinGW.
add_library(tinyexr STATIC ${SOURCE}/tinyexr.cc)
target_link_libraries(tinyexr PRIVATE z)
install_package(tinyexr tinyexr NAMESPACE tinyexr::)
install(FILES ${SOURCE}/tinyexr.h TYPE INCLUDE)
