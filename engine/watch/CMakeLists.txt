target_sources(kiln_runtime PRIVATE watcher.cpp)
