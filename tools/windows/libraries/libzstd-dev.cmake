file(GLOB sources ${SOURCE}/lib/common/*.c ${SOURCE}/lib/compress/*.c ${SOURCE}/lib/decompress/*.c
     ${SOURCE}/lib/dictBuilder/*.c)
add_library(libzstd STATIC ${sources})
set_target_properties(libzstd PROPERTIES PREFIX "")
install_package(zstd libzstd NAMESPACE zstd::)
install(FILES ${SOURCE}/lib/zdict.h ${SOURCE}/lib/zstd.h ${SOURCE}/lib/zstd_errors.h TYPE INCLUDE)
