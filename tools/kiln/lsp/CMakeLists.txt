add_library(kiln_lsp STATIC client.cpp connection.cpp glsl_answers.cpp manifest_answers.cpp publisher.cpp requests.cpp
            server.cpp variant_menu.cpp
            workspace/checker.cpp workspace/checks.cpp workspace/document.cpp workspace/files.cpp
            workspace/name_search.cpp workspace/problems.cpp workspace/project_shader.cpp workspace/shader_finder.cpp
            workspace/text.cpp workspace/toml_place.cpp workspace/uri.cpp workspace/workspace.cpp)
target_include_directories(kiln_lsp PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(kiln_lsp PRIVATE KILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(kiln_lsp PRIVATE kiln_bake kiln_editor_link kiln_language nlohmann_json::nlohmann_json)

# A literal to a line, since MSVC limits the length of each.
set(schema_file ${PROJECT_SOURCE_DIR}/assets/kiln.schema.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schema_file})
file(READ ${schema_file} schema)
string(REPLACE "\n" ")json\"\nR\"json(" schema "${schema}")
file(CONFIGURE OUTPUT generated/manifest_schema.inc CONTENT "R\"json(@schema@)json\"\n" @ONLY)
