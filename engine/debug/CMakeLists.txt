target_sources(kiln_runtime PRIVATE debugger.cpp probe_pipeline.cpp probe_runner.cpp)
