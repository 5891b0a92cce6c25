# One program holds every target. libFuzzer drives it under the preset `fuzz`, and a seeded test otherwise.
if(KILN_SANITIZE MATCHES "fuzzer-no-link")
  # These two sources are taken alone, since their libraries would bring the whole engine to build.
  add_executable(test-fuzz libfuzzer.cpp ${PROJECT_SOURCE_DIR}/engine/scene/media/gltf.cpp
                 ${PROJECT_SOURCE_DIR}/engine/testing/definition.cpp)
  target_include_directories(test-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/engine/include)
  target_link_libraries(test-fuzz PRIVATE kiln::shadergen glm::glm kiln_found::tinygltf PkgConfig::kiln_tomlplusplus)
  target_link_options(test-fuzz PRIVATE -fsanitize=fuzzer)
else()
  kiln_add_gtest(fuzz SOURCES fuzz_test.cpp LIBRARIES kiln_testing kiln_scene LABELS asan)
  # Compiled but not linked, so that it is linted and cannot rot.
  add_library(kiln_libfuzzer_objects OBJECT libfuzzer.cpp)
  target_link_libraries(kiln_libfuzzer_objects PRIVATE kiln_test_support)
endif()
target_sources(test-fuzz PRIVATE binaries.cpp documents.cpp sources.cpp targets.cpp)
target_link_libraries(test-fuzz PRIVATE kiln_bake kiln_description kiln_test_pack kiln_test_spirv)
