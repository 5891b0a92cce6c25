#include "engine/ui/common/layout_file.hpp"

#include <charconv>
#include <utility>

#include <fmt/core.h>
#include <imgui.h>

#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/system.hpp"

namespace kiln::ui {

LayoutFile::LayoutFile(const std::filesystem::path& name) {
  const std::filesystem::path folder = platform::user_state_folder();
  if (folder.empty() || name.empty()) return;
  file_ = folder / "kiln" / name;
  const std::string text = read_file(file_).value_or("");
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) continue;
    float number = -1;
    std::from_chars(line.data() + equals + 1, line.data() + line.size(), number);
    if (number >= 0 && number <= 1) values_[std::string(line.substr(0, equals))] = number;
  }
}

float LayoutFile::value(const std::string& name, float usual) const {
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : usual;
}

void LayoutFile::set(const std::string& name, float value) {
  has_changed_ |= this->value(name, -1) != value;
  values_[name] = value;
}

Result<void> LayoutFile::save_changes() {
  if (file_.empty() || ImGui::IsAnyMouseDown() || !std::exchange(has_changed_, false)) return {};
  std::string text;
  for (const auto& [name, number] : values_) text += fmt::format("{}={}\n", name, number);
  KILN_CHECK(make_folder_for(file_));
  return write_file(file_, text);
}

}  // namespace kiln::ui
