kiln_add_gtest(sources SOURCES decompile_test.cpp fingerprint_test.cpp following_test.cpp search_test.cpp tree_test.cpp
               LIBRARIES kiln_layer_sources kiln_bake LABELS asan)
