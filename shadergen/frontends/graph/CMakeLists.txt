target_sources(kiln_shadergen PRIVATE
  definition.cpp document.cpp evaluator.cpp formula.cpp front_end.cpp functions.cpp json.cpp loader.cpp
  lowering.cpp node_aliases.cpp program.cpp standard_nodes.cpp steps.cpp terms.cpp writer.cpp)
