#include "shadergen/bake/cache.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <vector>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/pack/format.hpp"
#include "shadergen/platform/folders.hpp"

namespace kiln::bake {
namespace {

/// An entry's time says when it was last used, to within this.
constexpr std::chrono::minutes use_time_grain{1};

/// It covers the key, so an entry under another's name is damaged too.
std::string seal_of(Digest key, std::string_view payload) {
  return std::string(pack::bytes_of(pack::hash64(payload, key.low)));
}

}  // namespace

Cache::Cache(const std::filesystem::path& folder, std::uint64_t max_bytes)
    // Nothing outside this subfolder is ever deleted. Its name is the format's version.
    : root_(folder.empty() ? folder : folder / "kiln-1"), max_bytes_(max_bytes) {}

std::filesystem::path Cache::bucket_path(std::size_t bucket) const {
  return root_ / utf8_path(fmt::format("{:x}", bucket));
}

std::filesystem::path Cache::entry_path(Digest key) const {
  return root_ / utf8_path(fmt::format("{:x}/{:016x}{:016x}", key.low % bucket_count, key.high, key.low));
}

std::vector<Digest> Cache::keys() const {
  constexpr std::size_t digits = 16;
  std::vector<Digest> found;
  for (std::size_t bucket = 0; bucket < bucket_count && !root_.empty(); ++bucket) {
    const auto listed = platform::list_folder(bucket_path(bucket));
    if (!listed) continue;
    for (const platform::FolderEntry& entry : *listed) {
      const std::string name = to_utf8(entry.path.filename());
      if (name.size() != 2 * digits) continue;
      Digest& key = found.emplace_back();
      std::from_chars(name.data(), name.data() + digits, key.high, 16);
      std::from_chars(name.data() + digits, name.data() + name.size(), key.low, 16);
    }
  }
  return found;
}

std::optional<std::string> Cache::read(Digest key, bool is_use) const {
  if (root_.empty()) return std::nullopt;
  const platform::Expected<platform::File> file = platform::File::open(entry_path(key));
  if (!file || file->status().size >= max_file_size) return std::nullopt;
  std::string bytes(file->status().size, '\0');
  bytes.resize(file->read_at(0, bytes).value_or(0));
  if (is_use && std::chrono::system_clock::now() - file->status().modified > use_time_grain) file->touch();
  if (bytes.size() < sizeof(std::uint64_t)) return std::nullopt;
  const std::size_t size = bytes.size() - sizeof(std::uint64_t);
  if (!bytes.ends_with(seal_of(key, {bytes.data(), size}))) return std::nullopt;
  bytes.resize(size);
  return bytes;
}

void Cache::write(Digest key, std::string payload) {
  const std::size_t bucket = key.low % bucket_count;
  std::call_once(made_[bucket], [&] {
    warn_of(make_folder_for(entry_path(key)));
    grown_[bucket] = true;
  });
  payload += seal_of(key, payload);
  warn_of(write_file(entry_path(key), payload));
}

void Cache::warn_of(const Result<void>& written) {
  if (written) return;
  std::call_once(warned_, [&] {
    warnings_.push_back({Severity::warning, codes::cache_unwritable,
                         "the bake was not cached: " + written.error().front().message, to_utf8(root_)});
  });
}

void Cache::trim(std::size_t bucket) const {
  struct CacheFile {
    std::chrono::system_clock::time_point used;
    std::uint64_t size;
    std::filesystem::path path;
  };
  std::vector<CacheFile> entries;
  std::uint64_t total = 0;
  const auto listed = platform::list_folder(bucket_path(bucket));
  if (!listed) return;
  for (const platform::FolderEntry& entry : *listed) {
    const platform::Expected<platform::FileStatus> status = platform::status_of(entry.path);
    if (!status) continue;
    const std::uint64_t size = std::max(status->size, status->size_on_disk);
    entries.push_back({status->modified, size, entry.path});
    total += size;
  }
  std::ranges::sort(entries, {}, &CacheFile::used);
  for (const CacheFile& entry : entries) {
    if (total <= max_bytes_ / bucket_count) return;
    (void)platform::remove_entry(entry.path);
    total -= entry.size;
  }
}

Diagnostics Cache::close() {
  if (root_.empty()) return {};
  // Backup programs know this file. The limit is noted in it, since a new one concerns every bucket.
  const std::filesystem::path tag_path = root_ / "CACHEDIR.TAG";
  const std::string tag =
      fmt::format("Signature: 8a477f597d28d172789f06886806bc55\n# {} bytes\n", max_bytes_);
  const bool limit_changed = read_file(tag_path) != tag;
  for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
    if (limit_changed || grown_[bucket]) trim(bucket);
  }
  if (limit_changed) (void)write_file(tag_path, tag);
  return warnings_;
}

}  // namespace kiln::bake
