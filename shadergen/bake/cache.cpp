#include "shadergen/bake/cache.hpp"

#include <algorithm>
#include <ctime>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shadergen/base/files.hpp"
#include "shadergen/pack/format.hpp"

namespace kiln::bake {
namespace {

/// An entry's time says when it was last used, to within this many seconds.
constexpr std::time_t use_time_grain = 60;

/// It covers the key, so an entry under another's name is damaged too.
std::string seal_of(Digest key, std::string_view payload) {
  return std::string(pack::bytes_of(pack::hash64(payload, key.low)));
}

}  // namespace

Cache::Cache(const std::filesystem::path& folder, std::uint64_t max_bytes)
    // Nothing outside this subfolder is ever deleted. Its name is the format's version.
    : root_(folder.empty() ? "" : (folder / "kiln-1").string()), max_bytes_(max_bytes) {}

std::string Cache::shelf_path(std::size_t shelf) const { return fmt::format("{}/{:x}", root_, shelf); }

std::string Cache::entry_path(Digest key) const {
  return fmt::format("{}/{:016x}{:016x}", shelf_path(key.low % shelf_count), key.high, key.low);
}

std::optional<std::string> Cache::read(Digest key) const {
  const int file = root_.empty() ? -1 : open(entry_path(key).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return std::nullopt;
  std::string bytes;
  if (struct stat status{}; fstat(file, &status) == 0 && std::cmp_less(status.st_size, max_file_size)) {
    bytes.resize(static_cast<std::size_t>(status.st_size));
    if (::read(file, bytes.data(), bytes.size()) != status.st_size) bytes.clear();
    if (std::time(nullptr) - status.st_mtime > use_time_grain) futimens(file, nullptr);
  }
  ::close(file);
  if (bytes.size() < sizeof(std::uint64_t)) return std::nullopt;
  const std::size_t size = bytes.size() - sizeof(std::uint64_t);
  if (!bytes.ends_with(seal_of(key, {bytes.data(), size}))) return std::nullopt;
  bytes.resize(size);
  return bytes;
}

void Cache::write(Digest key, std::string payload) {
  const std::size_t shelf = key.low % shelf_count;
  std::call_once(made_[shelf], [&] {
    std::error_code shows_in_the_write;
    std::filesystem::create_directories(shelf_path(shelf), shows_in_the_write);
    grown_[shelf] = true;
  });
  payload += seal_of(key, payload);
  const Result<void> written = write_file(entry_path(key), payload);
  if (written) return;
  std::call_once(warned_, [&] {
    warnings_.push_back({Severity::warning, "cache-unwritable",
                         "the bake was not cached: " + written.error().front().message, root_});
  });
}

void Cache::trim(std::size_t shelf) const {
  struct Entry {
    std::pair<std::time_t, long> used;
    std::uint64_t size;
    std::string path;
  };
  std::vector<Entry> entries;
  std::uint64_t total = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator at(shelf_path(shelf), error), end; at != end;
       at.increment(error)) {
    struct stat status{};
    if (lstat(at->path().c_str(), &status) != 0) continue;
    const auto size = static_cast<std::uint64_t>(std::max(status.st_size, status.st_blocks * 512));
    entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, size, at->path().string()});
    total += size;
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries) {
    if (total <= max_bytes_ / shelf_count) return;
    unlink(entry.path.c_str());
    total -= entry.size;
  }
}

Diagnostics Cache::close() {
  if (root_.empty()) return {};
  // Backup programs know this file. The limit is noted in it, since a new one concerns every shelf.
  const std::string tag_path = root_ + "/CACHEDIR.TAG";
  const std::string tag =
      fmt::format("Signature: 8a477f597d28d172789f06886806bc55\n# {} bytes\n", max_bytes_);
  const bool limit_changed = read_file(tag_path) != tag;
  for (std::size_t shelf = 0; shelf < shelf_count; ++shelf) {
    if (limit_changed || grown_[shelf]) trim(shelf);
  }
  if (limit_changed) (void)write_file(tag_path, tag);
  return warnings_;
}

}  // namespace kiln::bake
