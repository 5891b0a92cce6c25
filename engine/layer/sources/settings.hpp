// What `kiln attach` tells the layer, through the environment of the program that it starts.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kiln::layer {

inline constexpr const char* layer_name = "VK_LAYER_KILN_attach";

/// The paths are absolute, since the program may change its folder.
struct Settings {
  std::vector<std::filesystem::path> source_folders;
  /// Where modules with no source are written. It is made when the first one is.
  std::filesystem::path out_folder;
  /// Where the command was run. Messages name files from there.
  std::filesystem::path current_folder;
  /// Where the bake::CompileRecord is. Empty for none.
  std::filesystem::path record_folder;
  /// What the window listens on. Empty if there is none, as with --no-ui.
  std::string channel;
  /// A private folder that lasts as long as the command.
  std::filesystem::path session_folder;
  /// When the command was run. A file that is newer was saved for this run to show.
  std::chrono::system_clock::time_point start;

  bool operator==(const Settings&) const = default;
};

/// A variable's name and value, in UTF-8.
[[nodiscard]] std::pair<std::string, std::string> to_environment(const Settings& settings);

[[nodiscard]] std::optional<Settings> parse_settings(std::string_view value);

/// Nothing unless `kiln attach` started this process, or one of its ancestors.
[[nodiscard]] std::optional<Settings> settings_from_environment();

/// The layer calls this for each instance. Without it, the command says that the program never used Vulkan.
void note_layer_loaded(const Settings& settings);
[[nodiscard]] bool was_layer_loaded(const Settings& settings);

}  // namespace kiln::layer
