kiln_add_gtest(reload SOURCES guest_test.cpp host.cpp roads_test.cpp saves_test.cpp soak_test.cpp
               LIBRARIES kiln_test_gpu LABELS asan tsan)
