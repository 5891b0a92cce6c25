kiln_add_gtest(watcher SOURCES watcher_test.cpp LIBRARIES kiln::engine LABELS windows)
