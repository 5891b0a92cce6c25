# Builds assets/templates into the command as string literals, so that it needs no files beside it.
set(rows "")
foreach(name shader.frag shader.comp shader.vert shader.glsl lit.frag material.frag scene.toml
             fragment.graph.json surface.graph.json compute.graph.json subgraph.graph.json)
  set(template ${PROJECT_SOURCE_DIR}/assets/templates/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template})
  file(READ ${template} text)
  string(APPEND rows "{\"${name}\", R\"template(${text})template\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/templates.inc CONTENT "@rows@" @ONLY)
target_sources(kiln PRIVATE new.cpp)
target_include_directories(kiln PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
