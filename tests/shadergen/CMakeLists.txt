foreach(part platform base spirv passes/legalize passes/optimize passes/reflect passes/instrument frontends/builder
        frontends/graph frontends/glsl frontends/literals language pack)
  add_subdirectory(${part})
endforeach()
