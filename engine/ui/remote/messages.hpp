// What a window and the inspectors that it shows tell each other. Both sides come from one build.
#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include <kiln/unsaved_edit.hpp>

#include "engine/ui/common/drawing.hpp"
#include "engine/ui/remote/input.hpp"

namespace kiln::remote {

/// The room that an inspector has, in ImGui's units. With none it is not shown, and draws nothing.
struct Display {
  float width = 0;
  float height = 0;
  float content_scale = 1;
  float framebuffer_scale = 1;

  [[nodiscard]] bool is_shown() const { return width > 0 && height > 0; }
  bool operator==(const Display&) const = default;
};

using ToInspector = std::variant<Display, Input>;

/// An inspector's first message. It comes again when it changes.
struct Introduction {
  /// What the device has done so far. The window prefers the later ones.
  enum class Work : std::uint8_t { none, submits, presents };

  std::string program;
  std::string device;
  Work work = Work::none;
  /// Why it cannot draw, if so.
  std::string refusal;

  bool operator==(const Introduction&) const = default;
};

/// Textures are sent again each time that their inspector comes to be shown.
struct Texture {
  ImTextureID id{};
  Picture picture;
};

struct Frame {
  ui::Drawing drawing;
  ImGuiMouseCursor cursor = ImGuiMouseCursor_Arrow;

  bool operator==(const Frame&) const = default;
};

/// How many inputs have been acted on in all.
struct Handled {
  std::uint64_t inputs = 0;
};

/// For the clipboard.
struct Copy {
  std::string text;
};

struct OpenInEditor {
  std::filesystem::path file;
  std::uint32_t line = 0;
};

/// All that would be lost with the inspector's process, which the window then keeps.
struct Unsaved {
  std::vector<UnsavedEdit> edits;
};

/// The user has asked to close the window, and has said what becomes of unsaved text.
struct Close {};

using ToWindow = std::variant<Introduction, Texture, Frame, Handled, Copy, OpenInEditor, Unsaved, Close>;

[[nodiscard]] std::string encode(const ToInspector& message);
[[nodiscard]] std::string encode(const ToWindow& message);

/// These give nothing for bytes that are cut short or run on, or for what would be unsafe to draw.
[[nodiscard]] std::optional<ToInspector> decode_for_inspector(std::string_view bytes);
[[nodiscard]] std::optional<ToWindow> decode_for_window(std::string_view bytes);

}  // namespace kiln::remote
