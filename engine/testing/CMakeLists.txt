add_library(kiln_testing STATIC compare.cpp failure_pictures.cpp find.cpp isolation.cpp
            nan_origins.cpp report_buffers.cpp
            lone_scene.cpp pack_lookup.cpp pictures.cpp reference.cpp reports.cpp runner.cpp saved_note.cpp
            static_checks.cpp subject.cpp sweep.cpp values.cpp watch.cpp worker.cpp)
target_include_directories(kiln_testing PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_testing PRIVATE VK_NO_PROTOTYPES KILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(kiln_testing PUBLIC kiln::app PRIVATE kiln_scene)

# The command links the library, and is also the worker of a host's `run_isolated`.
add_library(kiln_testing_with_command INTERFACE)
add_library(kiln::testing ALIAS kiln_testing_with_command)
target_link_libraries(kiln_testing_with_command INTERFACE kiln_testing)
if(kiln_command_FOUND)
  add_dependencies(kiln_testing_with_command kiln)
  target_compile_definitions(kiln_testing_with_command INTERFACE KILN_COMMAND="$<TARGET_FILE:kiln>")
endif()
