add_library(xxhash STATIC ${SOURCE}/xxhash.c)
install_package(xxHash xxhash NAMESPACE xxHash::)
install(FILES ${SOURCE}/xxhash.h TYPE INCLUDE)
