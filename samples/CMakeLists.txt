add_executable(sample-ray-march ray_march.cpp)
target_link_libraries(sample-ray-march PRIVATE kiln::shadergen)
add_executable(sample-prefix-sum prefix_sum.cpp)
target_link_libraries(sample-prefix-sum PRIVATE kiln::shadergen)
