kiln_add_gtest(hosts
  SOURCES bindless_test.cpp descriptor_buffer_test.cpp descriptor_heap_test.cpp every_kind.cpp gpu.cpp host.cpp
          libraries_test.cpp own_flags_test.cpp prerecorded_test.cpp ray_tracing_test.cpp shader_objects_test.cpp
          stages_test.cpp
  LIBRARIES kiln::engine kiln_volk LABELS asan)
target_compile_definitions(test-hosts PRIVATE KILN_CURRENT_STACK=$<BOOL:${KILN_STACK_PREFIX}>)
