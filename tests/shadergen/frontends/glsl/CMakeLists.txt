kiln_add_gtest(glsl SOURCES glsl_test.cpp hints_test.cpp preamble_test.cpp LIBRARIES GTest::gmock LABELS asan)
kiln_add_gtest(shadertoy SOURCES shadertoy_test.cpp LIBRARIES kiln_test_gpu)
