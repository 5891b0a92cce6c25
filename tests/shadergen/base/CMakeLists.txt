kiln_add_gtest(base SOURCES files_test.cpp text_test.cpp LABELS asan)
