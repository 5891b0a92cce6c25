// The inspector's parts. They use only ImGui and Kiln's installed headers, so that a host can compile them
// against its own ImGui.
#pragma once

#include <bitset>
#include <tuple>

#include <kiln/debug.hpp>
#include <kiln/inspector.hpp>
#include <kiln/introspection.hpp>

#include "descriptions.hpp"
#include "documents.hpp"
#include "find_bar.hpp"
#include "probe_state.hpp"
#include "syntax.hpp"
#include "texture_field.hpp"

namespace kiln::inspector {

/// The main window's width at first, in font sizes.
inline constexpr float main_window_ems = 34;

/// Something worked out from one revision of one pipeline.
template <class T>
struct Derived {
  template <class Make>
  const T& get(Pipeline pipeline, std::uint64_t revision, std::size_t choice, const Make& make) {
    if (const std::tuple now{pipeline, revision, choice}; key != now) {
      key = now;
      value = make();
    }
    return value;
  }

  std::tuple<Pipeline, std::uint64_t, std::size_t> key;
  T value;
};

/// The first of the listings that can stand beside the source. Those of introspection::Language follow.
inline constexpr int beside_spirv = 1;

struct CodeState {
  /// Of a float literal, with Ctrl.
  struct Drag {
    Literal literal;
    /// The literal's place in the text now, and what stood there at first.
    TextRange range;
    std::string original;
    float mouse_x = 0;
    /// The text's, after the drag's last change. Any other change ends the drag.
    std::uint64_t revision = 0;
  };
  /// The mouse button is down, and selects from this range on.
  struct Press {
    TextRange range;
    int clicks = 0;
  };

  std::filesystem::path file;
  /// While this one is selected, the file stays in view though it may not be one of its own.
  std::optional<Pipeline> kept_for;
  /// In the last frame.
  const TextFile* shown = nullptr;
  /// On ImGui's clock.
  double next_look_at_disk = 0;
  /// The cursor's, from 1. The listing marks it too.
  std::uint32_t line = 0;
  /// Of the last `go_to`, from 1. It is 0 if that named none.
  std::uint32_t column = 0;
  /// These ask for the cursor to go to that line and column, and for the listing to scroll there.
  bool scroll_source = false;
  bool scroll_listing = false;

  bool has_keyboard = false;
  bool wants_keyboard = false;
  /// From a keystroke until the pointer moves, so that no tooltip covers what is being typed.
  bool hides_tips = false;
  /// How many lines a page has, and how many the keys have scrolled by in this frame.
  std::ptrdiff_t page_lines = 1;
  std::ptrdiff_t paged_lines = 0;
  std::optional<Press> press;
  std::optional<Drag> drag;
  FindBar find;

  /// A position in the menu of what stands beside the source.
  int beside = 0;
  Derived<Listing> listing;
  bool is_open = false;
  std::optional<bool> set_open;
  Diagnostics save_errors;
};

struct ImagesState {
  std::string name;
  InspectorHost::Look look;
  /// 1 fits the image.
  float zoom = 1;
  /// In fractions of the image.
  ImVec2 centre{0.5F, 0.5F};
  /// The user's word on whether the image holds linear light.
  std::optional<bool> encode_srgb;
};

struct BuffersState {
  std::string title;
  std::uint64_t first_row = 0;
};

struct PassHistory {
  std::array<float, 120> milliseconds{};
  std::size_t count = 0;
};

/// Which pipelines pass the filter.
struct PipelineFilter {
  /// Tries them all when the text or the list changes. Otherwise a few are tried in each frame, in turn.
  std::vector<Pipeline> run(Runtime& runtime);

  ImGuiTextFilter filter;
  std::string text;
  std::vector<Pipeline> tried;
  std::vector<bool> passes;
  std::size_t next = 0;
};

struct UiState : ToolState {
  /// As of the last frame: the display, and the main window on it.
  ImVec2 display;
  ImVec2 place;
  ImVec2 size;
  Pipeline selected;
  /// By which it is found again, if the host replaces the pipeline.
  std::string selected_name;
  PipelineFilter search;
  std::optional<Panel> wanted_tab;
  /// So far in this frame, by `Panel`.
  std::bitset<32> drawn;
  double timeline_seconds = 0;
  TextFiles documents;
  Derived<std::vector<std::string>> changes;
  CodeState code;
  TextureField texture_field;
  ImagesState images;
  BuffersState buffers;
  ProbeState probe;
  std::map<Pipeline, PassHistory> pass_times;
};

[[nodiscard]] UiState& memory_of(Runtime& runtime);

/// What every panel gets.
struct View {
  Runtime& runtime;
  Debugger debugger;
  const InspectorHost& host;
  UiState& memory;

  [[nodiscard]] const PipelineStatus& status() const { return runtime.status(memory.selected); }
  /// Opens the Code window there.
  void go_to(const std::string& file, std::uint32_t line, std::uint32_t column = 0) const;
  /// Asks for one of the tabs to be selected.
  void show(Panel panel) const { memory.wanted_tab = panel; }
};

[[nodiscard]] View view_of(Runtime& runtime, const InspectorHost& host);

/// A word for how its newest save fared, and a colour. It needs no ImGui context.
[[nodiscard]] std::pair<const char*, ImU32> state_of(const PipelineStatus& status);

/// Whether the selected pipeline's colours are linear light, which a swatch must encode.
[[nodiscard]] bool works_in_linear_light(const View& view);

/// Probes the selected pipeline at a point that counts from the picture's top left.
void probe_at(const View& view, ImVec2 point);
/// Rings the probed place, in a picture whose top left is at `origin`.
void draw_probe_mark(const View& view, ImDrawList& canvas, ImVec2 origin);
/// Takes clicks on a picture that lies behind all windows.
void pick_from_background(const View& view);

// These fill the current window, but for `draw_code_window`.
void draw_pipeline_list(const View& view);
void draw_pipeline_menu(const View& view);
void draw_problems(const View& view);
void draw_parameters(const View& view);
void draw_variants(const View& view);
void draw_modules(const View& view);
void draw_cost(const View& view);
void draw_layouts(const View& view);
void draw_images(const View& view);
void draw_buffers(const View& view);
void draw_probe(const View& view);
void draw_transport(const View& view);
void record_pass_times(const View& view);
void draw_times(const View& view);
void draw_code(const View& view);
void draw_code_window(const View& view);
void draw_listing(const View& view, int beside);
/// As a child window of that size.
void draw_source(const View& view, TextFile& document, ImVec2 size);

/// Draws what the probe or the NaN finder says of a line, from `pen` on. Returns the x at which that ends.
float draw_line_values(const View& view, const std::string& file, std::uint32_t line, ImVec2 pen);
/// Says which value the picture shows in place of its colours. Empty if it has its own.
[[nodiscard]] std::string picture_caption(Debugger debugger);

}  // namespace kiln::inspector
