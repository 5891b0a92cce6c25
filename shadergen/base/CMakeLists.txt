target_sources(kiln_core PRIVATE dependencies.cpp files.cpp job_queue.cpp names.cpp outputs.cpp result.cpp spelling.cpp text.cpp)
