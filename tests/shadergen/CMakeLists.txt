foreach(part base spirv passes/legalize passes/optimize passes/reflect passes/instrument frontends/builder
        frontends/graph frontends/glsl pack)
  add_subdirectory(${part})
endforeach()
