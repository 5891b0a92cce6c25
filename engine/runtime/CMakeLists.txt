target_sources(kiln_runtime PRIVATE
  build.cpp context.cpp debugger.cpp full_screen.cpp instrument_set.cpp jobs.cpp layout_fit.cpp layouts.cpp
  load_source.cpp loop_reports.cpp member_values.cpp parameters.cpp pipeline_cache.cpp probe_runner.cpp program.cpp
  recipe.cpp reloader.cpp runtime.cpp stage_limits.cpp stages.cpp state.cpp)
