// The popup that finds a type of node to add.
#pragma once

#include <array>

#include <kiln/graph.hpp>

namespace kiln::editor {

class Search {
 public:
  explicit Search(std::shared_ptr<const graph::Library> library)
      : library_(library ? std::move(library) : std::make_shared<graph::Library>()) {}

  void open();
  /// Returns the type that was chosen in this frame, or null.
  const graph::NodeDefinition* draw();

 private:
  /// The best first.
  [[nodiscard]] std::vector<const graph::NodeDefinition*> matches() const;

  std::shared_ptr<const graph::Library> library_;
  std::array<char, 64> query_{};
  std::size_t cursor_ = 0;
};

}  // namespace kiln::editor
