target_sources(kiln_shadergen PRIVATE canonical.cpp loop_budget.cpp loops.cpp numbers.cpp)
