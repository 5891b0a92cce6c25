# The engine is linked first, so that under TSan its instrumented copies of shared templates are the ones that are kept.
kiln_add_gtest(reload SOURCES debugger_test.cpp edits_test.cpp follow_up_test.cpp guest_test.cpp host.cpp
               libraries_test.cpp lifetime_test.cpp memory_test.cpp pack_test.cpp saves_test.cpp sharing_test.cpp
               sources_test.cpp
               LIBRARIES kiln::engine kiln_bake kiln_test_gpu LABELS asan tsan)
# These run git, flood inotify, limit a file's size, and count what is in use through /proc and glibc.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(test-reload PRIVATE disk_test.cpp soak_test.cpp)
endif()
# The distribution's RADV compiles for a GPU that is not there. It is for Linux alone.
if(NOT WIN32)
  find_file(KILN_RADV NAMES radeon_icd.${CMAKE_HOST_SYSTEM_PROCESSOR}.json radeon_icd.json
            PATHS /usr/share/vulkan/icd.d NO_DEFAULT_PATH REQUIRED)
  kiln_add_gtest(statistics SOURCES statistics_test.cpp LIBRARIES kiln_test_gpu kiln::inspector)
  target_compile_definitions(test-statistics PRIVATE KILN_RADV="${KILN_RADV}")
endif()
kiln_add_gtest(varyings SOURCES varyings_test.cpp LIBRARIES kiln::engine)
