kiln_add_gtest(base SOURCES excerpt_test.cpp files_test.cpp text_test.cpp LABELS asan)
