// The saves that the benchmarks make.
#pragma once

#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <kiln/shader.hpp>

namespace kiln::bench {

/// Wraps a Shadertoy shader's mainImage in one that adds a little to blue. Each `mark` up to 4,095 does so by
/// other operations, which makes a new one an edit that no driver has cached and that is not a number edit.
[[nodiscard]] std::string with_mark(std::string source, int mark);

/// A float, an integer or a boolean that is a little different.
[[nodiscard]] std::string nudged(std::string_view literal);

/// Changes a random float, integer or boolean literal a little.
[[nodiscard]] std::string with_number_edited(std::string source, std::mt19937& random);

struct Edit {
  std::filesystem::path file;
  std::string text;

  void save() const;
};

/// A fragment shader and its includes, copied to a folder where they may be edited. It throws if the shader
/// does not compile. Its edits follow from each other, so save them all, in order.
class ShaderCopy {
 public:
  ShaderCopy(const std::filesystem::path& original, const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& file() const { return files_.front().file; }
  [[nodiscard]] bool is_shadertoy() const { return is_shadertoy_; }

  /// The main file with a mark, as by `with_mark`, that no copy has had before.
  [[nodiscard]] Edit structural_edit();
  /// Changes a random literal in any of the files, after which the shader compiles to other code. Literals
  /// in comments or dead code would flatter Kiln. Nothing, if none is found.
  [[nodiscard]] std::optional<Edit> number_edit(std::mt19937& random);

 private:
  [[nodiscard]] Edit marked(std::size_t file) const;
  [[nodiscard]] Result<Shader> compiled() const;

  /// The main file comes first, and is kept without its mark.
  std::vector<Edit> files_;
  bool is_shadertoy_ = false;
  /// The blue of the first output.
  std::string blue_;
  int mark_ = 0;
};

}  // namespace kiln::bench
