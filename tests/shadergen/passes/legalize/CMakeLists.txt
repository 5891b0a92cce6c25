add_library(kiln_test_spirv STATIC examples.cpp fuzzing.cpp newer_examples.cpp snippet.cpp)
target_link_libraries(kiln_test_spirv PUBLIC kiln_test_support)

kiln_add_gtest(legalize SOURCES features_test.cpp findings_test.cpp legalize_test.cpp verdict_test.cpp
               LIBRARIES kiln_test_spirv LABELS asan)
kiln_add_gtest(equivalence SOURCES equivalence_test.cpp LIBRARIES kiln_test_spirv kiln_test_gpu)
kiln_add_gtest(glsl-repairs SOURCES glsl_refusals_test.cpp glsl_repairs_test.cpp
               LIBRARIES kiln_test_spirv kiln_test_gpu)
