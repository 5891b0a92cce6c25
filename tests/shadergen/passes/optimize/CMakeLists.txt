add_library(kiln_test_random_shader STATIC random_shader.cpp)
target_link_libraries(kiln_test_random_shader PUBLIC kiln_test_support)

kiln_add_gtest(optimize SOURCES growth_test.cpp optimize_test.cpp passes_test.cpp random_test.cpp
               LIBRARIES kiln_test_spirv kiln_test_gpu kiln_test_random_shader LABELS asan)
