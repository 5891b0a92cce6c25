target_sources(kiln_shadergen PRIVATE
  block_copier.cpp call_graph.cpp combine_vectors.cpp control_flow.cpp convert_ifs.cpp dead_branches.cpp
  dead_code.cpp dead_components.cpp dissolve_constructs.cpp effects.cpp evaluate.cpp flatten_elses.cpp
  fold_composites.cpp fold_constants.cpp fold_identities.cpp function.cpp globals.cpp inline_calls.cpp lanes.cpp
  live_globals.cpp localize_privates.cpp merge_blocks.cpp merge_returns.cpp optimize.cpp place_sampled_images.cpp
  promote_variables.cpp propagate_privates.cpp read.cpp share_constant_tables.cpp simplify.cpp
  spill_chained_phis.cpp split_aggregates.cpp strip.cpp unroll_loops.cpp value_table.cpp variable_uses.cpp
  well_formed.cpp write.cpp)
