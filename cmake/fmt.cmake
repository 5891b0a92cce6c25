# Kiln takes only fmt's headers, and compiles the rest in shadergen/base/fmt.cpp. The inline namespace gives every
# symbol a name that no host's fmt has, whatever its version, and an installed Kiln needs no fmt at all.
add_compile_definitions("FMT_BEGIN_NAMESPACE=namespace fmt { inline namespace kiln_copy {" "FMT_END_NAMESPACE=} }")
if(TARGET kiln_found::fmt)
  get_target_property(folders kiln_found::fmt INTERFACE_INCLUDE_DIRECTORIES)
  include_directories(SYSTEM ${folders})
endif()
