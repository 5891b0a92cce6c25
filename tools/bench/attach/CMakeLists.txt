add_executable(kiln-bench-attach main.cpp ${PROJECT_SOURCE_DIR}/tests/engine/layer/plain_vulkan.cpp)
target_link_libraries(kiln-bench-attach PRIVATE kiln_layer_settings kiln::engine kiln_volk)
target_compile_definitions(kiln-bench-attach PRIVATE
                           KILN_LAYER_FOLDERS="$<TARGET_FILE_DIR:kiln_layer>:$<TARGET_FILE_DIR:kiln_scripted_layer>")
add_dependencies(kiln-bench-attach kiln_layer kiln_scripted_layer)
