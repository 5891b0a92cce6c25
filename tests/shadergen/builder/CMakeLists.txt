kiln_add_gtest(builder SOURCES features_test.cpp LABELS asan)
