target_sources(kiln_core PRIVATE block_layout.cpp features.cpp registry.cpp requirements.cpp target.cpp usage.cpp
  workgroup_size.cpp)
