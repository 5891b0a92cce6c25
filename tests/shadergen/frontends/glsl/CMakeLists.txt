kiln_add_gtest(glsl SOURCES built_ins_test.cpp errors_test.cpp glsl_test.cpp hints_test.cpp preamble_test.cpp
                            preprocessor_test.cpp unreachable_test.cpp
               LIBRARIES GTest::gmock glslang::glslang glslang::glslang-default-resource-limits LABELS asan)
kiln_add_gtest(shadertoy SOURCES shadertoy_test.cpp LIBRARIES kiln_test_gpu)
kiln_add_gtest(opengl SOURCES opengl_test.cpp LIBRARIES kiln_test_gpu)
