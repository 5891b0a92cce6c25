kiln_add_gtest(reload SOURCES debugger_test.cpp edits_test.cpp follow_up_test.cpp guest_test.cpp host.cpp
               libraries_test.cpp lifetime_test.cpp memory_test.cpp pack_test.cpp saves_test.cpp sharing_test.cpp
               sources_test.cpp
               LIBRARIES kiln_test_gpu kiln_bake LABELS asan tsan)
# These run git, flood inotify, limit a file's size, and count what is in use through /proc and glibc.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(test-reload PRIVATE disk_test.cpp soak_test.cpp)
endif()
kiln_add_gtest(varyings SOURCES varyings_test.cpp LIBRARIES kiln::engine)
