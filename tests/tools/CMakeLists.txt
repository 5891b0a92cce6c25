kiln_add_test(cli COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/cli_test.py $<TARGET_FILE:kiln>)
foreach(kind source reflect spirv toy)
  kiln_add_test(cases-${kind} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run_cases.py
                $<TARGET_FILE:kiln> --cases ${PROJECT_SOURCE_DIR}/tests/cases ${kind})
endforeach()
kiln_add_test(repair COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/repair_test.py $<TARGET_FILE:kiln>)
kiln_add_test(live COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/live_test.py $<TARGET_FILE:kiln> LABELS windows)
kiln_add_test(graph-commands COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/graph_test.py $<TARGET_FILE:kiln>)
kiln_add_test(graph-editor COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/graph_editor_test.py $<TARGET_FILE:kiln>)
foreach(name clips cross_compile modern_shaders own_device picture_files recovery scene_mistakes)
  kiln_add_test(${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:kiln>)
endforeach()
kiln_add_test(formats COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/formats_test.py $<TARGET_FILE:kiln>
              LABELS windows)
foreach(name probe_command probe_window)
  kiln_add_test(${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:kiln>)
endforeach()
foreach(name limits models outputs saved_files)
  kiln_add_test(${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:kiln>)
endforeach()
foreach(name bake build depfile errors external glslc hlsl preamble)
  kiln_add_test(${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:kiln>)
endforeach()
kiln_add_test(paths COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/paths_test.py $<TARGET_FILE:kiln>
              LABELS windows)
kiln_add_test(disk COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/disk_test.py
              $<TARGET_FILE:kiln> $<TARGET_FILE:kiln_full_disk>)
kiln_add_test(embed COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/embed_test.py
              $<TARGET_FILE:sample-embed> $<TARGET_FILE:kiln_engine>)
kiln_add_test(pipelines-sample COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/pipelines_sample_test.py
              $<TARGET_FILE:sample-pipelines> $<BOOL:${KILN_STACK_PREFIX}>)
kiln_add_test(inspector-window COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/inspector_test.py $<TARGET_FILE:kiln>)
kiln_add_test(parameters-window COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/parameters_window_test.py
              $<TARGET_FILE:kiln>)
kiln_add_test(parameter-commands COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/parameters_test.py
              $<TARGET_FILE:kiln>)
kiln_add_test(workspace-window COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/workspace_test.py
              $<TARGET_FILE:kiln>)
kiln_add_test(code-window COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/code_window_test.py $<TARGET_FILE:kiln>)
kiln_add_test(other-driver COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/other_driver_test.py
              $<TARGET_FILE:kiln> $<TARGET_FILE:kiln_other_driver>)
foreach(name attach attach_programs attach_window)
  kiln_add_test(${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:kiln>)
endforeach()
kiln_add_test(vscode COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/vscode_test.sh $<TARGET_FILE:kiln> LABELS editors)
foreach(name lsp_diagnostics lsp_lone_includes lsp_manifest lsp_protocol lsp_questions lsp_trust lsp_variants schema)
  kiln_add_test(${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:kiln>)
endforeach()
foreach(name editor_link lsp_positions)
  kiln_add_test(${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:kiln>
                LABELS windows)
endforeach()
kiln_add_gtest(uri SOURCES uri_test.cpp LIBRARIES kiln_lsp LABELS asan windows)
kiln_add_test(neovim COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/neovim_test.py $<TARGET_FILE:kiln>
              LABELS editors)

# These build host projects, which need this build's compiler, and its sanitizers to link its libraries.
list(APPEND KILN_TEST_ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
if(KILN_SANITIZE)
  list(APPEND KILN_TEST_ENVIRONMENT LDFLAGS=-fsanitize=${KILN_SANITIZE})
endif()
foreach(name install fetch docs)
  kiln_add_test(${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:kiln>)
endforeach()
kiln_add_test(layering COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/layering_test.py)
