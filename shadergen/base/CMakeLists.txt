target_sources(kiln_core PRIVATE dependencies.cpp excerpt.cpp files.cpp fmt.cpp job_queue.cpp names.cpp outputs.cpp result.cpp spelling.cpp
               text.cpp)
set_source_files_properties(fmt.cpp TARGET_DIRECTORY kiln_core PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
