kiln_add_gtest(reflect SOURCES reflect_test.cpp LABELS asan)
