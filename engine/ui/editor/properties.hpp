// The panel that shows one node's id, settings and values, or one frame's title.
#pragma once

#include <kiln/graph_editor.hpp>

#include "document.hpp"

namespace kiln::editor {

class Properties {
 public:
  Properties(Document& document, Selection& selection, const TextureChoices& textures)
      : document_(document), selection_(selection), textures_(textures) {}

  void draw();
  [[nodiscard]] bool is_typing() const { return draft_.has_value(); }
  void finish_typing();

 private:
  /// Text takes effect when its field is left, since half a formula would drop the links of the whole.
  struct Draft {
    std::string node;
    /// A setting, or "id".
    std::string name;
    std::string text;
  };

  void draw_node(std::size_t index);
  void draw_frame(std::size_t index);
  void draw_text(std::size_t index, const std::string& name, const std::string& text, const char* hint);
  void draw_setting(std::size_t index, const std::string& name);
  void draw_input(Pin input);
  void apply(const Draft& draft);

  Document& document_;
  Selection& selection_;
  const TextureChoices& textures_;
  std::optional<Draft> draft_;
  bool typing_ = false;
};

}  // namespace kiln::editor
