add_library(kiln_testing STATIC compare.cpp definition.cpp facts.cpp find.cpp isolation.cpp reference.cpp reports.cpp
            runner.cpp sweep.cpp values.cpp)
add_library(kiln::testing ALIAS kiln_testing)
target_include_directories(kiln_testing PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(kiln_testing PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(kiln_testing PUBLIC kiln::app PRIVATE kiln_scene fmt::fmt PkgConfig::kiln_tomlplusplus)
