kiln_add_gtest(previews SOURCES editor_link_test.cpp LIBRARIES kiln_editor_link kiln::inspector LABELS asan)
