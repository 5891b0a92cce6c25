// Settles which files stand for a module, within a budget of time, and words what the user should know.
#pragma once

#include <set>

#include "engine/layer/sources/out_folder.hpp"
#include "engine/layer/sources/tree_search.hpp"

namespace kiln::layer {

/// For one thread.
class SourceSearch {
 public:
  using Clock = std::chrono::steady_clock;

  SourceSearch(const Settings& settings, const std::atomic<bool>& stopping)
      : settings_(settings), stopping_(stopping), out_(settings.out_folder) {}

  /// Call it first. Returns a warning if the folders hold too much to list.
  [[nodiscard]] Diagnostics read_folders();

  /// `made_at` is when the program made the module.
  [[nodiscard]] SearchResult find(const ModuleDesc& module, Clock::time_point made_at);

  /// Any thread may use this.
  [[nodiscard]] const OutFolder& out_folder() const { return out_; }

 private:
  [[nodiscard]] std::unique_ptr<SourceTree> list_folders();
  [[nodiscard]] std::unique_ptr<TreeSearch> search_of(std::unique_ptr<SourceTree> tree);
  bool look_for_new_files(Clock::time_point made_at);
  [[nodiscard]] Findings search_folders(const ModuleDesc& module, Clock::time_point made_at);
  void remember(const ModuleDesc& module, const Findings& findings) const;

  void describe_sources(const ModuleDesc& module, const Findings& findings, Diagnostics& notes);
  void describe_decompiled(const ModuleDesc& module, const Findings& findings, const Candidate& file,
                           Diagnostics& notes);
  void add_note(Diagnostic note, Diagnostics& notes);
  [[nodiscard]] std::string shown(const std::filesystem::path& file) const;

  const Settings& settings_;
  const std::atomic<bool>& stopping_;
  OutFolder out_;
  std::optional<bake::CompileRecord> record_;
  /// The folders as they were at the start, and as they were when they were last seen to have changed.
  std::unique_ptr<TreeSearch> first_;
  std::unique_ptr<TreeSearch> latest_;
  Clock::time_point created_at_ = Clock::now();
  Clock::time_point listed_at_;
  Clock::duration time_listing_{};
  Clock::time_point deadline_;
  Clock::duration time_spent_{};
  std::set<std::string> notes_given_;
  std::size_t routine_notes_ = 0;
  bool has_mentioned_sources_ = false;
};

}  // namespace kiln::layer
