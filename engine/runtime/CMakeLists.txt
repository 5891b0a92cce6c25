target_sources(kiln_runtime PRIVATE
  environment.cpp full_screen.cpp instrument_set.cpp layout_fit.cpp layouts.cpp lazy_pipeline.cpp load_source.cpp
  loop_reports.cpp member_values.cpp parameters.cpp pipeline_cache.cpp pipeline_config.cpp pipeline_loader.cpp
  pipeline_version.cpp runtime.cpp source_files.cpp stage_limits.cpp stages.cpp swapper.cpp)
