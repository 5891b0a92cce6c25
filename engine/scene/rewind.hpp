// Keeps what a frame started from, so that it can be drawn again and again and still count as one.
#pragma once

#include "engine/scene/resource_backup.hpp"

namespace kiln::scene {

class Rewind {
 public:
  [[nodiscard]] Result<void> keep(const Recording& recording, Resources& resources,
                                  std::span<const Pass> passes, std::uint32_t frames_drawn);
  void restore(const Recording& recording, Resources& resources, std::span<Pass> passes,
               std::uint32_t& frames_drawn);
  void forget(const Recording& recording);

  [[nodiscard]] bool is_empty() const { return !frames_drawn_; }

 private:
  ResourceBackup resources_;
  /// Pass::last_run and last_run_revision, by name.
  std::map<std::string, std::pair<std::int64_t, std::uint64_t>, std::less<>> runs_;
  std::optional<std::uint32_t> frames_drawn_;
};

}  // namespace kiln::scene
