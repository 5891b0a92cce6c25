kiln_add_gtest(debug SOURCES fates_test.cpp host_fragments_test.cpp scene_fragments_test.cpp scene_values_test.cpp
               LIBRARIES kiln_test_gpu kiln_scene)
