kiln_add_gtest(graph SOURCES graph_test.cpp faults_test.cpp LABELS asan)
target_compile_definitions(test-graph PRIVATE KILN_NODES_PAGE="${PROJECT_SOURCE_DIR}/docs/graph-nodes.md")

kiln_add_gtest(graph-device SOURCES nodes_test.cpp noise_test.cpp LIBRARIES kiln_test_gpu)
target_compile_definitions(test-graph-device PRIVATE KILN_REFERENCE_GLSL="${CMAKE_CURRENT_SOURCE_DIR}/reference.glsl")
