// A Dear ImGui node editor for one .graph.json. It works with ImGui 1.86 and later.
//
//   auto editor = kiln::GraphEditor::open(runtime, {.file = "rust.graph.json"});
//   // every frame, in windows of the host's:
//   editor->draw_canvas();
//   editor->draw_properties();
//
// The runtime's pipelines show each edit at once, saved or not. While the editor is open, the graph's values
// are members of its block `Parameters`, so the host must fill that block with `apply_defaults`, from the
// shaders that `Runtime::status` gives in that frame.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <imgui.h>

#include <kiln/file_drop.hpp>
#include <kiln/runtime.hpp>
#include <kiln/unsaved_edit.hpp>

namespace kiln {

/// One picture that holds every node's thumbnail.
struct ThumbnailSheet {
  /// The text of a graph that compiles to the fragment shader which draws it, as if from the edited file.
  std::string_view graph;
  /// Goes up when `graph` changes. While a value is dragged, only the shader's hints do.
  std::uint64_t revision = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

/// Lets the user choose the picture that an image node samples. The host binds textures, so it also keeps the
/// choices. `name` is the sampler's, which the shader lacks until the node is linked. Any may be empty.
struct TextureChoices {
  /// Draws the host's own field among the node's properties, as wide as the current item width.
  std::function<void(const std::string& name)> draw_field;
  /// These two serve dropped files.
  FileDrop::Filter is_picture;
  std::function<void(const std::string& name, const std::filesystem::path& picture)> choose;
  /// A node's sampler has another name now. Keep the old name's choice too, since the edit can be undone.
  std::function<void(const std::string& from, const std::string& to)> renamed;
};

/// What the host can show a surface graph on. Without any shape, the editor offers no choice.
struct PreviewMeshes {
  /// Names without an extension.
  std::vector<std::string> shapes;
  /// Empty if it reads no models.
  FileDrop::Filter is_model;
};

struct GraphEditorDesc {
  std::filesystem::path file;
  /// For the include folders, the host's nodes and its file system, as the runtime has them.
  CompileOptions compile;
  /// Called from `draw_canvas`. It returns a null texture while it has none. Without it, nodes have no
  /// pictures.
  std::function<ImTextureID(const ThumbnailSheet&)> thumbnails;
  /// The canvas takes pictures and models from it. It may be null, and must otherwise outlive the editor.
  FileDrop* drop = nullptr;
  TextureChoices textures;
  PreviewMeshes meshes;
  /// Whether the graph's colours are encoded as sRGB before they are seen. Swatches and pickers then are too.
  std::function<bool()> works_in_linear_light;
};

/// Use it on the runtime's thread, and destroy it before the runtime. Unsaved edits are lost with it.
class GraphEditor {
 public:
  /// Fails only if the file cannot be read. Any fault within it is shown.
  [[nodiscard]] static Result<GraphEditor> open(Runtime& runtime, GraphEditorDesc desc);
  ~GraphEditor();
  GraphEditor(GraphEditor&&) noexcept;
  GraphEditor& operator=(GraphEditor&&) noexcept;

  /// These fill the rest of the current ImGui window: with the nodes, and with the selected one's details.
  void draw_canvas();
  void draw_properties();
  /// Takes in a change on disk, or notes the conflict if there are unsaved edits. `draw_canvas` calls it;
  /// call it in the frames in which that is not drawn.
  void follow_file();

  /// What the user has chosen to see a surface graph on: one of PreviewMeshes::shapes, or a model's path.
  /// Empty leaves it to the host.
  [[nodiscard]] std::filesystem::path preview_mesh() const;

  /// Ask before closing while this holds.
  [[nodiscard]] bool has_unsaved_edits() const;
  /// Atomically. Fails with "graph-conflict" if the file has changed and the user has not chosen what to
  /// keep.
  [[nodiscard]] Result<void> save();
  /// The graph as it stands, for `restore` in a later run. That is an edit like any other, and saves nothing.
  [[nodiscard]] UnsavedEdit unsaved_edit();
  [[nodiscard]] Result<void> restore(const UnsavedEdit& edit);

 private:
  class State;
  explicit GraphEditor(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace kiln
