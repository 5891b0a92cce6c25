// The host's file system or the disk, with unsaved text laid over it.
#pragma once

#include <map>
#include <mutex>

#include <kiln/runtime.hpp>

#include "engine/watch/reloader.hpp"

namespace kiln::runtime {

class FileOverlay final : public SourceFiles {
 public:
  FileOverlay(const RuntimeDesc& desc, watch::Reloader& reloader) : desc_(desc), reloader_(reloader) {}

  [[nodiscard]] Result<std::string> read(const std::filesystem::path& file) const override;
  [[nodiscard]] Result<void> write(const std::filesystem::path& file, std::string_view bytes) override;
  void preview(const std::filesystem::path& file, std::optional<std::string> bytes) override;
  void follow_current_folder() override { reloader_.watcher().follow_current_folder(); }

  /// The bytes that stand in the file's place, if any do.
  [[nodiscard]] std::optional<std::string> preview_of(const std::filesystem::path& file) const;

 private:
  const RuntimeDesc& desc_;
  watch::Reloader& reloader_;
  mutable std::mutex mutex_;
  /// By the path that was given, since the links on its way may change.
  std::map<std::filesystem::path, std::string> previews_;
};

}  // namespace kiln::runtime
