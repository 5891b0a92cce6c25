// Dear ImGui windows on a runtime's pipelines. They work with ImGui 1.86 and later. docs/inspector.md is the
// manual.
#pragma once

#include <array>

#include <imgui.h>

#include <kiln/file_drop.hpp>
#include <kiln/keystroke.hpp>
#include <kiln/runtime.hpp>
#include <kiln/unsaved_edit.hpp>

namespace kiln {

/// What only the host knows. Every part is optional, and is used during the one call that it is passed to.
struct InspectorHost {
  struct Pass {
    Pipeline pipeline;
    /// Of what it draws to, so that a click finds its pixel. Zeros stand for the picture's size.
    std::array<std::uint32_t, 2> size{};
    std::optional<double> gpu_milliseconds;
    /// Its colours are encoded for the display later on, so their swatches must be too.
    bool linear_light = false;
  };

  struct Image {
    std::string name;
    std::string format;
    /// The third counts layers, faces or slices.
    std::array<std::uint32_t, 3> size{1, 1, 1};
    std::uint32_t levels = 1;
    /// Its slices halve from level to level, as layers and faces do not.
    bool is_volume = false;
    /// A shader reads linear light from it, as from any sRGB format.
    bool linear_light = false;

    [[nodiscard]] std::array<std::uint32_t, 3> size_of_level(std::uint32_t level) const {
      const auto side = [&](std::uint32_t full) { return full >> level > 1 ? full >> level : 1; };
      return {side(size[0]), side(size[1]), is_volume ? side(size[2]) : size[2]};
    }
  };
  /// In texels, from an image's top left.
  struct Area {
    std::array<std::uint32_t, 2> start{};
    std::array<std::uint32_t, 2> size{};
  };
  /// How the user wants to see an image. A host may ignore what it cannot do.
  struct Look {
    std::uint32_t layer = 0;
    std::array<bool, 4> channels{true, true, true, false};
    /// In stops.
    float exposure = 0;
    /// The texel to read, from the top left.
    std::array<std::uint32_t, 2> pointer{};
    /// What the zoom leaves in view.
    Area visible;
    /// The mip level, whose texels and slices the others count.
    std::uint32_t level = 0;
    /// Red, green and blue are to be encoded as sRGB, after the exposure.
    bool encode_srgb = false;
  };
  struct Picture {
    ImTextureID texture{};
    std::optional<std::array<double, 4>> under_pointer;
    /// What the texture covers, at any resolution, if not the whole image.
    std::optional<Area> area;
  };

  struct Sampler {
    /// A binding, or one element of it, as in "layers[2]".
    std::string name;
    /// What is bound there, in a few words. Empty for nothing, or a placeholder.
    std::string source;
    /// The one that the user has chosen, if any.
    std::filesystem::path picture;
    bool is_srgb = false;
    bool is_used = true;
    /// The picture cannot be used.
    bool has_failed = false;
  };
  /// For a host that lets the user give pictures to samplers.
  struct Textures {
    std::function<std::vector<Sampler>(Pipeline)> samplers;
    /// An empty path takes the choice back. Without `srgb`, the file says how it is coded.
    std::function<Result<void>(Pipeline, const std::string& sampler, const std::filesystem::path& picture,
                               std::optional<bool> srgb)>
        choose;
    /// Optional. A square picture as a display takes it, or a null texture.
    std::function<ImTextureID(Pipeline, const std::string& sampler)> thumbnail;
    /// Where the file picker starts.
    std::filesystem::path folder;
  };

  struct Buffer {
    std::string name;
    /// Its block's, as reflected.
    std::span<const Member> members;
    std::uint64_t size = 0;
  };

  /// The inspector changes it, and the host obeys.
  struct Clock {
    /// In seconds.
    double time = 0;
    bool paused = false;
    /// Asks for one more frame. The host clears it.
    bool step = false;
    /// Asks for the first frame again, with simulations started over. The host clears it.
    bool restart = false;
  };

  /// For a host that has keys for the windows, or keeps clear of them. The inspector keeps it up to date.
  struct Windows {
    /// The host may change it too.
    bool code_is_open = false;
    /// In ImGui's units.
    float main_width = 0;
  };

  /// One of the host's own, which comes before the inspector's.
  struct Tab {
    const char* title = "";
    std::function<void()> draw;
    /// Selects it in this frame.
    bool comes_forward = false;
  };

  std::vector<Pass> passes;
  std::vector<Image> images;
  std::vector<Buffer> buffers;
  Clock* clock = nullptr;
  Windows* windows = nullptr;
  /// The whole picture's size on the display, in ImGui's units. Zeros stand for the display's.
  /// `draw_inspector` takes the picture to start at the top left.
  ImVec2 picture_size;
  /// A monospace font, for a host whose usual one is not.
  ImFont* code_font = nullptr;
  FileDrop* drop = nullptr;
  /// The host's own errors and warnings, to list with the pipelines'.
  Diagnostics diagnostics;
  /// Files to offer for editing, besides the selected pipeline's.
  std::vector<std::filesystem::path> files;
  std::vector<Tab> tabs;

  /// These two are asked once a frame at most, and may answer with nothing or false until the device has
  /// delivered.
  std::function<std::optional<Picture>(const Image&, const Look&)> show_image;
  std::function<bool(const Buffer&, std::uint64_t offset, std::span<std::byte> bytes)> read_buffer;

  std::function<void(const std::filesystem::path& file, std::uint32_t line)> open_in_editor;
  /// While the code editor has the keyboard, it calls this until it gets nothing. With it, keys and text keep
  /// their order however slow the frame, and any character can be typed. Without it, the editor reads
  /// ImGui's.
  std::function<std::optional<Keystroke>()> next_keystroke;
  /// Set it while there are parameters to save.
  std::function<void()> save_parameters;
  /// The host's own keys, and what they do, for the inspector's list.
  std::span<const std::pair<const char*, const char*>> shortcuts;
  /// Whether the host fills a block's top-level member itself, as it does a matrix or the time. Such members
  /// are folded away, under the user's own.
  std::function<bool(Pipeline, std::string_view block, const Member&)> fills;
  std::optional<Textures> textures;
};

enum class Panel : std::uint8_t {
  /// Play, step, restart and the time, in one row.
  transport,
  /// The searchable list, in which the user selects the pipeline that most other panels show.
  pipelines,
  /// The same as a drop-down list.
  pipeline_menu,
  /// A button that lists the keys.
  shortcuts,
  /// The errors and warnings of all pipelines, each once.
  problems,
  code,
  /// All that follow, as tabs.
  tabs,
  parameters,
  module,
  layouts,
  images,
  buffers,
  probe,
  time,
};

/// Call it between ImGui::NewFrame and ImGui::Render. As with ImGui::Begin, `open` adds a close button.
void draw_inspector(Runtime& runtime, bool* open = nullptr);
void draw_inspector(Runtime& runtime, const InspectorHost& host, bool* open = nullptr);

/// For a host that puts single panels in windows of its own, in place of `draw_inspector`. Make one in each
/// of ImGui's frames:
///
///   const kiln::InspectorPanels panels(runtime, host);
///   if (panels.take_code_request()) ImGui::SetNextWindowFocus();
///   if (ImGui::Begin("Shader")) panels.draw(kiln::Panel::code);
///   ImGui::End();
class InspectorPanels {
 public:
  /// It refers to both.
  InspectorPanels(Runtime& runtime, const InspectorHost& host);
  InspectorPanels(Runtime& runtime, InspectorHost&& host) = delete;

  /// Fills the rest of the current window. Draw each panel once a frame at most, by itself or as a tab.
  void draw(Panel panel) const;
  /// So far in this frame.
  [[nodiscard]] bool was_drawn(Panel panel) const;
  /// Selects one of the tabs, when they are next drawn.
  void show(Panel panel) const;
  /// The file that the Code panel has gone to since the last call, as after a click on an error. The host
  /// should bring that panel forward. The path is empty if the panel has yet to choose one.
  [[nodiscard]] std::optional<std::filesystem::path> take_code_request() const;

  /// Probes the selected pipeline at a point that counts from the picture's top left, in ImGui's units.
  void probe_at(ImVec2 point) const;
  /// Rings the probed place, in a picture whose top left is at `origin`.
  void draw_probe_mark(ImDrawList& canvas, ImVec2 origin) const;

 private:
  Runtime& runtime_;
  const InspectorHost& host_;
};

/// The files that were edited in the inspector and not saved, with their new bytes. Look before closing.
[[nodiscard]] std::map<std::filesystem::path, std::string> unsaved_sources(Runtime& runtime);

/// The same, in a form that `restore_source` takes in a later run. That previews the text, and saves nothing.
[[nodiscard]] std::vector<UnsavedEdit> unsaved_edits(Runtime& runtime);
void restore_source(Runtime& runtime, const UnsavedEdit& edit);

/// Saves them, but for any that has changed on disk meanwhile: that is an error until the user has chosen.
[[nodiscard]] Result<void> save_sources(Runtime& runtime);

}  // namespace kiln
