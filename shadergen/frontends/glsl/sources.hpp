// The files of one compile: finding them, reading each once, and making them fit for glslang.
#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/compile_options.hpp>

#include "shadergen/frontends/glsl/outline.hpp"

namespace kiln::glsl {

inline constexpr std::size_t max_include_depth = 200;
inline constexpr std::size_t max_inclusions = 10'000;
/// How often a file may be open at once. A guarded cycle opens it twice.
inline constexpr std::size_t max_reentries = 4;

/// How diagnostics and debug lines name CompileOptions::preamble.
inline constexpr std::string_view preamble_name = "<preamble>";

struct SourceFile {
  /// As it was reached, which is how diagnostics name it.
  std::filesystem::path path;
  /// glslang writes names into #line directives and its log without escaping them, so it gets this instead.
  std::string label;
  /// Without a byte order mark or `#pragma once`, and ending in a newline.
  std::string text;
  /// Its directives' offsets are those from before `#pragma once` was taken out.
  Outline outline;
  /// The index of the first SourceFile that is the same file on disk.
  std::size_t original = 0;
};

struct Inclusion {
  std::string_view label;
  std::string_view text;
  /// Into Sources::files.
  std::uint32_t index = 0;
};

/// Without a byte order mark or lone carriage returns, and ending in a newline. Errors name no file.
[[nodiscard]] Result<std::string> source_text(std::string bytes);

class Sources {
 public:
  Sources(const CompileOptions& options, Compilation& record) : options_(options), record_(record) {}

  /// Call once, before anything else.
  [[nodiscard]] Result<void> set_main(const std::filesystem::path& path, std::string bytes);
  /// Puts the options' preamble before the main file. Call at most once, next.
  [[nodiscard]] Result<void> add_preamble();

  /// What to preprocess: the main file's text, after directives that include the preamble.
  [[nodiscard]] std::string_view text() const { return has_preamble() ? text_with_preamble_ : main().text; }
  [[nodiscard]] bool has_preamble() const { return preamble_count_ != 0; }
  /// The #version directive that counts, which is the main file's or else the preamble's. It may be empty.
  [[nodiscard]] std::string_view version() const { return version_; }
  /// The file that `version` is from, or else the main file.
  [[nodiscard]] const SourceFile& version_file() const { return files_[version_file_]; }

  [[nodiscard]] const CompileOptions& options() const { return options_; }
  [[nodiscard]] const SourceFile& main() const { return files_.front(); }
  [[nodiscard]] const std::deque<SourceFile>& files() const { return files_; }
  [[nodiscard]] const SourceFile* find(std::string_view label) const;
  /// Among the files that have been read so far.
  [[nodiscard]] bool any_file_has(bool Outline::* trait) const;

  /// The same files with other texts, which must have the same directives.
  [[nodiscard]] Sources rewritten(const std::function<std::string(const SourceFile&)>& rewrite) const;

  /// Forgets what has been included, before each run of the preprocessor.
  void rewind();

  /// Follows one #include in a file that is `depth` deep, the main file being 1. The views last as long
  /// as this object. After one failure, all fail.
  [[nodiscard]] std::optional<Inclusion> include(std::string_view name, bool quoted, std::size_t depth);

  /// Why `include` failed. Without a line, it belongs at the directive, whose place only glslang knows.
  [[nodiscard]] const std::optional<Diagnostic>& include_error() const { return include_error_; }

 private:
  Result<std::size_t> add(const std::filesystem::path& path, std::string bytes);
  Result<void> add_to_preamble(const std::filesystem::path& path, std::string bytes);
  void take_version_from(std::size_t index);
  void join_preamble();
  Result<std::size_t> open(const std::filesystem::path& path);
  Result<std::size_t> search(std::string_view name, bool quoted);
  Result<Inclusion> enter(std::size_t index);
  std::size_t original_of(const std::filesystem::path& path);

  const CompileOptions& options_;
  Compilation& record_;
  /// The main file, the parts of the preamble, and then the includes.
  std::deque<SourceFile> files_;
  std::size_t preamble_count_ = 0;
  std::string text_with_preamble_;
  std::string version_;
  std::size_t version_file_ = 0;
  /// Each file's path with links resolved. Filled only once there is an include.
  std::vector<std::filesystem::path> real_paths_;
  /// By index, of the files whose `#pragma once` is under an #if.
  std::map<std::size_t, std::string> guarded_texts_;
  std::vector<std::size_t> open_files_;
  /// The originals of all files entered, in order.
  std::vector<std::size_t> entered_;
  std::optional<Diagnostic> include_error_;
};

}  // namespace kiln::glsl
