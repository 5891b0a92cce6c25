#include "engine/runtime/toolchain.hpp"

#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/literals/map_literals.hpp"
#include "shadergen/passes/finish.hpp"

namespace kiln::runtime::toolchain {

bool is_present() { return true; }

Compilation compile(const std::filesystem::path& file, const CompileOptions& options, bool validate) {
  return kiln::compile(file, options, validate ? Validation::now : Validation::left_to_caller);
}

Result<Reflection> reflect(std::span<const std::uint32_t> words, const ReflectOptions& options) {
  return kiln::reflect(words, options);
}

std::shared_ptr<const instrument::LiteralMap> map_literals(const glsl::TokenStream& tokens,
                                                           const Target& target, const Shader& shader,
                                                           const instrument::LiftPlan& plan) {
  std::optional<instrument::LiteralMap> map = literals::map_literals(tokens, target, shader.words, plan);
  return map ? std::make_shared<const instrument::LiteralMap>(std::move(*map)) : nullptr;
}

Result<std::vector<std::uint32_t>> finish(std::span<const std::uint32_t> words, const Target& target) {
  return kiln::finish(words, target, {.provenance = Provenance::compiled, .reflect = false})
      .map([](Shader finished) { return std::move(finished.words); });
}

}  // namespace kiln::runtime::toolchain
