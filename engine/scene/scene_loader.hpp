#pragma once

#include <mutex>
#include <optional>

#include "engine/scene/loaded_scene.hpp"
#include "engine/watch/reloader.hpp"

namespace kiln::scene {

/// Loads a scene in the background, and again whenever one of its files changes.
class SceneLoader {
 public:
  struct Load {
    Result<std::shared_ptr<const LoadedScene>> loaded;
    /// Of files that cannot be watched.
    Diagnostics warnings;
  };

  SceneLoader(const gpu::Vulkan& vk, const SceneDesc& desc)
      : vk_(vk), desc_(desc), reloader_({.watch_disk = desc.watch_files}) {
    if (desc.watch_files) reloader_.watcher().follow_current_folder();
    reloader_.set({{.load = [this](auto& attempt) { load(attempt); },
                    .deliver = [this] { delivered_ = std::exchange(published_, std::nullopt); }}});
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

  /// Every later load follows it.
  void follow(TextureEdit edit) {
    const std::lock_guard lock(mutex_);
    edit_ = std::move(edit);
  }
  /// Loads the scene again, unless these are the previews that it has.
  void preview(const project::MeshPreviews& previews) {
    std::unique_lock lock(mutex_);
    if (desc_.staging.previews == previews) return;
    desc_.staging.previews = previews;
    lock.unlock();
    reload();
  }
  void reload() { reloader_.reload({}); }

 private:
  void load(watch::Reloader::Attempt& attempt) {
    std::unique_lock lock(mutex_);
    const SceneDesc desc = desc_;
    const TextureEdit edit = edit_;
    lock.unlock();
    const auto depend_on = [&](const std::filesystem::path& file) { attempt.depend_on(file); };
    Result<std::shared_ptr<const LoadedScene>> loaded =
        load_scene(vk_, desc, earlier_.get(), depend_on, edit).map([](LoadedScene&& scene) {
          return std::make_shared<const LoadedScene>(std::move(scene));
        });
    if (loaded) earlier_ = *loaded;
    attempt.finish(loaded && !has_errors((*loaded)->diagnostics),
                   [&] { published_ = {loaded, attempt.warnings}; });
  }

  const gpu::Vulkan& vk_;
  /// The last good load. Only the reloader's one thread uses it.
  std::shared_ptr<const LoadedScene> earlier_;
  /// It guards the next two.
  std::mutex mutex_;
  SceneDesc desc_;
  TextureEdit edit_;
  std::optional<Load> published_;
  std::optional<Load> delivered_;
  /// Last, so that its jobs stop first.
  watch::Reloader reloader_;
};

}  // namespace kiln::scene
