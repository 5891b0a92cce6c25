kiln_add_gtest(previews SOURCES editor_link_test.cpp LIBRARIES kiln_editor_link kiln::inspector LABELS asan)
if(WIN32)
  kiln_add_gtest(pipe-owner SOURCES pipe_owner_test.cpp LIBRARIES kiln_channel advapi32 LABELS windows)
endif()
