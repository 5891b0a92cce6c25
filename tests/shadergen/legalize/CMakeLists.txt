add_library(kiln_test_spirv STATIC examples.cpp fuzzing.cpp snippet.cpp)
target_link_libraries(kiln_test_spirv PUBLIC kiln_test_support)

kiln_add_gtest(legalize SOURCES legalize_test.cpp LIBRARIES kiln_test_spirv LABELS asan)
kiln_add_gtest(equivalence SOURCES equivalence_test.cpp LIBRARIES kiln_test_spirv kiln_test_gpu)

if(KILN_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(kiln-fuzz fuzzer.cpp)
  target_link_libraries(kiln-fuzz PRIVATE kiln_test_spirv)
  target_link_options(kiln-fuzz PRIVATE -fsanitize=fuzzer)
else()
  # Compiled but not linked, so that it is linted and cannot rot.
  add_library(kiln_fuzz_objects OBJECT fuzzer.cpp)
  target_link_libraries(kiln_fuzz_objects PRIVATE kiln_test_spirv)
endif()
