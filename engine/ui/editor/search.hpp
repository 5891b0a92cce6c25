// The popup that finds a type of node to add.
#pragma once

#include <array>

#include <kiln/graph.hpp>

namespace kiln::editor {

struct Match {
  const graph::NodeDefinition* type = nullptr;
  /// The other name that it was found by, if it was.
  std::string_view alias;
};

/// It stands among the nodes in a search, though it is none.
[[nodiscard]] const graph::NodeDefinition& comment_frame_entry();

/// The best first: whole names, then those that start with the query or hold it, each before aliases that do.
/// Last come nodes whose descriptions have all its words.
[[nodiscard]] std::vector<Match> find_nodes(const graph::Library& library, std::string_view query);

class Search {
 public:
  explicit Search(std::shared_ptr<const graph::Library> library)
      : library_(library ? std::move(library) : std::make_shared<graph::Library>()) {}

  void open();
  /// Returns the type that was chosen in this frame, or null.
  const graph::NodeDefinition* draw();

 private:
  std::shared_ptr<const graph::Library> library_;
  std::array<char, 64> query_{};
  /// What `query_` finds.
  std::vector<Match> matches_;
  std::size_t cursor_ = 0;
};

}  // namespace kiln::editor
