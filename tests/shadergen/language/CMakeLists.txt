kiln_add_gtest(language SOURCES colours_test.cpp completion_test.cpp hover_test.cpp navigation_test.cpp real_shaders_test.cpp
               rename_test.cpp robustness_test.cpp LIBRARIES kiln_language GTest::gmock LABELS asan)
