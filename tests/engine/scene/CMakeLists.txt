kiln_add_gtest(scene-files SOURCES files_test.cpp model_files_test.cpp LIBRARIES kiln_scene kiln_found::stb GTest::gmock LABELS asan)
kiln_add_gtest(scene-modern SOURCES modern_test.cpp LIBRARIES kiln_test_gpu kiln_scene)
kiln_add_gtest(scene SOURCES drawing_test.cpp editing_test.cpp models_test.cpp LIBRARIES kiln_test_gpu kiln_scene)
