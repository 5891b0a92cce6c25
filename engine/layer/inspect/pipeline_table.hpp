// The program's pipelines, with their times and the switches that tint and hide them.
#pragma once

#include <imgui.h>

#include "engine/layer/inspect/inspected_device.hpp"

namespace kiln::layer {

/// The program's name for it, or else its files' names from the last stage's back, once for each stem.
[[nodiscard]] std::string name_of(const InspectedPipeline& pipeline);

class PipelineTable {
 public:
  explicit PipelineTable(InspectedDevice& device) : device_(device) {}

  /// Asks the device again. This and `draw` end the life of what `find` gave.
  void refresh();
  void draw();

  [[nodiscard]] std::span<const InspectedPipeline> pipelines() const { return pipelines_; }
  /// Null if it has gone.
  [[nodiscard]] const InspectedPipeline* find(std::uint64_t id) const;
  [[nodiscard]] const InspectedPipeline* selected() const { return find(selected_); }
  /// Until this call or a click on a row, the selection is the first row that is in use.
  void keep_selection() { is_users_choice_ |= selected() != nullptr; }
  /// As a click on its row would.
  void choose(Pipeline pipeline);
  /// Undoes every tint and hide.
  void clear_highlights();

 private:
  enum class Scope : std::uint8_t { last_frame, all, passed_through, broken };
  enum class Column : std::uint8_t { name, time, tint, hide };

  [[nodiscard]] bool is_in(Scope scope, const InspectedPipeline& pipeline) const;
  [[nodiscard]] std::pair<const char*, ImU32> state_of(const InspectedPipeline& pipeline) const;
  [[nodiscard]] bool passes_filter(const InspectedPipeline& pipeline) const;
  void list_rows();
  void sort_rows(std::vector<const InspectedPipeline*>& rows) const;
  [[nodiscard]] std::uint64_t next_selection() const;
  void select(std::uint64_t id);

  void draw_toolbar();
  void draw_alerts();
  void draw_rows();
  void draw_row(const InspectedPipeline& pipeline);
  void draw_switch(const InspectedPipeline& pipeline, Highlight highlight);

  InspectedDevice& device_;
  std::span<const InspectedPipeline> pipelines_;
  std::vector<std::uint64_t> rows_;
  /// By scope.
  std::array<std::size_t, 4> counts_{};
  std::size_t highlighted_ = 0;
  double longest_time_ = 0;
  std::uint64_t first_broken_ = 0;

  Scope scope_ = Scope::last_frame;
  ImGuiTextFilter filter_;
  /// The columns but the name then take as little room as they can.
  bool is_narrow_ = false;
  Column sorted_by_ = Column::time;
  bool descending_ = true;
  /// Times change all the while, and a row must not move from under the pointer.
  bool holds_order_ = false;
  std::uint64_t selected_ = 0;
  /// By which it is found again, when the program makes its pipelines anew.
  std::string selected_name_;
  bool is_users_choice_ = false;
  /// What a switch asked for in this frame.
  std::optional<std::pair<std::uint64_t, Highlight>> switched_;
};

}  // namespace kiln::layer
