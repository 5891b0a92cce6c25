#pragma once

#include <optional>

#include "engine/scene/contents.hpp"
#include "engine/watch/reloader.hpp"

namespace kiln::scene {

/// Loads a scene's contents in the background, and again whenever one of its files changes.
class ContentsLoader {
 public:
  struct Load {
    Result<std::shared_ptr<const Contents>> contents;
    /// Of files that cannot be watched.
    Diagnostics warnings;
  };

  ContentsLoader(const gpu::Vulkan& vk, LoadRequest request, bool watch_files)
      : vk_(vk), request_(std::move(request)), reloader_({.watch_disk = watch_files}) {
    if (watch_files) reloader_.watcher().follow_current_folder();
    reloader_.set(0, {.load = [this](auto& attempt) { load(attempt); },
                      .deliver = [this] { delivered_ = std::exchange(published_, std::nullopt); }});
  }

  /// Never blocks. Returns the newest load once, when it has finished.
  [[nodiscard]] std::optional<Load> poll() {
    reloader_.deliver_finished();
    return std::exchange(delivered_, std::nullopt);
  }

  [[nodiscard]] Load wait_for_first() {
    for (;; reloader_.jobs().wait_until_idle()) {
      if (std::optional<Load> first = poll()) return std::move(*first);
    }
  }

 private:
  void load(watch::Reloader::Attempt& attempt) {
    request_.depend_on = [&](const std::filesystem::path& file) { attempt.depend_on(file); };
    Result<std::shared_ptr<const Contents>> contents =
        load_contents(vk_, request_).map([](Contents&& loaded) {
          return std::make_shared<const Contents>(std::move(loaded));
        });
    if (contents) request_.earlier = *contents;
    attempt.finish(contents.has_value(), [&] { published_ = {contents, attempt.warnings}; });
  }

  const gpu::Vulkan& vk_;
  /// For the reloader's one thread.
  LoadRequest request_;
  std::optional<Load> published_;
  std::optional<Load> delivered_;
  /// Last, so that its jobs stop first.
  watch::Reloader reloader_;
};

}  // namespace kiln::scene
