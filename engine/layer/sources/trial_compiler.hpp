// Compiles a source with some flags, and says how near it comes to a module.
#pragma once

#include <limits>
#include <memory>

#include "engine/layer/sources/candidate.hpp"
#include "engine/layer/sources/fingerprint.hpp"
#include "engine/layer/sources/source_tree.hpp"

namespace kiln::layer {

/// The module that is sought.
struct SoughtModule {
  const ModuleDesc& desc;
  Fingerprint fingerprint;
  /// The loose one, which is made when it is first needed.
  std::optional<std::optional<Fingerprint>> loose;
};

struct Trial {
  ShaderSource source;
  Version spirv;
  /// Absent if it did not compile.
  std::optional<Fingerprint> fingerprint;
  /// The identifier that the first error says is undeclared, if it does.
  std::string undeclared;
  std::vector<OriginalFile> files;
  /// The loose one, which is made when it is first needed.
  std::optional<std::optional<Fingerprint>> loose;
};

/// Of a source that does not compile.
inline constexpr std::size_t farthest = std::numeric_limits<std::size_t>::max();

/// For `Candidate::makes_module`.
[[nodiscard]] std::function<bool()> check_against(ShaderSource source, const SoughtModule& module);

class TrialCompiler {
 public:
  explicit TrialCompiler(SourceTree& tree) : tree_(tree) {}

  /// Trials are kept, since many modules are held against the same sources.
  [[nodiscard]] std::shared_ptr<Trial> compile(ShaderSource source, const SoughtModule& module);

  /// 0 if the code is the same, strictly or loosely. For a module that was not optimized, only a thorough
  /// comparison is loose too, which levels what releases of glslang do differently.
  [[nodiscard]] std::size_t distance(Trial& trial, SoughtModule& module, bool is_thorough);

  /// Whether Kiln makes these very words of the file, as it did when it recorded the options.
  [[nodiscard]] bool reproduces(const std::filesystem::path& file, CompileOptions options,
                                const ModuleDesc& module);

 private:
  [[nodiscard]] FileReader reader();

  SourceTree& tree_;
  std::map<bake::Digest, std::shared_ptr<Trial>> trials_;
  /// Of the fingerprints in `trials_`.
  std::size_t features_kept_ = 0;
};

}  // namespace kiln::layer
