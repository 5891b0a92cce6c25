// The graph being edited: its edits, their history, and what the compiler says of each node.
#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include <kiln/graph.hpp>

namespace kiln::editor {

using Point = std::array<float, 2>;

struct Selection {
  [[nodiscard]] bool empty() const { return nodes.empty() && frames.empty(); }

  /// By id, and by index. Either may name what an undo has taken away.
  std::set<std::string> nodes;
  std::set<std::size_t> frames;
};

struct Pin {
  std::size_t node = 0;
  std::size_t port = 0;
  bool is_output = false;

  bool operator==(const Pin&) const = default;
};

/// A node as it is shown. Ports that links name and the node lacks are there too, so that they can be mended.
struct Card : graph::NodeReport {
  /// For each input, the output that feeds it.
  std::vector<std::optional<Pin>> sources;
  /// The inputs before this are the node's own.
  std::size_t known_inputs = 0;
  /// False if not even its ports can be told, as for a formula that does not parse.
  bool has_own_outputs = false;
  /// Its formula, file or name, if it has one.
  std::string caption;
};

/// Any edit of the nodes but `move` renews the cards.
class Document {
 public:
  Document(std::filesystem::path file, CompileOptions options)
      : file_(std::move(file)), options_(std::move(options)) {}

  [[nodiscard]] const graph::Graph& graph() const { return graph_; }
  [[nodiscard]] const graph::Node& node(std::size_t index) const { return graph_.nodes[index]; }
  /// One for each node.
  [[nodiscard]] const std::vector<Card>& cards() const { return cards_; }
  [[nodiscard]] const graph::Port& port(Pin pin) const {
    return (pin.is_output ? cards_[pin.node].outputs : cards_[pin.node].inputs)[pin.port];
  }
  [[nodiscard]] std::optional<std::size_t> find(const std::string& id) const;
  /// The name of the texture that the node samples, or nothing.
  [[nodiscard]] std::optional<std::string> texture_of(std::size_t index) const;
  /// Goes up with each edit that can change the shader.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  /// As it would be saved.
  [[nodiscard]] const std::string& text();

  /// Gives a place to each node that has none.
  void replace(graph::Graph graph);
  /// For when a subgraph may have changed.
  void renew_cards();

  /// Returns the new node's index.
  std::size_t add(const std::string& type, Point at);
  /// With a texture of its own.
  std::size_t add_image(Point at);
  void remove(const Selection& selection);
  void move(const Selection& selection, Point by);
  /// Returns false if the id is taken or malformed.
  bool rename(std::size_t index, const std::string& id);
  void link(Pin output, Pin input);
  /// Back to its default.
  void clear(Pin input);
  void set_value(Pin input, std::vector<double> value);
  /// Empty text or no numbers remove the setting.
  void set_setting(std::size_t index, graph::Property setting);
  void set_graph_setting(graph::Property setting);

  /// Returns the new frame's index.
  std::size_t add_frame(graph::Frame frame);
  void place_frame(std::size_t index, Point at, Point size);
  void set_frame_title(std::size_t index, std::string title);

  /// As a graph's text.
  [[nodiscard]] std::string copy(const Selection& selection) const;
  /// Returns what is new, which is nothing if the text is not a graph.
  Selection paste(std::string_view text, Point at);

  /// Makes one step of the edits since the last.
  void end_step();
  void undo();
  void redo();
  [[nodiscard]] bool can_undo() const { return step_ > 0; }
  [[nodiscard]] bool can_redo() const { return step_ + 1 < history_.size(); }

  /// As the host says in each frame.
  bool is_linear_light = false;

 private:
  void edited();
  void connect_cards();
  void go_to_step(std::size_t step);
  [[nodiscard]] std::string free_id(const std::string& wanted) const;

  std::filesystem::path file_;
  CompileOptions options_;
  graph::Graph graph_;
  std::vector<Card> cards_;
  std::unordered_map<std::string, std::size_t> indices_;
  std::uint64_t revision_ = 0;
  /// Empty while it is out of date.
  std::string text_;
  std::deque<std::string> history_;
  std::size_t step_ = 0;
};

}  // namespace kiln::editor
