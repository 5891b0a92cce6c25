kiln_add_gtest(inspector SOURCES inspector_test.cpp panels_test.cpp replay_test.cpp sampling_test.cpp
               tuning_test.cpp LIBRARIES kiln_test_gpu kiln_scene kiln::inspector)
kiln_add_gtest(parameters SOURCES chosen_textures_test.cpp parameters_test.cpp
               LIBRARIES kiln_test_gpu kiln_scene kiln_ui_common kiln::inspector)
kiln_add_gtest(workspace SOURCES workspace_test.cpp LIBRARIES kiln_test_gpu kiln_scene kiln::inspector)
