kiln_add_gtest(layout SOURCES layout_test.cpp LIBRARIES kiln_test_gpu)
