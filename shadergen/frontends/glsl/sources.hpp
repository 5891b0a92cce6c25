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
  Result<std::size_t> open(const std::filesystem::path& path);
  Result<std::size_t> search(std::string_view name, bool quoted);
  Result<Inclusion> enter(std::size_t index);
  std::size_t original_of(const std::filesystem::path& path);

  const CompileOptions& options_;
  Compilation& record_;
  std::deque<SourceFile> files_;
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
