add_library(kiln_testing STATIC compare.cpp failure_pictures.cpp find.cpp isolation.cpp
            lone_scene.cpp pack_lookup.cpp pictures.cpp reference.cpp reports.cpp runner.cpp saved_note.cpp
            static_checks.cpp subject.cpp sweep.cpp values.cpp watch.cpp)
add_library(kiln::testing ALIAS kiln_testing)
target_include_directories(kiln_testing PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_testing PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(kiln_testing PUBLIC kiln::app PRIVATE kiln_scene)
