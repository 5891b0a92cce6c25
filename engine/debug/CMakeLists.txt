target_sources(kiln_runtime PRIVATE debugger.cpp probe_runner.cpp)
