kiln_add_gtest(optimize SOURCES optimize_test.cpp LIBRARIES kiln_test_spirv)
