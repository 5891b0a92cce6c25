# Debian's binary package has the source. Only tests link it, so optimizing it would only slow the build.
add_compile_options(-O0)
add_subdirectory(/usr/src/googletest upstream)
