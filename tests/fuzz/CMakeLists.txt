# One program holds every target. libFuzzer drives it under the preset `fuzz`, and a seeded test otherwise.
if(KILN_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(test-fuzz libfuzzer.cpp)
  target_link_options(test-fuzz PRIVATE -fsanitize=fuzzer)
else()
  kiln_add_gtest(fuzz SOURCES fuzz_test.cpp LABELS asan)
  # Compiled but not linked, so that it is linted and cannot rot.
  add_library(kiln_libfuzzer_objects OBJECT libfuzzer.cpp)
  target_link_libraries(kiln_libfuzzer_objects PRIVATE kiln_test_support)
endif()
target_sources(test-fuzz PRIVATE binaries.cpp documents.cpp editor.cpp lines.cpp sources.cpp targets.cpp)
target_link_libraries(test-fuzz PRIVATE kiln_bake kiln_language kiln_testing kiln_scene kiln::inspector kiln_test_pack kiln_test_spirv
                                        kiln_test_random_shader kiln_test_texture_files)
