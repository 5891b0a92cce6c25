kiln_add_gtest(builder SOURCES features_test.cpp misuse_test.cpp random_calls.cpp LABELS asan)
kiln_add_gtest(layout SOURCES layout_test.cpp LIBRARIES kiln_test_gpu)

kiln_add_gtest(builder-device SOURCES device_test.cpp random_program.cpp LIBRARIES kiln_test_gpu)
target_compile_definitions(test-builder-device PRIVATE KILN_SAMPLE_PREFIX_SUM="${drive}$<TARGET_FILE:sample-prefix-sum>"
                                                       KILN_SAMPLE_RAY_MARCH="${drive}$<TARGET_FILE:sample-ray-march>")
add_dependencies(test-builder-device sample-prefix-sum sample-ray-march)
