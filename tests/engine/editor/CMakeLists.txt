kiln_add_gtest(editor SOURCES editor_test.cpp LIBRARIES kiln::editor LABELS asan)
