target_sources(kiln_runtime PRIVATE
  build.cpp context.cpp full_screen.cpp instrument_set.cpp layout_fit.cpp layouts.cpp
  load_source.cpp loop_reports.cpp member_values.cpp parameters.cpp pipeline_cache.cpp pipeline_loader.cpp program.cpp
  recipe.cpp runtime.cpp source_files.cpp stage_limits.cpp stages.cpp state.cpp)
