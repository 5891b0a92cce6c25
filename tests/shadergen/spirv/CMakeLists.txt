kiln_add_gtest(spirv SOURCES spirv_test.cpp LIBRARIES kiln_test_spirv LABELS asan)
