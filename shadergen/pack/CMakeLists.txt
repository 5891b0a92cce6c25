add_library(kiln_pack STATIC entry_points.cpp format.cpp pack.cpp reader.cpp records.cpp variants.cpp)
add_library(kiln::pack ALIAS kiln_pack)
target_include_directories(kiln_pack PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_pack PUBLIC kiln_core PRIVATE kiln_found::xxhash kiln_found::zstd)
