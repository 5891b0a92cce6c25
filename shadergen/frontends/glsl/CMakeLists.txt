target_sources(kiln_shadergen PRIVATE
  arithmetic.cpp comments.cpp dry_run.cpp extents.cpp front_end.cpp glslang.cpp hints.cpp info_log.cpp lexer.cpp macros.cpp
  members.cpp outline.cpp sources.cpp stages.cpp tags.cpp)
