add_library(kiln_channel STATIC channel.cpp framing.cpp
            ${PROJECT_SOURCE_DIR}/shadergen/platform/$<IF:$<BOOL:${WIN32}>,windows,posix>/pipes.cpp)
target_include_directories(kiln_channel PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_channel PUBLIC kiln_core PRIVATE kiln_found::libuv Threads::Threads)
