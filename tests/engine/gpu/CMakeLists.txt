kiln_add_gtest(gpu SOURCES gpu_test.cpp LIBRARIES kiln_test_gpu LABELS windows)
