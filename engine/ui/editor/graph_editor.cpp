// Keeps the document, its file and the runtime in step, and draws the bar above the canvas.
#include <algorithm>
#include <chrono>
#include <utility>

#include <kiln/graph_editor.hpp>
#include <kiln/utf8_path.hpp>

#include "canvas.hpp"
#include "preview_mesh.hpp"
#include "properties.hpp"
#include "widgets.hpp"

namespace kiln {

class GraphEditor::State {
 public:
  State(Runtime& runtime, GraphEditorDesc desc, std::string text)
      : files_(runtime.files()), history_(runtime.history()), desc_(std::move(desc)) {
    document_.replace({});
    saved_ = document_.text();
    take_from_disk(std::move(text));
    show_in_runtime();
  }
  ~State() { files_.preview(desc_.file, std::nullopt); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  void follow_file() {
    document_.is_linear_light = desc_.works_in_linear_light && desc_.works_in_linear_light();
    // The runtime reloads when the file or a subgraph changes. The clock is for when it does not watch them.
    const Clock::time_point now = Clock::now();
    if (std::exchange(saves_, history_.count) != history_.count ||
        now - last_look_ > std::chrono::seconds(1)) {
      last_look_ = now;
      look_at_disk();
      cards_stale_ |= std::ranges::any_of(document_.cards(), [](const editor::Card& card) {
        return std::ranges::count(card.settings, "file") != 0;
      });
    }
    show_in_runtime();
  }

  void draw_canvas() {
    follow_file();
    if (is_at_rest() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId) &&
        std::exchange(cards_stale_, false))
      document_.renew_cards();
    if (!unreadable_.empty()) return warn(unreadable_ + "\nMend the file, and it will be loaded.");
    if (is_at_rest()) document_.end_step();
    draw_bar();
    if (conflict_) draw_conflict();
    if (!save_error_.empty()) warn(save_error_);
    canvas_.draw();
    if (canvas_.has_keyboard()) take_history_keys();
    show_in_runtime();
  }

  void draw_properties() {
    if (!unreadable_.empty()) return;
    // The canvas may be hidden.
    if (is_at_rest()) document_.end_step();
    properties_.draw();
    if (ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows) && editor::keys_are_free())
      take_history_keys();
    show_in_runtime();
  }

  std::filesystem::path preview_mesh() const { return editor::preview_mesh_of(document_, desc_); }

  bool has_unsaved_edits() { return document_.text() != saved_ || properties_.is_typing() || file_is_gone_; }

  Result<void> save() {
    properties_.finish_typing();
    look_at_disk();
    if (!has_unsaved_edits()) return {};
    if (conflict_) {
      return tl::unexpected(
          Diagnostics{{.code = codes::graph_conflict,
                       .message = "the file has changed on disk: choose which version to keep",
                       .file = to_utf8(desc_.file)}});
    }
    // Text that does not parse must not replace a file that does.
    Result<void> written = graph::parse(document_.text(), desc_.file).and_then([&](const graph::Graph&) {
      return files_.write(desc_.file, document_.text());
    });
    save_error_ = written ? "" : to_string(written.error().front());
    if (written) on_disk_ = saved_ = document_.text();
    file_is_gone_ &= !written;
    return written;
  }

  UnsavedEdit unsaved_edit() {
    properties_.finish_typing();
    return {desc_.file, document_.text(), on_disk_};
  }

  Result<void> restore(const UnsavedEdit& edit) {
    return graph::parse(edit.text, desc_.file).map([&](graph::Graph graph) {
      on_disk_ = edit.base;
      unreadable_.clear();
      canvas_.cancel();
      document_.replace(std::move(graph));
      document_.end_step();
      look_at_disk();
      show_in_runtime();
    });
  }

 private:
  using Clock = std::chrono::steady_clock;

  static bool is_at_rest() { return !ImGui::IsAnyMouseDown() && !ImGui::IsAnyItemActive(); }

  /// Once a frame, though the canvas and the properties may both have the keyboard.
  void take_history_keys() {
    const ImGuiIO& io = ImGui::GetIO();
    if (std::exchange(keys_taken_in_, ImGui::GetFrameCount()) == ImGui::GetFrameCount()) return;
    if (!io.KeyCtrl && !io.KeySuper) return;
    if (editor::key_pressed(ImGuiKey_Z))
      travel(io.KeyShift ? &editor::Document::redo : &editor::Document::undo);
    if (editor::key_pressed(ImGuiKey_Y)) travel(&editor::Document::redo);
  }

  /// Undoes or redoes, and keeps the selection on the same things as far as that can be told.
  void travel(void (editor::Document::*step)()) {
    const graph::Graph& graph = document_.graph();
    const std::size_t nodes = graph.nodes.size();
    const std::size_t frames = graph.frames.size();
    const std::size_t shown =
        selection_.nodes.size() == 1 ? document_.find(*selection_.nodes.begin()).value_or(nodes) : nodes;
    canvas_.cancel();
    (document_.*step)();
    if (graph.frames.size() != frames) selection_.frames.clear();
    // The step may have changed its id.
    if (shown < nodes && graph.nodes.size() == nodes) selection_.nodes = {graph.nodes[shown].id};
  }

  static void warn(const std::string& text) {
    ImGui::PushTextWrapPos();
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(editor::error_colour), "%s", text.c_str());
    ImGui::PopTextWrapPos();
  }

  void look_at_disk() {
    Result<std::string> text = files_.read(desc_.file);
    conflict_.reset();
    file_is_gone_ = !text && unreadable_.empty();
    if (!text || *text == on_disk_) return;
    if (has_unsaved_edits() && *text != document_.text()) {
      conflict_ = std::move(*text);
    } else {
      take_from_disk(std::move(*text));
    }
  }

  /// It can be undone, like any edit.
  void take_from_disk(std::string text) {
    on_disk_ = std::move(text);
    conflict_.reset();
    shown_revision_.reset();
    Result<graph::Graph> graph = graph::parse(on_disk_, desc_.file);
    unreadable_ = graph ? "" : to_string(graph.error().front());
    canvas_.cancel();
    if (graph) document_.replace(std::move(*graph));
    if (graph) document_.end_step();
    saved_ = document_.text();
  }

  /// The "tweakable" setting goes on an existing line, so that errors still give the file's line numbers.
  void show_in_runtime() {
    if (std::exchange(shown_revision_, document_.revision()) == document_.revision()) return;
    std::string text = document_.text() == saved_ ? on_disk_ : document_.text();
    if (unreadable_.empty() && graph::find(document_.graph().settings, "tweakable") == nullptr)
      text.insert(text.find('{') + 1, R"("tweakable": true,)");
    files_.preview(desc_.file, std::move(text));
  }

  /// Starts another row if an item of that width would not fit.
  static void wrap_for(float width) {
    if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
  }

  static bool button(const char* label, bool enabled = true) {
    wrap_for(ImGui::CalcTextSize(label).x + 2 * ImGui::GetStyle().FramePadding.x);
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ImGui::Button(label);
    ImGui::EndDisabled();
    ImGui::SameLine();
    return pressed;
  }

  void draw_bar() {
    if (button("Save", has_unsaved_edits())) static_cast<void>(save());
    if (button("Undo", document_.can_undo())) travel(&editor::Document::undo);
    if (button("Redo", document_.can_redo())) travel(&editor::Document::redo);
    if (button("Add a node")) canvas_.ask_for_node();
    if (button("Frame")) canvas_.ask_for_frame();
    if (button("Show all")) canvas_.show_all();
    if (editor::has_preview_mesh(document_, desc_)) {
      const float width = 9 * ImGui::GetFontSize();
      wrap_for(width);
      ImGui::SetNextItemWidth(width);
      editor::choose_preview_mesh(document_, desc_);
      ImGui::SameLine();
    }
    const std::vector<editor::Card>& cards = document_.cards();
    const auto errors =
        std::ranges::count_if(cards, [](const editor::Card& card) { return !card.error.empty(); });
    ImGui::TextDisabled("%zu node%s%s", cards.size(), cards.size() == 1 ? "" : "s",
                        has_unsaved_edits() ? ", not saved" : "");
    if (errors == 0) return;
    ImGui::SameLine();
    // It must not wrap, or the canvas would jump when an error comes.
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(editor::error_colour), "%d error%s",
                       static_cast<int>(errors), errors == 1 ? "" : "s");
  }

  void draw_conflict() {
    if (button("Keep mine")) {
      on_disk_ = *std::exchange(conflict_, std::nullopt);
      saved_.clear();
    }
    // Loading text that is no graph would hide the edits, with no way to undo it.
    if (button("Load the file's", conflict_ && graph::parse(*conflict_))) take_from_disk(*conflict_);
    warn("The file has changed on disk, and you have unsaved edits.");
  }

  SourceFiles& files_;
  const ReloadHistory& history_;
  GraphEditorDesc desc_;
  editor::Document document_{desc_.file, desc_.compile};
  editor::Selection selection_;
  editor::NodeCanvas canvas_{document_, selection_, desc_};
  editor::Properties properties_{document_, selection_, desc_.textures};

  /// The file's text as it was last seen, and the same graph as the editor would format it.
  std::string on_disk_;
  std::string saved_;
  /// The file's newer text, which came while there were unsaved edits.
  std::optional<std::string> conflict_;
  /// Why `on_disk_` is not a graph.
  std::string unreadable_;
  std::string save_error_;

  std::optional<std::uint64_t> shown_revision_;
  std::uint64_t saves_ = 0;
  Clock::time_point last_look_;
  int keys_taken_in_ = -1;
  /// If so, the document may be the only copy, and counts as unsaved.
  bool file_is_gone_ = false;
  bool cards_stale_ = false;
};

Result<GraphEditor> GraphEditor::open(Runtime& runtime, GraphEditorDesc desc) {
  return runtime.files().read(desc.file).map([&](std::string text) {
    return GraphEditor(std::make_unique<State>(runtime, std::move(desc), std::move(text)));
  });
}

GraphEditor::GraphEditor(std::unique_ptr<State> state) : state_(std::move(state)) {}
GraphEditor::~GraphEditor() = default;
GraphEditor::GraphEditor(GraphEditor&&) noexcept = default;
GraphEditor& GraphEditor::operator=(GraphEditor&&) noexcept = default;

void GraphEditor::draw_canvas() { state_->draw_canvas(); }
void GraphEditor::draw_properties() { state_->draw_properties(); }
void GraphEditor::follow_file() { state_->follow_file(); }
std::filesystem::path GraphEditor::preview_mesh() const { return state_->preview_mesh(); }
bool GraphEditor::has_unsaved_edits() const { return state_->has_unsaved_edits(); }
Result<void> GraphEditor::save() { return state_->save(); }
UnsavedEdit GraphEditor::unsaved_edit() { return state_->unsaved_edit(); }
Result<void> GraphEditor::restore(const UnsavedEdit& edit) { return state_->restore(edit); }

}  // namespace kiln
