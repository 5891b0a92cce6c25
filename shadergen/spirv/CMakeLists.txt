target_sources(kiln_shadergen PRIVATE grammar.cpp index.cpp module.cpp parse.cpp rewriter.cpp)
