// What was made of the source, beside it: SPIR-V that is linked to it by line, or another language.
#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

/// The stage that was made from the file, or else the last.
const Shader& stage_of(std::span<const Shader> shaders, const std::string& file) {
  const auto names_file = [&](const Shader& shader) {
    const std::string_view bytes(reinterpret_cast<const char*>(shader.words.data()),
                                 shader.words.size() * sizeof shader.words[0]);
    return bytes.find(file) != std::string_view::npos;
  };
  const auto found = std::find_if(shaders.rbegin(), shaders.rend(), names_file);
  return found != shaders.rend() ? *found : shaders.back();
}

}  // namespace

void draw_listing(const View& view, int beside) {
  CodeState& code = view.memory.code;
  const PipelineStatus& status = view.status();
  if (status.shaders.empty()) return remark("Nothing has compiled yet.");
  const std::string file = to_utf8(code.file);
  const Listing& listing =
      code.listing.get(view.memory.selected, status.words_revision,
                       std::hash<std::string>()(file) + static_cast<std::size_t>(beside), [&] {
                         const Shader& shader = stage_of(status.shaders, file);
                         if (beside == beside_spirv) return disassembly_of(shader);
                         return listing_of(introspection::translate(
                             shader, static_cast<introspection::Language>(beside - beside_spirv - 1)));
                       });
  const auto is_marked = [&](const Listing::Row& row) {
    return row.line != 0 && row.line == code.line && listing.files[row.file] == file;
  };

  const CodeFont font(view.host.code_font);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ems(0.5F), 0});
  if (std::exchange(code.scroll_listing, false)) {
    if (const auto first = std::ranges::find_if(listing.rows, is_marked); first != listing.rows.end())
      ImGui::SetScrollY(static_cast<float>(first - listing.rows.begin() - 2) * ImGui::GetTextLineHeight());
  }
  for_visible_rows(listing.rows.size(), [&](std::size_t at) {
    const Listing::Row& row = listing.rows[at];
    if (beside == beside_spirv) {
      row.line != 0 ? ImGui::TextDisabled("%4u", row.line) : ImGui::TextUnformatted("    ");
      ImGui::SameLine();
    }
    if (!choice(static_cast<int>(at), row.text, is_marked(row)) || row.line == 0) return;
    view.go_to(listing.files[row.file], row.line);
    code.scroll_listing = false;
  });
  ImGui::PopStyleVar();
}

}  // namespace kiln::inspector
