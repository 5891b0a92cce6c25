#include "engine/layer/sources/settings.hpp"

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/this_program.hpp"

namespace kiln::layer {
namespace {

/// Its value is a run of fields, each as "LENGTH:TEXT,", since a path may hold any separator.
constexpr const char* settings_variable = "KILN_ATTACH";
constexpr std::size_t fixed_field_count = 6;

std::optional<std::vector<std::string_view>> split_fields(std::string_view text) {
  std::vector<std::string_view> fields;
  while (!text.empty()) {
    const std::size_t colon = text.find(':');
    const auto size = parse_number<std::size_t>(text.substr(0, colon));
    if (colon == std::string_view::npos || !size || *size >= text.size() - colon - 1) return std::nullopt;
    fields.push_back(text.substr(colon + 1, *size));
    text.remove_prefix(colon + 1 + *size + 1);
  }
  return fields;
}

std::filesystem::path loaded_mark(const Settings& settings) { return settings.session_folder / "loaded"; }

}  // namespace

std::pair<std::string, std::string> to_environment(const Settings& settings) {
  std::vector<std::string> fields{to_utf8(settings.out_folder),
                                  to_utf8(settings.current_folder),
                                  settings.channel,
                                  to_utf8(settings.session_folder),
                                  std::to_string(settings.start.time_since_epoch().count()),
                                  to_utf8(settings.record_folder)};
  for (const std::filesystem::path& folder : settings.source_folders) fields.push_back(to_utf8(folder));
  std::string value;
  for (const std::string& field : fields) value += std::to_string(field.size()) + ':' + field + ',';
  return {settings_variable, value};
}

std::optional<Settings> parse_settings(std::string_view value) {
  const std::optional<std::vector<std::string_view>> fields = split_fields(value);
  if (!fields || fields->size() < fixed_field_count) return std::nullopt;
  using Time = std::chrono::system_clock::time_point;
  Settings settings{.out_folder = utf8_path((*fields)[0]),
                    .current_folder = utf8_path((*fields)[1]),
                    .record_folder = utf8_path((*fields)[5]),
                    .channel = std::string((*fields)[2]),
                    .session_folder = utf8_path((*fields)[3]),
                    .start = Time(Time::duration(parse_number<Time::rep>((*fields)[4]).value_or(0)))};
  for (std::size_t at = fixed_field_count; at < fields->size(); ++at)
    settings.source_folders.push_back(utf8_path((*fields)[at]));
  return settings;
}

std::optional<Settings> settings_from_environment() {
  return parse_settings(platform::environment_variable(settings_variable).value_or(""));
}

void note_layer_loaded(const Settings& settings) {
  if (!settings.session_folder.empty()) (void)write_file(loaded_mark(settings), "");
}

bool was_layer_loaded(const Settings& settings) { return platform::is_present(loaded_mark(settings)); }

}  // namespace kiln::layer
