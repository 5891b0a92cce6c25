target_sources(kiln_runtime PRIVATE debugger.cpp fragment_fates.cpp probe_capture.cpp probe_pipeline.cpp probe_runner.cpp)
