kiln_add_gtest(literals SOURCES map_literals_test.cpp LIBRARIES kiln_test_gpu LABELS asan)
