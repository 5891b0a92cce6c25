// Choosing an invocation to probe, or watching for NaNs, and what came of it.
#include <algorithm>
#include <cmath>

#include "probe_values.hpp"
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

/// A value that is painted stays so.
void start_probe(const View& view, Watch::Kind kind, std::array<std::uint32_t, 3> place,
                 std::uint32_t invocation = 0) {
  ProbeState& state = view.memory.probe;
  (kind == Watch::Kind::vertex ? state.vertex : state.place) = place;
  const std::optional<Watch>& before = view.debugger.watched();
  const bool goes_on = before && before->kind == kind && before->pipeline == view.memory.selected;
  if (!goes_on) {
    state.seeks_values = true;
    state.was_code_open = view.memory.code.is_open;
    view.memory.code.set_open = true;
    if (view.host.clock != nullptr) view.host.clock->paused = true;
  }
  Watch watch = goes_on ? *before : Watch{view.memory.selected, kind};
  watch.place = place;
  watch.invocation = invocation;
  view.debugger.watch(watch);
}

void draw_nans(const View& view, std::span<const NanSource> sources, bool is_compute) {
  if (sources.empty()) return coloured(good_colour, "This pipeline wrote no NaN in this frame.");
  remark("Its NaNs are magenta. Each was made or read at one of these lines; click one to probe it.");
  for (const NanSource& source : sources) {
    const std::array<std::uint32_t, 3>& at = source.example;
    std::string place = std::to_string(at[0]) + ", " + std::to_string(at[1]);
    if (is_compute && at[2] != 0) place += ", " + std::to_string(at[2]);
    if (!link(error_colour, place_in_source(source.file, source.line) + ", as at " + place)) continue;
    view.go_to(source.file, source.line);
    // This ends the report that the loop is reading.
    start_probe(view, Watch::Kind::values, at, Watch::with_nan);
    view.memory.probe.seeks_values = false;
    return;
  }
}

bool is_watching(const View& view, Watch::Kind kind) {
  return view.debugger.watched() && view.debugger.watched()->kind == kind;
}

void draw_watch_choice(const View& view, bool is_compute, bool has_vertices) {
  ProbeState& state = view.memory.probe;
  if (bool on = is_watching(view, Watch::Kind::nans); ImGui::Checkbox("NaNs", &on))
    view.debugger.watch(on ? std::optional(Watch{view.memory.selected, Watch::Kind::nans}) : std::nullopt);
  tip("Mark the pixels that get a NaN, and name the line that made it");
  const auto offer = [&](const char* label, Watch::Kind kind, const std::array<std::uint32_t, 3>& place) {
    ImGui::SameLine();
    if (bool on = is_watching(view, kind); ImGui::Checkbox(label, &on))
      on ? start_probe(view, kind, place) : view.debugger.watch(std::nullopt);
  };
  offer(is_compute ? "Invocation" : "Pixel", Watch::Kind::values, state.place);
  const bool is_vertex = is_watching(view, Watch::Kind::vertex);
  if (has_vertices || is_vertex) offer("Vertex", Watch::Kind::vertex, state.vertex);

  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  std::array place = is_vertex ? state.vertex : state.place;
  if (!is_compute) place[2] = 0;
  if (ImGui::InputScalarN("##place", ImGuiDataType_U32, place.data(), is_compute ? 3 : 2))
    start_probe(view, is_vertex ? Watch::Kind::vertex : Watch::Kind::values, place);
  const char* const built_in = is_compute ? "gl_GlobalInvocationID" : "gl_FragCoord";
  tip(is_vertex ? "gl_VertexIndex and gl_InstanceIndex" : built_in);
}

void draw_painting(const View& view) {
  Watch watch = *view.debugger.watched();
  const std::string caption = picture_caption(view.debugger);
  if (ImGui::Button("Stop")) watch.painted.reset();
  tip("Show the shader's own colours again");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ems(8));
  const float speed = std::max(std::abs(watch.paint_range[1] - watch.paint_range[0]), 0.001F) / 200;
  ImGui::DragFloat2("##range", watch.paint_range.data(), speed, 0, 0, "%.4g",
                    ImGuiSliderFlags_NoRoundToFormat);
  tip("The numbers that are shown as black and as white");
  ImGui::SameLine();
  if (!caption.empty()) {
    coloured(warning_colour, caption);
  } else if (view.debugger.report().ready) {
    coloured(warning_colour, "The shader lacks that value now, or writes no colour of floats to show it in.");
  } else {
    ImGui::NewLine();
  }
  view.debugger.watch(watch);
}

}  // namespace

void probe_at(const View& view, ImVec2 point) {
  start_probe(view, Watch::Kind::values, PictureMap(view, view.memory.selected).place_at(point));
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

void draw_probe(const View& view) {
  const Pipeline pipeline = view.memory.selected;
  if (const std::optional<Watch> watch = view.debugger.watched(); watch && watch->pipeline != pipeline)
    view.debugger.watch(Watch{pipeline, watch->kind, watch->place});
  const std::span<const Shader> shaders = view.status().shaders;
  const bool is_compute = !shaders.empty() && shaders.back().reflection.stage == Stage::compute;
  draw_watch_choice(view, is_compute, !shaders.empty() && shaders.front().reflection.stage == Stage::vertex);
  if (can_paint(view) && view.debugger.watched()->painted) draw_painting(view);

  const WatchReport& report = view.debugger.report();
  if (!view.debugger.watched()) {
    remark("Click the picture to see what each line computed there, with the first " +
           std::to_string(max_probed_runs) + " runs of a loop.");
  } else if (!report.errors.empty()) {
    coloured(error_colour, to_string(report.errors));
  } else if (!report.ready && report.trace.chosen == 0) {
    remark("Waiting for the instrumented pipeline to draw.");
  } else if (is_watching(view, Watch::Kind::nans)) {
    draw_nans(view, report.nans, is_compute);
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
