kiln_add_gtest(testing SOURCES testing_test.cpp LIBRARIES kiln::testing)

kiln_add_tests(${PROJECT_SOURCE_DIR}/assets PREFIX assets/ ENVIRONMENT ${KILN_TEST_ENVIRONMENT})

set(scripts ${PROJECT_SOURCE_DIR}/tests/tools)
kiln_add_test(test-command COMMAND Python3::Interpreter -B ${scripts}/test_command_test.py $<TARGET_FILE:kiln>)
kiln_add_test(verdicts COMMAND Python3::Interpreter -B ${scripts}/verdicts_test.py $<TARGET_FILE:kiln>)
kiln_add_test(toy-exports COMMAND Python3::Interpreter -B ${scripts}/toy_export_test.py $<TARGET_FILE:kiln>)
kiln_add_test(opengl-style COMMAND Python3::Interpreter -B ${scripts}/opengl_test.py $<TARGET_FILE:kiln>)
