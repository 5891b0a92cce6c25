// The files of one compile: finding them, and reading each once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/compile_options.hpp>

#include "shadergen/frontends/glsl/outline.hpp"
#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

inline constexpr std::size_t max_include_depth = 200;
inline constexpr std::size_t max_inclusions = 10'000;
/// How often a file may be open at once. A guarded cycle opens it twice.
inline constexpr std::size_t max_reentries = 4;

/// How diagnostics and debug lines name CompileOptions::preamble.
inline constexpr std::string_view preamble_name = "<preamble>";

/// Without a byte order mark or lone carriage returns, and ending in a newline. Errors name no file.
[[nodiscard]] Result<std::string> source_text(std::string bytes);

struct VersionDirective {
  /// Empty if there is none.
  std::string_view text;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

/// A file is known by its index: 0 for the main file, and from 1 for the parts of the preamble.
class Sources {
 public:
  Sources(const CompileOptions& options, Compilation& record) : options_(options), record_(record) {}

  /// Call once, before anything else.
  [[nodiscard]] Result<void> set_main(const std::filesystem::path& path, std::string bytes);
  /// Reads the options' preamble. Call at most once, next.
  [[nodiscard]] Result<void> add_preamble();

  [[nodiscard]] const CompileOptions& options() const { return options_; }
  [[nodiscard]] const SourceFile& file(std::uint32_t index) const { return (*files_)[index]; }
  [[nodiscard]] const SourceFile& main() const { return file(0); }
  [[nodiscard]] std::shared_ptr<const SourceFiles> files() const { return files_; }
  [[nodiscard]] std::uint32_t preamble_count() const { return preamble_count_; }

  /// Of the main file.
  [[nodiscard]] const Outline& outline() const { return outline_; }
  /// Among the files that have been read so far.
  [[nodiscard]] bool any_file_has(bool Outline::* trait) const;
  /// The one that counts, which is the main file's or else the preamble's.
  [[nodiscard]] const VersionDirective& version() const { return version_; }

  /// The file that an #include in the file `from` names.
  [[nodiscard]] Result<std::uint32_t> find_include(std::string_view name, bool quoted, std::uint32_t from);
  /// The first file that is the same on disk, by whatever link it was reached.
  [[nodiscard]] std::uint32_t original_of(std::uint32_t index);

 private:
  Result<std::uint32_t> add(const std::filesystem::path& path, std::string bytes);
  Result<void> add_to_preamble(const std::filesystem::path& path, std::string bytes);
  void take_version(std::uint32_t index, const Directive& directive);
  Result<std::uint32_t> open(const std::filesystem::path& path);

  const CompileOptions& options_;
  Compilation& record_;
  std::shared_ptr<SourceFiles> files_ = std::make_shared<SourceFiles>();
  std::uint32_t preamble_count_ = 0;
  Outline outline_;
  VersionDirective version_;
  /// Filled only as far as `original_of` has been asked, since resolving links is slow.
  std::vector<std::uint32_t> originals_;
  std::map<std::string, std::uint32_t> by_real_path_;
};

}  // namespace kiln::glsl
