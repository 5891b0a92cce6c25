add_library(kiln_test_pack STATIC fuzzing.cpp)
target_include_directories(kiln_test_pack PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_test_pack PUBLIC kiln::pack PRIVATE PkgConfig::kiln_zstd)

kiln_add_gtest(pack SOURCES pack_test.cpp LIBRARIES kiln_test_pack kiln_bake LABELS asan tsan)

if(KILN_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(kiln-fuzz-pack fuzzer.cpp)
  target_link_libraries(kiln-fuzz-pack PRIVATE kiln_test_pack)
  target_link_options(kiln-fuzz-pack PRIVATE -fsanitize=fuzzer)
else()
  # Compiled but not linked, so that it is linted and cannot rot.
  add_library(kiln_fuzz_pack_objects OBJECT fuzzer.cpp)
  target_link_libraries(kiln_fuzz_pack_objects PRIVATE kiln_test_pack)
endif()
