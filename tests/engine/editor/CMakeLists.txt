kiln_add_gtest(editor SOURCES choices_test.cpp editor_test.cpp frames_test.cpp search_test.cpp
               LIBRARIES kiln::editor LABELS asan)
