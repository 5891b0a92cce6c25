kiln_add_gtest(instrument SOURCES loop_budget_test.cpp nan_watch_test.cpp numbers_test.cpp probe_test.cpp LIBRARIES kiln_test_gpu LABELS asan)
