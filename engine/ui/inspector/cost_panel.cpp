// The driver's figures for a pipeline, and how the last edit changed them.
#include <algorithm>
#include <cmath>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

using Figures = std::span<const PipelineStatistic>;

constexpr const char* what_is_counted =
    "The driver's figures for one whole pipeline of the shaders as they are written, on this device. Kiln's "
    "loop budget, instant number edits and probes are not counted.";

std::string spell_figure(double value) { return format_numbers({&value, 1}, value == std::floor(value)); }

/// Empty if it is the same, or was not there before.
std::string change_of(const PipelineStatistic& figure, Figures previous) {
  const auto before = std::ranges::find_if(previous, [&](const PipelineStatistic& other) {
    return other.executable == figure.executable && other.name == figure.name;
  });
  if (before == previous.end() || before->value == figure.value) return {};
  return (figure.value > before->value ? "+" : "") + spell_figure(figure.value - before->value) + " (was " +
         spell_figure(before->value) + ")";
}

/// The graph editor makes each value of an open graph a uniform, named _0, _1 and so on.
bool has_lifted_graph_values(const Shader& shader) {
  const auto is_lifted = [](const Member& member) { return member.name.starts_with('_'); };
  return std::ranges::any_of(shader.reflection.bindings, [&](const Binding& binding) {
    return binding.name == "Parameters" && std::ranges::any_of(binding.members, is_lifted);
  });
}

void draw_executable(Figures figures, Figures previous, bool is_open_at_first) {
  const auto has_changed = [&](const PipelineStatistic& one) { return !change_of(one, previous).empty(); };
  const char* name = figures.front().executable.c_str();
  const char* verdict = previous.empty()                            ? ""
                        : std::ranges::any_of(figures, has_changed) ? ": changed by the last edit"
                                                                    : ": as before the last edit";
  if (!ImGui::TreeNodeEx(name, is_open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0, "%s%s", name, verdict))
    return;
  if (begin_table("figures", {"figure", "now", "change"})) {
    for (const PipelineStatistic& figure : figures) {
      row({figure.name});
      tip(figure.description);
      row({spell_figure(figure.value)});
      // Only the driver knows whether more is better, as it is for occupancy, so no colour says good or bad.
      ImGui::PushStyleColor(ImGuiCol_Text, warning_colour);
      row({change_of(figure, previous)});
      ImGui::PopStyleColor();
    }
    ImGui::EndTable();
  }
  ImGui::TreePop();
}

}  // namespace

void draw_cost(const View& view) {
  const bool is_open = ImGui::CollapsingHeader("Cost", ImGuiTreeNodeFlags_DefaultOpen);
  tip(what_is_counted);
  if (!is_open) return;
  const StatisticsState state = view.runtime.request_statistics(view.memory.selected);
  if (!state.unavailable.empty()) return remark("No figures: " + state.unavailable + ".");
  remark(state.is_current ? "Of the shaders as written, without Kiln's additions." : "Measuring...");
  if (std::ranges::any_of(view.status().shaders, has_lifted_graph_values)) {
    coloured(warning_colour,
             "The editor makes the graph's values uniforms, and that is counted here. As constants they may "
             "cost less.");
  }

  // An earlier save's figures stay meanwhile, dimmed, so that the panel does not jump at each edit.
  ImGui::BeginDisabled(!state.is_current);
  for (Figures rest = view.status().statistics; !rest.empty();) {
    const auto is_another = [&](const PipelineStatistic& one) {
      return one.executable != rest[0].executable;
    };
    const Figures own(rest.begin(), std::ranges::find_if(rest, is_another));
    rest = rest.subspan(own.size());
    draw_executable(own, view.status().previous_statistics, rest.empty());
  }
  ImGui::EndDisabled();
}

}  // namespace kiln::inspector
