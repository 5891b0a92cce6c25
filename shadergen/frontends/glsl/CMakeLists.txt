target_sources(kiln_shadergen PRIVATE
  arithmetic.cpp array_lengths.cpp built_ins.cpp call_errors.cpp comments.cpp constant_addresses.cpp
  constant_logic.cpp debug_info.cpp declarations.cpp error_wording.cpp extents.cpp failed_shader.cpp
  fingerprints.cpp front_end.cpp glslang.cpp hazards.cpp hints.cpp info_log.cpp lexer.cpp log_entries.cpp
  macros.cpp members.cpp name_errors.cpp nearest_name.cpp nesting.cpp outline.cpp places.cpp preprocessor.cpp
  printer.cpp recheck.cpp selection.cpp sources.cpp stages.cpp string_bytes.cpp syntax_errors.cpp tags.cpp
  token_stream.cpp type_descriptions.cpp unreachable.cpp visible_names.cpp vocabulary.cpp)
