#include "engine/layer/sources/decompile.hpp"

#include <spirv_glsl.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/spirv/stages.hpp"

namespace kiln::layer {

Result<std::string> decompile(const ModuleDesc& module) {
  try {
    spirv_cross::CompilerGLSL compiler(module.words);
    for (const spirv_cross::EntryPoint& entry : compiler.get_entry_points_and_stages()) {
      if (entry.name == module.entry_point &&
          spirv::stage_of_model(static_cast<spirv::ExecutionModel>(entry.execution_model)) == module.stage)
        compiler.set_entry_point(entry.name, entry.execution_model);
    }
    spirv_cross::CompilerGLSL::Options options;
    options.version = 460;
    options.vulkan_semantics = true;
    compiler.set_common_options(options);
    return compiler.compile();
  } catch (const std::exception& error) {
    return fail(codes::cross_compile, error.what());
  }
}

}  // namespace kiln::layer
