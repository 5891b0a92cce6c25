// Where dxc or slangc runs. They read only from disk and take no preamble. So if there is one, or if
// CompileOptions::read_file gave other bytes than the disk has, they get a temporary copy of the inputs.
#pragma once

#include <map>

#include "shadergen/frontends/hlsl/input_files.hpp"

namespace kiln::hlsl {

class Workspace {
 public:
  /// `scratch` is an empty folder.
  [[nodiscard]] static Result<Workspace> make(const InputFiles& inputs, const std::filesystem::path& scratch);

  /// Where to run the compiler. Empty for the current folder.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// The file to compile, as an argument.
  [[nodiscard]] const std::string& input() const { return input_; }
  /// One of the user's paths, as an argument.
  [[nodiscard]] std::string argument_for(const std::filesystem::path& path) const;
  /// The user's name for a file that the compiler names. Any other text stays as it is.
  [[nodiscard]] std::string users_name(std::string_view name) const;

  /// Whether the compiler read the bytes that Kiln did. Ask after it has run.
  [[nodiscard]] bool still_holds(const InputFiles& inputs) const;

 private:
  [[nodiscard]] std::filesystem::path place_of(const std::filesystem::path& path) const;
  Result<void> copy(const InputFiles& inputs);

  std::filesystem::path folder_;
  std::string input_;
  /// By the absolute path that the compiler reads.
  std::map<std::filesystem::path, std::string> users_names_;
};

}  // namespace kiln::hlsl
