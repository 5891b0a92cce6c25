kiln_add_gtest(code SOURCES code_window_test.cpp documents_test.cpp input_queue_test.cpp text_editor_test.cpp
               text_keys_test.cpp LIBRARIES kiln::inspector kiln_ui_remote)
