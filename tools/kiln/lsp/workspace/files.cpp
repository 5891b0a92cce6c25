#include "tools/kiln/lsp/workspace/files.hpp"

#include <kiln/utf8_path.hpp>

#include "engine/editor_link/messages.hpp"
#include "shadergen/base/files.hpp"

namespace kiln::lsp {

DiskFiles::DiskFiles(Listener listener)
    : listener_(std::move(listener)), watcher_([this](const auto& changed) { forget(changed); }) {}

FileText DiskFiles::read(const std::filesystem::path& file) {
  std::unique_lock lock(mutex_);
  const auto [found, is_new] = numbers_.try_emplace(to_utf8(file), entries_.size());
  const watch::Watcher::Dependant number = found->second;
  if (is_new) entries_.push_back({file});
  if (entries_[number].kept) return *entries_[number].kept;
  const std::uint64_t changes = entries_[number].changes;
  lock.unlock();

  watch::Watcher::Trail trail;
  const Result<void> watched = watcher_.watch(number, file, trail);
  if (!watched) std::call_once(warned_, listener_.warn, watched.error().front());
  FileText result{editor_link::file_key(file), read_file(file).map([](std::string bytes) {
                    if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
                    return std::make_shared<const Text>(std::move(bytes));
                  })};

  lock.lock();
  Entry& entry = entries_[number];
  entry.key = result.key;
  if (watched && entry.changes == changes) entry.kept = result;
  return result;
}

void DiskFiles::forget(const std::vector<watch::Watcher::Dependant>& changed) {
  for (const watch::Watcher::Dependant number : changed) {
    std::unique_lock lock(mutex_);
    entries_[number].kept.reset();
    ++entries_[number].changes;
    const Entry entry = entries_[number];
    lock.unlock();
    listener_.changed(entry.file, entry.key);
  }
}

void DiskFiles::forget_all() {
  const std::lock_guard lock(mutex_);
  for (std::size_t number = 0; number < entries_.size(); ++number) {
    entries_[number].kept.reset();
    ++entries_[number].changes;
    watcher_.keep_only(number, {});
  }
}

FileText Snapshot::read(const std::filesystem::path& file) const {
  FileText result = disk_->read(file);
  if (const OpenFile* open = find_open(result.key)) result.text = open->text;
  return result;
}

const OpenFile* Snapshot::find_open(const std::string& key) const {
  const auto found = open_->find(key);
  return found != open_->end() ? &found->second : nullptr;
}

FileReader Snapshot::reader(std::function<void(const std::string& key)> on_read) const {
  return [snapshot = *this, on_read = std::move(on_read)](const std::filesystem::path& file) {
    const FileText result = snapshot.read(file);
    if (on_read) on_read(result.key);
    return result.text.map([](const std::shared_ptr<const Text>& text) { return text->bytes(); });
  };
}

FileReader Snapshot::passing_reader() const {
  return [snapshot = *this](const std::filesystem::path& file) {
    const OpenFile* open = snapshot.find_open(editor_link::file_key(file));
    return open != nullptr ? Result<std::string>(open->text->bytes()) : read_file(file);
  };
}

}  // namespace kiln::lsp
