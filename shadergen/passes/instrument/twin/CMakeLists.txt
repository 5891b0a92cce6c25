target_sources(kiln_core PRIVATE cells.cpp constant_uses.cpp driver_folds.cpp flow_graph.cpp formulas.cpp lift_plan.cpp
  literal_map.cpp shapes.cpp traits.cpp trace_flow.cpp)
