# All that Kiln asks of the operating system. Each header is implemented in posix/, which is written for Linux, and in
# windows/. Files that use libuv belong to kiln_shadergen instead, so that readers of packs do without it.
set(parts console file folders handle paths programs stack stop_signals system this_program)
if(WIN32)
  list(APPEND parts calls)
  list(TRANSFORM parts PREPEND windows/)
  target_link_libraries(kiln_core PRIVATE advapi32 shell32)
else()
  list(TRANSFORM parts PREPEND posix/)
endif()
list(TRANSFORM parts APPEND .cpp)
target_sources(kiln_core PRIVATE ${parts} temporary_folder.cpp)
target_link_libraries(kiln_core PRIVATE Threads::Threads)
