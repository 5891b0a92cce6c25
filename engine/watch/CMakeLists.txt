target_sources(kiln_runtime PRIVATE reloader.cpp watcher.cpp)
