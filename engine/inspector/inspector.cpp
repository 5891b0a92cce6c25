#include <algorithm>
#include <utility>

#include <imgui.h>

#include <kiln/detail/debugger.hpp>
#include <kiln/inspector.hpp>

#include "panels.hpp"

namespace kiln {
namespace {

using namespace inspector;

struct Memory {
  Pipeline selected;
  /// Which pipeline and revision the listings are of.
  std::pair<Pipeline, std::uint64_t> listed;
  Listings listings;
};

bool is_broken(const PipelineStatus& status) {
  return std::ranges::count(status.diagnostics, Severity::error, &Diagnostic::severity) != 0;
}

void draw_pipeline_list(const Runtime& runtime, Pipeline& selected) {
  constexpr std::size_t most_rows = 6;
  const std::span<const Pipeline> pipelines = runtime.pipelines();
  const auto rows = static_cast<float>(std::min(pipelines.size(), most_rows));
  if (!ImGui::BeginListBox("##pipelines", {-FLT_MIN, (rows + 0.3F) * ImGui::GetTextLineHeightWithSpacing()}))
    return;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(pipelines.size()));
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const Pipeline pipeline = pipelines[static_cast<std::size_t>(row)];
      const PipelineStatus& status = runtime.status(pipeline);
      ImGui::PushID(row);
      // The name is no label, where "##" would hide the rest of it.
      if (ImGui::Selectable("##row", pipeline == selected)) selected = pipeline;
      ImGui::PopID();
      ImGui::SameLine();
      ImGui::TextUnformatted(status.name.c_str());
      if (is_broken(status) || status.revision == 0) {
        ImGui::SameLine();
        ImGui::TextDisabled(is_broken(status) ? "(broken)" : "(loading)");
      }
    }
  }
  ImGui::EndListBox();
}

void draw_pipeline(Runtime& runtime, Memory& memory) {
  const PipelineStatus& status = runtime.status(memory.selected);
  if (const std::pair now{memory.selected, status.revision}; std::exchange(memory.listed, now) != now) {
    memory.listings.clear();
  }
  draw_diagnostics(status.diagnostics);
  if (status.shaders.empty()) return;

  if (ImGui::CollapsingHeader("Parameters", ImGuiTreeNodeFlags_DefaultOpen)) {
    draw_parameters(status.shaders, runtime.parameters(memory.selected));
  }
  if (ImGui::CollapsingHeader("Last reload", ImGuiTreeNodeFlags_DefaultOpen)) draw_reload(status);
  for (const Shader& shader : status.shaders) {
    const std::string title = "Module: " + std::string(to_string(shader.reflection.stage));
    ImGui::PushID(title.c_str());
    const bool is_last = &shader == &status.shaders.back();
    if (ImGui::CollapsingHeader(title.c_str(), is_last ? ImGuiTreeNodeFlags_DefaultOpen : 0)) {
      draw_module(shader, memory.listings);
    }
    ImGui::PopID();
  }
}

}  // namespace

void draw_inspector(Runtime& runtime, bool* open) {
  std::shared_ptr<void>& kept = detail::Debugger(runtime).memory();
  if (!kept) kept = std::make_shared<Memory>();
  Memory& memory = *static_cast<Memory*>(kept.get());

  ImGui::SetNextWindowSize({34 * ImGui::GetFontSize(), 48 * ImGui::GetFontSize()}, ImGuiCond_FirstUseEver);
  if (ImGui::Begin("Kiln", open)) {
    const std::span<const Pipeline> pipelines = runtime.pipelines();
    if (pipelines.empty()) {
      ImGui::TextDisabled("No shader is loaded.");
    } else {
      if (!std::ranges::binary_search(pipelines, memory.selected)) memory.selected = pipelines.front();
      draw_pipeline_list(runtime, memory.selected);
      draw_pipeline(runtime, memory);
    }
  }
  ImGui::End();
}

}  // namespace kiln
