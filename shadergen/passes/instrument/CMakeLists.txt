target_sources(kiln_core PRIVATE block.cpp canonical.cpp counted_loops.cpp early_stop.cpp
  helper_invocations.cpp loop_budget.cpp loops.cpp
  nan_watch.cpp numbers.cpp probe.cpp probe_exit.cpp probe_log.cpp probe_placement.cpp probe_text.cpp probe_trace.cpp
  relocate.cpp result_watch.cpp shadows.cpp shared_memory.cpp source_lines.cpp tracing.cpp)
add_subdirectory(twin)
