target_sources(kiln_core PRIVATE grammar.cpp index.cpp merge.cpp module.cpp parse.cpp rewriter.cpp)
