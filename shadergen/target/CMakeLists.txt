target_sources(kiln_core PRIVATE block_layout.cpp features.cpp narrow_storage.cpp registry.cpp requirements.cpp
  stage_stores.cpp target.cpp usage.cpp workgroup_size.cpp)
