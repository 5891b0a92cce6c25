add_library(lodepng STATIC ${SOURCE}/lodepng.cpp)
install_package(lodepng lodepng)
install(FILES ${SOURCE}/lodepng.h TYPE INCLUDE)
