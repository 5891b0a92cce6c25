target_sources(kiln_shadergen PRIVATE
  arithmetic.cpp array_lengths.cpp comments.cpp constant_addresses.cpp constant_logic.cpp debug_info.cpp
  declarations.cpp extents.cpp fingerprints.cpp front_end.cpp glslang.cpp hazards.cpp hints.cpp info_log.cpp
  lexer.cpp macros.cpp members.cpp outline.cpp preprocessor.cpp printer.cpp selection.cpp sources.cpp stages.cpp
  string_bytes.cpp tags.cpp token_stream.cpp unreachable.cpp vocabulary.cpp)
