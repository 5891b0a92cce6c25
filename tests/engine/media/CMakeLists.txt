# The fuzz targets take their seeds from it too.
add_library(kiln_test_texture_files STATIC texture_files.cpp)
target_link_libraries(kiln_test_texture_files PUBLIC kiln_test_support kiln_media
                      PRIVATE kiln_found::lodepng kiln_found::openexr kiln_found::zstd)
kiln_add_gtest(texture-files SOURCES texture_files_test.cpp LIBRARIES kiln_test_texture_files LABELS asan windows)
kiln_add_gtest(textures SOURCES textures_test.cpp LIBRARIES kiln_test_texture_files kiln_test_gpu kiln_scene)
