#pragma once

#include <atomic>
#include <future>
#include <optional>

#include "engine/scene/contents.hpp"
#include "engine/watch/watcher.hpp"

namespace kiln::scene {

/// Loads a scene's contents, and again in the background whenever one of its files changes.
class Follower {
 public:
  struct Load {
    Result<Contents> contents;
    /// Of files that cannot be watched.
    Diagnostics warnings;
  };

  Follower(const gpu::Vulkan& vk, LoadRequest request, bool watch_files)
      : vk_(vk), request_(std::move(request)), watcher_([this](const auto&) { stale_ = true; }, watch_files) {
    if (watch_files) watcher_.follow_current_folder();
  }

  /// Blocks. Assets whose files have not changed are shared with `earlier`, which may be null.
  [[nodiscard]] Load load(std::shared_ptr<const Contents> earlier) {
    Load result;
    watch::Watcher::Trail trail;
    LoadRequest request = request_;
    request.earlier = std::move(earlier);
    request.depend_on = [&](const std::filesystem::path& file) {
      if (Result<void> watched = watcher_.watch(0, file, trail); !watched)
        result.warnings = std::move(watched.error());
    };
    result.contents = load_contents(vk_, request);
    watcher_.keep_only(0, trail);
    for (Diagnostic& warning : result.warnings) warning.severity = Severity::warning;
    return result;
  }

  /// Never blocks. Returns a load that has finished, unless a newer save has already overtaken it.
  [[nodiscard]] std::optional<Load> poll(const std::shared_ptr<const Contents>& earlier) {
    std::optional<Load> finished;
    if (job_.valid()) {
      if (job_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
      finished = job_.get();
    }
    if (!stale_.exchange(false)) return finished;
    job_ = std::async(std::launch::async, &Follower::load, this, earlier);
    return std::nullopt;
  }

 private:
  const gpu::Vulkan& vk_;
  LoadRequest request_;
  std::atomic<bool> stale_ = false;
  watch::Watcher watcher_;
  /// Last, so that it is waited for first.
  std::future<Load> job_;
};

}  // namespace kiln::scene
