#include "engine/runtime/toolchain.hpp"

#include "shadergen/frontends/literals/map_literals.hpp"
#include "shadergen/passes/finish.hpp"
#include "shadergen/passes/instrument/numbers.hpp"
#include "shadergen/passes/optimize/strip.hpp"

namespace kiln::runtime::toolchain {

bool is_present() { return true; }

QuickCompilation compile(const std::filesystem::path& file, const CompileOptions& options, bool is_quick) {
  return is_quick ? compile_quickly(file, options) : QuickCompilation{kiln::compile(file, options)};
}

bool is_same_code(std::span<const std::uint32_t> one, std::span<const std::uint32_t> other, bool keep_names) {
  return instrument::may_share_twin(one, other) &&
         without_debug_text(one, keep_names) == without_debug_text(other, keep_names);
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

Result<std::vector<std::uint32_t>> finish(std::span<const std::uint32_t> words, const Target& target,
                                          bool optimize) {
  return kiln::finish(words, target,
                      {.provenance = Provenance::compiled, .reflect = false, .optimize = optimize})
      .map([](Shader finished) { return std::move(finished.words); });
}

}  // namespace kiln::runtime::toolchain
