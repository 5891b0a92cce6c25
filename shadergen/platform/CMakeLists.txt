# All that Kiln asks of the operating system beyond the standard library. A port implements the headers in a folder
# beside posix/, which is written for Linux.
target_sources(kiln_core PRIVATE posix/file.cpp posix/fork.cpp posix/handle.cpp posix/process.cpp posix/system.cpp
               posix/stop_signals.cpp posix/temporary_folder.cpp posix/utf8_path.cpp)
target_link_libraries(kiln_core PRIVATE Threads::Threads)
