// The Code window: a file's source, and beside it what was made of it.
#include <algorithm>

#include <kiln/detail/imgui_versions.hpp>
#include <kiln/utf8_path.hpp>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

constexpr std::array beside_names{"Source alone", "SPIR-V", "GLSL ES", "HLSL", "MSL"};
constexpr int beside_spirv = 1;

/// Null when the pipeline has no files. `beside` is the width that the rest of the row takes.
TextFile* choose_document(const View& view, float beside) {
  CodeState& code = view.memory.code;
  const std::span<const std::filesystem::path> used = view.status().files;
  std::vector<std::filesystem::path> files(used.begin(), used.end());
  // Unsaved text stays within reach, whichever pipeline is selected.
  for (const auto& [path, document] : view.memory.documents.all()) {
    if (document.is_unsaved() && std::ranges::count(files, document.file()) == 0)
      files.push_back(document.file());
  }
  if (files.empty()) return nullptr;
  std::vector<std::string> names;
  for (const std::filesystem::path& file : files) {
    const bool unsaved = std::ranges::any_of(view.memory.documents.all(), [&](const auto& entry) {
      return entry.second.file() == file && entry.second.is_unsaved();
    });
    names.push_back((unsaved ? "* " : "") + to_utf8(file.filename()));
  }
  auto chosen = static_cast<std::size_t>(std::ranges::find(files, code.file) - files.begin()) % files.size();
  if (choose("##file", names, chosen, -beside)) code.line = 0;
  code.file = files[chosen];
  tip(to_utf8(code.file));
  return &view.memory.documents.open(view.runtime.files(), code.file);
}

void draw_code_toolbar(const View& view, TextFile& document) {
  CodeState& code = view.memory.code;
  ImGui::SameLine();
  ImGui::BeginDisabled(!document.is_unsaved());
  const bool has_focus = ImGui::IsWindowFocused(ImGuiFocusedFlags_RootAndChildWindows);
  if (ImGui::Button("Save") || (has_focus && detail::save_key_pressed())) (void)save_sources(view.runtime);
  tip("Ctrl+S. Until then, the picture previews the text.");
  ImGui::SameLine();
  if (ImGui::Button("Revert")) document.revert();
  tip("Drop the unsaved text");
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  code.scroll_listing |=
      ImGui::Combo("##beside", &code.beside, beside_names.data(), static_cast<int>(beside_names.size()));
  tip("What to show beside the source");

  if (document.has_conflict()) {
    code.save_errors.clear();
    if (ImGui::Button("Keep mine")) document.keep_mine();
    ImGui::SameLine();
    if (ImGui::Button("Take the disk's")) document.revert();
    ImGui::SameLine();
    coloured(warning_colour, "The file has changed on disk under your unsaved text.");
  }
  if (!code.save_errors.empty()) coloured(error_colour, to_string(code.save_errors.front()));
  if (!document.can_be_typed_in() && !document.is_graph())
    remark("Typing is off, since it would damage text that is not UTF-8, or has emoji.");
}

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

void draw_listing(const View& view) {
  CodeState& code = view.memory.code;
  const PipelineStatus& status = view.status();
  if (status.shaders.empty()) return remark("Nothing has compiled yet.");
  const std::string file = to_utf8(code.file);
  const Listing& listing =
      code.listing.get(view.memory.selected, status.words_revision,
                       std::hash<std::string>()(file) + static_cast<std::size_t>(code.beside), [&] {
                         const Shader& shader = stage_of(status.shaders, file);
                         if (code.beside == beside_spirv) return disassembly_of(shader);
                         return listing_of(introspection::translate(
                             shader, static_cast<introspection::Language>(code.beside - beside_spirv - 1)));
                       });
  const auto is_marked = [&](const Listing::Row& row) {
    return row.line != 0 && row.line == code.line && listing.files[row.file] == file;
  };

  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ems(0.5F), 0});
  if (std::exchange(code.scroll_listing, false)) {
    if (const auto first = std::ranges::find_if(listing.rows, is_marked); first != listing.rows.end())
      ImGui::SetScrollY(static_cast<float>(first - listing.rows.begin() - 2) * ImGui::GetTextLineHeight());
  }
  for_visible_rows(listing.rows.size(), [&](std::size_t at) {
    const Listing::Row& row = listing.rows[at];
    if (code.beside == beside_spirv) {
      row.line != 0 ? ImGui::TextDisabled("%4u", row.line) : ImGui::TextUnformatted("    ");
      ImGui::SameLine();
    }
    if (!choice(static_cast<int>(at), row.text, is_marked(row)) || row.line == 0) return;
    view.go_to(listing.files[row.file], row.line);
    code.scroll_listing = false;
  });
  ImGui::PopStyleVar();
}

}  // namespace

void draw_code(const View& view) {
  const bool offers_editor = view.host.open_in_editor && ImGui::GetContentRegionAvail().x > ems(40);
  TextFile* document = choose_document(view, ems(offers_editor ? 27 : 18));
  if (document != nullptr && offers_editor) {
    ImGui::SameLine();
    if (ImGui::Button("Open in editor")) view.host.open_in_editor(document->file(), view.memory.code.line);
  }
  if (document != nullptr) draw_code_toolbar(view, *document);
  const bool has_source = document != nullptr && !document->is_binary();
  CodeState& code = view.memory.code;
  if (!has_source) code.beside = std::max(code.beside, beside_spirv);

  const Diagnostics& diagnostics = view.status().diagnostics;
  const float footer = static_cast<float>(std::min<std::size_t>(diagnostics.size(), 3)) *
                       ImGui::GetTextLineHeightWithSpacing();
  const float height = footer > 0 ? -footer - ImGui::GetStyle().ItemSpacing.y : 0;
  if (has_source) {
    const float width = code.beside != 0 ? ImGui::GetContentRegionAvail().x * 0.55F : 0;
    if (ImGui::BeginChild("source", {width, height}, true, ImGuiWindowFlags_HorizontalScrollbar))
      draw_source(view, *document);
    ImGui::EndChild();
  }
  if (code.beside != 0) {
    if (has_source) ImGui::SameLine();
    if (ImGui::BeginChild("listing", {0, height}, true, ImGuiWindowFlags_HorizontalScrollbar))
      draw_listing(view);
    ImGui::EndChild();
  }
  if (footer == 0) return;
  if (ImGui::BeginChild("problems")) {
    for (const Diagnostic& diagnostic : diagnostics) {
      if (link(colour_of(diagnostic.severity), to_string(diagnostic)))
        view.go_to(diagnostic.file, diagnostic.line);
    }
  }
  ImGui::EndChild();
}

void draw_code_window(const View& view) {
  CodeState& code = view.memory.code;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float margin = ems(0.5F);
  ImGui::SetNextWindowPos({margin, margin}, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSize(
      {std::clamp(display.x - ems(main_window_ems) - 3 * margin, ems(26), ems(70)), display.y * 0.55F},
      ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowCollapsed(true, ImGuiCond_FirstUseEver);
  if (const std::optional<bool> open = std::exchange(code.set_open, std::nullopt))
    ImGui::SetNextWindowCollapsed(!*open);
  code.is_open = ImGui::Begin("Code###Kiln code", nullptr, ImGuiWindowFlags_NoFocusOnAppearing);
  if (code.is_open) draw_code(view);
  ImGui::End();
}

}  // namespace kiln::inspector
