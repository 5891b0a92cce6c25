#include "shadergen/passes/reflect/make_shader.hpp"

#include "shadergen/base/error.hpp"
#include "shadergen/base/stopwatch.hpp"

namespace kiln {

Result<Shader> make_shader(spirv::Module module, const ReflectOptions& wanted, const FinishOptions& options) {
  Result<Finished> finished = finish(std::move(module), wanted.target, options);
  if (!finished) return errors_of(finished);
  Result<Reflection> reflection = reflect(finished->words, wanted);
  if (options.stopwatch != nullptr) options.stopwatch->lap("reflect");
  if (!reflection) return errors_of(reflection);

  Shader shader{.words = std::move(finished->words),
                .reflection = std::move(*reflection),
                .warnings = std::move(finished->warnings)};
  shader.warnings.insert(shader.warnings.end(), shader.reflection.warnings.begin(),
                         shader.reflection.warnings.end());
  return shader;
}

}  // namespace kiln
