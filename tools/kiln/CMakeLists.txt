add_subdirectory(lsp)
add_executable(kiln
  attach.cpp
  bake.cpp
  bake_outputs.cpp
  bake_report.cpp
  check.cpp
  commands.cpp
  compile.cpp
  compile_output.cpp
  error_format.cpp
  fix.cpp
  import.cpp
  live.cpp
  lsp.cpp
  main.cpp
  merge.cpp
  new_files.cpp
  project_flags.cpp
  reflect.cpp
  reflect_json.cpp
  reflect_table.cpp
  render.cpp
  test.cpp
  test_json.cpp)
include(new.cmake)
add_executable(kiln::kiln ALIAS kiln)
target_include_directories(kiln PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln PRIVATE kiln::app kiln_testing kiln_bake kiln_project kiln_export kiln_layer_settings kiln_lsp
                      CLI11::CLI11 nlohmann_json::nlohmann_json)
# The compilers allocate so much that this makes a bake up to twice as fast. It replaces malloc and new for the whole
# process, so the libraries leave that choice to their host. A sanitizer brings its own allocator.
if(NOT KILN_SANITIZE AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_libraries(kiln PRIVATE kiln_found::mimalloc)
endif()
if(MINGW)
  target_sources(kiln PRIVATE ${PROJECT_SOURCE_DIR}/shadergen/platform/windows/mingw_trigonometry.cpp)
  target_link_options(kiln PRIVATE LINKER:--wrap=sin,--wrap=cos)
endif()
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS KILN_VERSION="${PROJECT_VERSION}")

# These spend a millisecond on a run, and optimizing their header-only libraries triples their build time.
set_source_files_properties(check.cpp main.cpp reflect_json.cpp test_json.cpp PROPERTIES COMPILE_OPTIONS "${kiln_unoptimized}")
