// Tweaks live in a file of their own, so that saving never touches what the user wrote.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/choices.hpp>
#include <kiln/result.hpp>

#include "shadergen/project/description.hpp"

namespace kiln::project {

/// What the user has set in one pass.
struct Tweaks {
  std::map<std::string, std::vector<double>, std::less<>> parameters;
  Choices choices;
  /// Where a file gives each parameter and variant.
  std::map<std::string, std::uint32_t, std::less<>> lines;
  /// Where it names the pass.
  std::uint32_t line = 0;

  bool operator==(const Tweaks& other) const {
    return parameters == other.parameters && choices == other.choices;
  }
};

using TweaksByPass = std::map<std::string, Tweaks, std::less<>>;

struct PassSampler {
  std::string pass;
  /// A binding, or one element of it, as in "layers[2]".
  std::string name;

  auto operator<=>(const PassSampler&) const = default;
};

/// A picture that the user has given to a sampler, in the place of what the scene binds there.
struct ChosenTexture {
  /// From the folder of the saved values.
  std::filesystem::path file;
  /// Absent: what a DDS or KTX2 file says, else false.
  std::optional<bool> srgb;
  /// Where a file gives it.
  std::uint32_t line = 0;

  bool operator==(const ChosenTexture& other) const { return file == other.file && srgb == other.srgb; }
};

using ChosenTextures = std::map<PassSampler, ChosenTexture>;

struct SavedValues {
  TweaksByPass passes;
  ChosenTextures textures;
  std::optional<CameraPose> camera;

  bool operator==(const SavedValues&) const = default;
};

/// "kiln.values.toml" for "kiln.toml", and "sky.frag.values.toml" for "sky.frag".
[[nodiscard]] std::filesystem::path saved_values_file(const std::filesystem::path& scene_or_shader);

/// How that file names a picture: from its own folder, unless there is no way from there.
[[nodiscard]] std::filesystem::path path_to_save(const std::filesystem::path& picture,
                                                 const std::filesystem::path& saved_values);

[[nodiscard]] bool is_scene_file(const std::filesystem::path& file);

[[nodiscard]] Result<SavedValues> parse_saved_values(std::string_view text,
                                                     const std::filesystem::path& file);

/// Parses back to the same values, bit for bit.
[[nodiscard]] std::string format_saved_values(const SavedValues& values);

}  // namespace kiln::project
