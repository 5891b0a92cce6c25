// What the server reads: the editor's texts, over files on disk that are kept until they change.
#pragma once

#include <map>
#include <optional>

#include <kiln/compile_options.hpp>

#include "engine/watch/watcher.hpp"
#include "tools/kiln/lsp/workspace/text.hpp"

namespace kiln::lsp {

struct FileText {
  /// The same by whatever link or letter case the file is reached.
  std::string key;
  Result<std::shared_ptr<const Text>> text;
};

/// Any thread may call it.
class DiskFiles {
 public:
  /// Both are called on any thread. `changed` hears of the files that have been read, absent ones included.
  struct Listener {
    std::function<void(const std::filesystem::path& file, const std::string& key)> changed;
    std::function<void(const Diagnostic&)> warn;
  };

  explicit DiskFiles(Listener listener);

  /// Without a byte order mark, as an editor has it.
  [[nodiscard]] FileText read(const std::filesystem::path& file);
  /// For file systems that give no notice.
  void changed(const std::filesystem::path& file) { watcher_.changed(file); }
  /// Frees the texts and ends the watches.
  void forget_all();

 private:
  struct Entry {
    std::filesystem::path file;
    std::string key;
    std::optional<FileText> kept;
    std::uint64_t changes = 0;
  };

  void forget(const std::vector<watch::Watcher::Dependant>& changed);

  Listener listener_;
  std::once_flag warned_;
  std::mutex mutex_;
  /// By the path as it was given, since the links on its way may change.
  std::map<std::string, watch::Watcher::Dependant> numbers_;
  std::vector<Entry> entries_;
  /// Last, so that its thread stops first.
  watch::Watcher watcher_;
};

struct OpenFile {
  std::filesystem::path file;
  std::string uri;
  std::int64_t version = 0;
  std::shared_ptr<const Text> text;
};

/// The editor's texts at one moment, over the disk. It is cheap to copy, and any thread may use it.
class Snapshot {
 public:
  /// By key.
  using OpenFiles = std::map<std::string, OpenFile>;

  explicit Snapshot(DiskFiles& disk, OpenFiles open = {})
      : disk_(&disk), open_(std::make_shared<const OpenFiles>(std::move(open))) {}

  [[nodiscard]] FileText read(const std::filesystem::path& file) const;
  /// Null unless the editor has it.
  [[nodiscard]] const OpenFile* find_open(const std::string& key) const;
  [[nodiscard]] const OpenFiles& open_files() const { return *open_; }
  [[nodiscard]] Snapshot saved_only() const { return Snapshot(*disk_); }

  /// For a compile. It tells `on_read` the key of each file that it tries.
  [[nodiscard]] FileReader reader(std::function<void(const std::string& key)> on_read = {}) const;
  /// For a search through a whole workspace, whose files are too many to keep and to watch.
  [[nodiscard]] FileReader passing_reader() const;

 private:
  DiskFiles* disk_;
  std::shared_ptr<const OpenFiles> open_;
};

}  // namespace kiln::lsp
