kiln_add_gtest(channel SOURCES channel_test.cpp LIBRARIES kiln_channel kiln_found::libuv LABELS asan windows)
