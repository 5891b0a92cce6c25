target_sources(kiln_core PRIVATE files.cpp names.cpp result.cpp spelling.cpp text.cpp)
