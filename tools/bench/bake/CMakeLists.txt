add_executable(kiln-bench-pack pack.cpp)
target_link_libraries(kiln-bench-pack PRIVATE kiln::pack)
