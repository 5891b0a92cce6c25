add_library(kiln_test_pack STATIC fuzzing.cpp)
target_include_directories(kiln_test_pack PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_test_pack PUBLIC kiln::pack PRIVATE kiln_found::zstd)

kiln_add_gtest(pack SOURCES pack_test.cpp LIBRARIES kiln_test_pack kiln_bake LABELS asan tsan)
