add_library(kiln_language STATIC analysis.cpp bind_declarations.cpp bind_expressions.cpp binder.cpp block_layouts.cpp
            built_in_docs.cpp built_in_scope.cpp certain_faults.cpp colours.cpp completion.cpp descriptions.cpp
            directives.cpp hover.cpp include_paths.cpp keywords.cpp meanings.cpp navigation.cpp other_branches.cpp
            overloads.cpp references.cpp rename.cpp signatures.cpp types.cpp typing.cpp)
target_include_directories(kiln_language PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_language PUBLIC kiln::shadergen)
