// Takes the place of toolchain.cpp in the runtime that loads only packs.
#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "engine/runtime/toolchain.hpp"
#include "shadergen/base/error.hpp"

namespace kiln::runtime {
namespace {

tl::unexpected<Diagnostics> left_out(const std::string& what, const std::string& file = {}) {
  return fail(codes::no_compiler, "this runtime loads only packs (see RuntimeDesc::pack), and cannot " + what,
              file);
}

}  // namespace

bool toolchain::is_present() { return false; }

QuickCompilation toolchain::compile(const std::filesystem::path& file, const CompileOptions& /*options*/,
                                    bool /*is_quick*/) {
  return {{.shader = left_out("compile a file", to_utf8(file))}};
}

bool toolchain::is_same_code(std::span<const std::uint32_t> one, std::span<const std::uint32_t> other,
                             bool /*keep_names*/) {
  return std::ranges::equal(one, other);
}

Result<Reflection> toolchain::reflect(std::span<const std::uint32_t> /*words*/,
                                      const ReflectOptions& /*options*/) {
  return left_out("specialize a shader from elsewhere, or take a second entry point from a module");
}

std::shared_ptr<const instrument::LiteralMap> toolchain::map_literals(const glsl::TokenStream& /*tokens*/,
                                                                      const Target& /*target*/,
                                                                      const Shader& /*shader*/,
                                                                      const instrument::LiftPlan& /*plan*/) {
  return nullptr;
}

Result<std::vector<std::uint32_t>> toolchain::finish(std::span<const std::uint32_t> /*words*/,
                                                     const Target& /*target*/, bool /*optimize*/) {
  return left_out("instrument a shader");
}

}  // namespace kiln::runtime
