add_executable(kiln
  check.cpp
  commands.cpp
  compile.cpp
  fix.cpp
  import.cpp
  live.cpp
  main.cpp
  reflect.cpp
  reflect_json.cpp
  reflect_table.cpp
  render.cpp
  test.cpp)
find_package(CLI11 REQUIRED)
target_include_directories(kiln PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln PRIVATE kiln::app kiln::testing kiln_description CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS KILN_VERSION="${PROJECT_VERSION}")

# These spend a millisecond on a run, and optimizing their header-only libraries triples their build time.
set_source_files_properties(check.cpp main.cpp reflect_json.cpp PROPERTIES COMPILE_OPTIONS -O0)
