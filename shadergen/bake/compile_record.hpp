// Which source and options made each module that Kiln wrote, so that `kiln attach` can find them again. The
// record is a cache: it is bounded, and a fault in it costs only what it would have said.
#pragma once

#include <span>
#include <unordered_map>

#include <kiln/compile_options.hpp>
#include <kiln/pack.hpp>

namespace kiln::bake {

/// The hash that a pack has for the module's chunk, which a bake knows without unpacking it.
[[nodiscard]] std::uint64_t module_key(std::span<const std::uint32_t> words);

/// One source, and the modules that its variants made.
struct RecordedSource {
  struct Module {
    std::uint32_t variant = 0;
    std::uint64_t key = 0;
  };

  std::filesystem::path file;
  /// With the defines that all the variants have.
  CompileOptions options;
  std::vector<VariantAxis> axes;
  std::vector<Module> modules;
  /// Another compiler made the module, and `kiln attach` found that this source fits it.
  bool is_inferred = false;
};

/// Empty if the user has no home.
[[nodiscard]] std::filesystem::path default_record_folder();

/// Replaces what was recorded for the same files and options. An empty `folder` keeps nothing.
void record_sources(const std::filesystem::path& folder, std::span<const RecordedSource> sources);

/// All that a folder held when it was read.
class CompileRecord {
 public:
  explicit CompileRecord(const std::filesystem::path& folder);

  /// Those that made the module, each with absolute paths, its variant's defines, and no axes or modules.
  [[nodiscard]] std::vector<RecordedSource> sources_of(std::span<const std::uint32_t> words) const;

 private:
  struct Variant {
    std::uint32_t source = 0;
    std::uint32_t number = 0;
  };

  /// Encoded, since few are ever asked for.
  std::vector<std::string> sources_;
  std::unordered_multimap<std::uint64_t, Variant> variants_;
};

}  // namespace kiln::bake
