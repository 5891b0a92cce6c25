add_library(kiln_ui_remote STATIC context.cpp input_queue.cpp inspectors.cpp messages.cpp)
target_include_directories(kiln_ui_remote PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_ui_remote PUBLIC kiln_ui_common kiln_channel)
