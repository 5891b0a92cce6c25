target_sources(kiln_runtime PRIVATE
  entry_points.cpp environment.cpp follow_up.cpp full_screen.cpp instrument_memory.cpp instrumenter.cpp layout_fit.cpp
  layouts.cpp lazy_pipeline.cpp library_cache.cpp loop_reports.cpp member_values.cpp memory_updates.cpp
  packed_shaders.cpp parameters.cpp pipeline_cache.cpp pipeline_config.cpp pipeline_loader.cpp pipeline_version.cpp
  runtime.cpp selection.cpp shader_library.cpp slot_table.cpp source_files.cpp source_save.cpp specialize.cpp
  stage_checks.cpp stage_code.cpp stage_limits.cpp standard_pipelines.cpp statistics.cpp swapper.cpp
  varying_links.cpp version_twin.cpp)
