// Choosing an invocation to probe, or watching for NaNs, and what came of it.
#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

/// Between the display, and the FragCoord or invocation that draws there.
struct PictureMap {
  PictureMap(const View& view, Pipeline pipeline) {
    const ImGuiIO& io = ImGui::GetIO();
    shown = view.host.picture_size.x > 0 ? view.host.picture_size : io.DisplaySize;
    drawn = {shown.x * io.DisplayFramebufferScale.x, shown.y * io.DisplayFramebufferScale.y};
    const auto pass = std::ranges::find(view.host.passes, pipeline, &InspectorHost::Pass::pipeline);
    if (pass != view.host.passes.end() && pass->size[0] != 0)
      drawn = {static_cast<float>(pass->size[0]), static_cast<float>(pass->size[1])};
    const std::span<const Shader> shaders = view.runtime.status(pipeline).shaders;
    flipped = !shaders.empty() && shaders.back().upside_down;
  }

  [[nodiscard]] std::array<std::uint32_t, 3> place_at(ImVec2 point) const {
    const auto cell = [](float fraction, float count) {
      return static_cast<std::uint32_t>(std::clamp(fraction * count, 0.0F, count - 1));
    };
    const float down = (point.y + 0.5F) / shown.y;
    return {cell((point.x + 0.5F) / shown.x, drawn.x), cell(flipped ? 1 - down : down, drawn.y), 0};
  }

  [[nodiscard]] ImVec2 point_of(const std::array<std::uint32_t, 3>& place) const {
    const float down = (static_cast<float>(place[1]) + 0.5F) / drawn.y;
    return {(static_cast<float>(place[0]) + 0.5F) / drawn.x * shown.x, (flipped ? 1 - down : down) * shown.y};
  }

  ImVec2 shown;
  ImVec2 drawn;
  bool flipped = false;
};

void start_probe(const View& view, const std::array<std::uint32_t, 3>& place) {
  view.memory.probe_place = place;
  const std::optional<Watch>& before = view.debugger.watched();
  if (!before || before->kind != Watch::Kind::values) {
    view.memory.seeks_values = !view.memory.code.is_open;
    view.memory.code.set_open = true;
    if (view.host.clock != nullptr) view.host.clock->paused = true;
  }
  view.debugger.watch(Watch{view.memory.selected, Watch::Kind::values, place});
}

std::string place_in_source(const std::string& file, std::uint32_t line) {
  return line == 0 ? "(no line)" : to_utf8(utf8_path(file).filename()) + ':' + std::to_string(line);
}

/// A vector of floats gives up digits before it gives up components.
std::string last_run_within(const ProbedValue& value, float width) {
  std::string text = format_run(value, value.runs.size() - 1);
  const std::vector<double> run(value.runs.back().begin(), value.runs.back().end());
  if (value.base == BaseType::floating && run.size() > 1) {
    for (int digits = 6; digits >= 3 && ImGui::CalcTextSize(text.c_str()).x > width; --digits)
      text = '(' + format_numbers(run, false, digits) + ')';
  }
  return shortened(std::move(text), width);
}

void draw_trace(const View& view, const ProbeTrace& trace) {
  if (trace.invocations == 0) return remark("This pipeline ran nothing there in this frame.");
  if (trace.invocations > 1)
    remark(std::to_string(trace.invocations) +
           " invocations ran there. This is the nearest, or else the last, of the first 8.");
  if (trace.truncated) coloured(warning_colour, "The trace is full, so its end is missing.");
  if (!trace.values.empty() && std::exchange(view.memory.seeks_values, false))
    view.go_to(trace.values.back().file, trace.values.back().line);
  const float name_width = ImGui::GetContentRegionAvail().x / 4;
  if (!begin_table("values", {"line", "name", "runs", "last value recorded"})) return;
  bool has_tooltip = false;
  for_visible_rows(trace.values.size(), [&](std::size_t at) {
    const ProbedValue* value = &trace.values[at];
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(at));
    if (ImGui::Selectable(std::to_string(value->line).c_str(), false, ImGuiSelectableFlags_SpanAllColumns))
      view.go_to(value->file, value->line);
    ImGui::PopID();
    // Rows may overlap by a pixel.
    if (ImGui::IsItemHovered() && !std::exchange(has_tooltip, true)) {
      ImGui::BeginTooltip();
      ImGui::TextDisabled("%s", place_in_source(value->file, value->line).c_str());
      draw_runs({&value, 1});
      ImGui::EndTooltip();
    }
    row({shortened(value->name, name_width, Keep::end), std::to_string(value->run_count)});
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(last_run_within(*value, ImGui::GetContentRegionAvail().x).c_str());
  });
  ImGui::EndTable();
}

void draw_nans(const View& view, std::span<const NanSource> sources) {
  if (sources.empty()) return coloured(good_colour, "This pipeline wrote no NaN in this frame.");
  remark("Its NaNs are magenta. Each was made or read at one of these lines; click one to probe it.");
  for (const NanSource& source : sources) {
    const std::array<std::uint32_t, 3>& at = source.example;
    std::string place = std::to_string(at[0]) + ", " + std::to_string(at[1]);
    if (at[2] != 0) place += ", " + std::to_string(at[2]);
    if (!link(error_colour, place_in_source(source.file, source.line) + ", as at " + place)) continue;
    view.go_to(source.file, source.line);
    // This ends the report that the loop is reading.
    start_probe(view, std::array(at));
    view.memory.seeks_values = false;
    return;
  }
}

}  // namespace

void probe_at(const View& view, ImVec2 point) {
  start_probe(view, PictureMap(view, view.memory.selected).place_at(point));
}

/// An unseen window behind all others, so that the host does not take the click too.
void pick_from_background(const View& view) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(PictureMap(view, view.memory.selected).shown);
  ImGui::Begin("##probe", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoSavedSettings |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
  const bool pressed = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                       ImGui::IsWindowFocused() && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  const bool clicked = ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (pressed || clicked) probe_at(view, ImGui::GetIO().MousePos);
  ImGui::End();
}

void draw_runs(std::span<const ProbedValue* const> values) {
  constexpr std::size_t most_values = 8;
  values = values.first(std::min(values.size(), most_values));
  std::size_t runs = 0;
  std::uint32_t ran = 0;
  for (const ProbedValue* value : values) {
    runs = std::max(runs, value->runs.size());
    ran = std::max(ran, value->run_count);
  }
  // In two halves side by side, if one column would not fit the display.
  const std::size_t halves =
      static_cast<float>(runs) * ems(1.3F) > ImGui::GetIO().DisplaySize.y * 0.8F ? 2 : 1;
  const std::size_t height = (runs + halves - 1) / halves;
  if (!ImGui::BeginTable("runs", static_cast<int>(halves * (values.size() + 1)),
                         ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit))
    return;
  for (std::size_t half = 0; half < halves; ++half) {
    ImGui::TableSetupColumn("run");
    for (const ProbedValue* value : values) ImGui::TableSetupColumn(value->name.c_str());
  }
  ImGui::TableHeadersRow();
  for (std::size_t cell = 0; cell < halves * height; ++cell) {
    const std::size_t run = cell / halves + cell % halves * height;
    ImGui::TableNextColumn();
    if (run < runs) ImGui::TextDisabled("%zu", run + 1);
    for (const ProbedValue* value : values) row({run < value->runs.size() ? format_run(*value, run) : ""});
  }
  ImGui::EndTable();
  if (ran > runs) ImGui::TextDisabled("The first %zu of %u runs.", runs, ran);
}

void draw_probe(const View& view) {
  const Pipeline pipeline = view.memory.selected;
  if (std::optional<Watch> watch = view.debugger.watched(); watch && watch->pipeline != pipeline) {
    watch->pipeline = pipeline;
    view.debugger.watch(watch);
  }
  const auto is_watching = [&](Watch::Kind kind) {
    return view.debugger.watched() && view.debugger.watched()->kind == kind;
  };
  const std::span<const Shader> shaders = view.status().shaders;
  const bool is_compute = !shaders.empty() && shaders.back().reflection.stage == Stage::compute;

  if (bool on = is_watching(Watch::Kind::nans); ImGui::Checkbox("NaNs", &on))
    view.debugger.watch(on ? std::optional(Watch{pipeline, Watch::Kind::nans}) : std::nullopt);
  tip("Mark the pixels that get a NaN, and name the line that made it");
  ImGui::SameLine();
  if (bool on = is_watching(Watch::Kind::values); ImGui::Checkbox(is_compute ? "Invocation" : "Pixel", &on))
    on ? start_probe(view, view.memory.probe_place) : view.debugger.watch(std::nullopt);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::InputScalarN("##place", ImGuiDataType_U32, view.memory.probe_place.data(), is_compute ? 3 : 2))
    start_probe(view, view.memory.probe_place);
  tip(is_compute ? "gl_GlobalInvocationID" : "gl_FragCoord");

  const WatchReport& report = view.debugger.report();
  if (!view.debugger.watched()) {
    remark("Click the picture to see what each line computed there, with the first " +
           std::to_string(max_probed_runs) + " runs of a loop.");
  } else if (!report.errors.empty()) {
    coloured(error_colour, to_string(report.errors));
  } else if (!report.ready && report.trace.values.empty()) {
    remark("Waiting for the instrumented pipeline to draw.");
  } else if (is_watching(Watch::Kind::nans)) {
    draw_nans(view, report.nans);
  } else {
    draw_trace(view, report.trace);
  }
}

void draw_probe_mark(const View& view, ImDrawList& canvas, ImVec2 origin) {
  const std::optional<Watch>& watch = view.debugger.watched();
  if (!watch || watch->kind != Watch::Kind::values) return;
  const ImVec2 within = PictureMap(view, watch->pipeline).point_of(watch->place);
  const ImVec2 point{origin.x + within.x, origin.y + within.y};
  canvas.AddCircle(point, ems(0.5F), IM_COL32_BLACK, 0, ems(0.3F));
  canvas.AddCircle(point, ems(0.5F), probe_colour, 0, ems(0.13F));
}

}  // namespace kiln::inspector
